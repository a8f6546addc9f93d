//! `azuredevops_serviceendpoint_azurerm`, and its data source.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, PARAMETERS, SCHEME, data, is_given, lookup, parameter, secret, segment_after, url};
use crate::Client;

const SIGN_IN: &str = "service_endpoint_authentication_scheme";
const PRINCIPAL: &str = "ServicePrincipal";
const MANAGED: &str = "ManagedServiceIdentity";
const SUBSCRIPTION: &str = "azurerm_subscription_id";
const GROUP: &str = "azurerm_management_group_id";
const GROUP_NAME: &str = "azurerm_management_group_name";
const KEY: &str = "credentials.serviceprincipalkey";
const CERTIFICATE: &str = "credentials.serviceprincipalcertificate";

/// Resource Manager in each cloud but Azure Stack.
const CLOUDS: [(&str, &str); 4] = [
    ("AzureCloud", "https://management.azure.com/"),
    ("AzureChinaCloud", "https://management.chinacloudapi.cn/"),
    ("AzureUSGovernment", "https://management.usgovcloudapi.net/"),
    ("AzureGermanCloud", "https://management.microsoftazure.de"),
];

/// What the service fills in. Upstream's updates, which are known to be accepted, leave it out.
const GENERATED: [&str; 4] =
    ["data.appObjectId", "data.spnObjectId", "data.azureSpnRoleAssignmentId", "data.azureSpnPermissions"];

pub(super) fn resource() -> Resource<Client> {
    let validate =
        boolean("validate").default(false).local().doc("Whether each create and update tests the connection.");
    let fields = settings().and([
        block("credentials", credentials())
            .inline()
            .always_returned()
            .doc("An existing principal to use. Without it, Azure DevOps makes one."),
        block("features", Block::new([validate])).local().doc("What the provider does beside writing it."),
    ]);
    let fields = fields.at_least_one_of(&[SUBSCRIPTION, GROUP]).rule(check_server_url).rule(warn_of_unused);
    Endpoint::of_type("azurerm")
        .amending(|call, endpoint| {
            write_scope(call.values(), endpoint);
            write_principal(call, endpoint);
        })
        .resource("A service connection to Azure Resource Manager.", fields)
        .upgrade(|state| add(state, "environment", "AzureCloud"))
        .upgrade(|state| add(state, SIGN_IN, PRINCIPAL))
}

pub(super) fn data_source() -> DataSource<Client> {
    lookup::data_source(
        "Finds a service connection to Azure Resource Manager.",
        "azuredevops_serviceendpoint_azurerm",
        settings().fields.clone(),
    )
}

fn settings() -> Block {
    Block::new([
        parameter(string("azurerm_spn_tenantid"), "tenantid")
            .required()
            .env(&["ARM_TENANT_ID"])
            .doc("The Entra tenant."),
        // It does not conflict with a management group, because its variable is often set for another provider.
        data(string(SUBSCRIPTION), "subscriptionId").env(&["ARM_SUBSCRIPTION_ID"]).doc("The subscription."),
        data(string("azurerm_subscription_name"), "subscriptionName")
            .env(&["ARM_SUBSCRIPTION_NAME"])
            .conflicts_with(&[GROUP])
            .doc("The subscription's name."),
        data(string(GROUP), "managementGroupId")
            .env(&["ARM_MGMT_GROUP_ID"])
            .requires(&[GROUP_NAME])
            .doc("The management group, instead of a subscription."),
        data(string(GROUP_NAME), "managementGroupName")
            .env(&["ARM_MGMT_GROUP_NAME"])
            .requires(&[GROUP])
            .doc("The management group's name."),
        string("resource_group")
            .replaces()
            .conflicts_with(&["credentials", GROUP])
            .not_sent()
            .read_by(read_resource_group)
            .doc("The resource group to which a new principal is confined."),
        data(string("environment"), "environment")
            .default("AzureCloud")
            .one_of(&["AzureCloud", "AzureChinaCloud", "AzureUSGovernment", "AzureGermanCloud", "AzureStack"])
            .replaces()
            .doc("The Azure cloud."),
        url("server_url")
            .optional_computed()
            .replaces()
            .required_when("environment", &["AzureStack"])
            .tried_with("environment", "AzureStack")
            .doc("The URL of Resource Manager, for Azure Stack."),
        string(SIGN_IN)
            .default(PRINCIPAL)
            .one_of(&[PRINCIPAL, "WorkloadIdentityFederation", MANAGED])
            .replaces()
            .at(SCHEME)
            .doc("How pipelines sign in."),
        parameter(string("service_principal_id"), "serviceprincipalid")
            .computed()
            .follows(&["credentials.serviceprincipalid"])
            .doc("The principal's client ID."),
        parameter(string("workload_identity_federation_issuer"), "workloadIdentityFederationIssuer")
            .computed()
            .follows(&["azurerm_spn_tenantid"])
            .doc("The issuer for a federated credential."),
        parameter(string("workload_identity_federation_subject"), "workloadIdentityFederationSubject")
            .computed()
            .follows(&["service_endpoint_name"])
            .doc("The subject for a federated credential."),
    ])
}

fn credentials() -> Block {
    Block::new([
        parameter(string("serviceprincipalid"), "serviceprincipalid").required().not_empty().doc("Its client ID."),
        parameter(secret("serviceprincipalkey"), "serviceprincipalkey").doc("Its client secret."),
        parameter(secret("serviceprincipalcertificate"), "servicePrincipalCertificate")
            .doc("Its certificate and key, in PEM."),
    ])
    .at_most_one_of(&["serviceprincipalkey", "serviceprincipalcertificate"])
    .marked_by("data.creationMode", "Manual")
}

fn add(state: &mut Json, attribute: &str, value: &str) {
    if state.text(attribute).is_none() {
        state.put(attribute, value);
    }
}

fn cloud_url(values: &Value) -> Option<&'static str> {
    CLOUDS.into_iter().find(|(cloud, _)| values.text("environment") == Some(cloud)).map(|(_, url)| url)
}

fn check_server_url(resource: &Value, report: &mut Report<'_>) {
    if let Some((given, own)) = resource.text("server_url").zip(cloud_url(resource)).filter(|(given, own)| given != own)
    {
        report.error(
            "server_url",
            format!("is {given:?}, but this `environment` is at {own}. Remove it, or use `AzureStack`."),
        );
    }
}

fn warn_of_unused(resource: &Value, report: &mut Report<'_>) {
    let Some(scheme) = resource.text(SIGN_IN).filter(|scheme| *scheme != PRINCIPAL) else { return };
    let unused = if scheme == MANAGED { ["credentials", "resource_group"] } else { [KEY, CERTIFICATE] };
    for path in unused.into_iter().filter(|path| resource.has(path)) {
        report.warning(&path.replace('.', ".0."), format!("is not sent with `{scheme}`. Remove it."));
    }
}

/// A scope below a resource group, as a workspace's is, is not the group.
fn read_resource_group(endpoint: &Json, _: &Value) -> Option<Json> {
    let path = "authorization.parameters.scope";
    segment_after(endpoint, path, "resourceGroups")
        .filter(|_| endpoint.text(path).is_some_and(|id| id.split('/').count() == 5))
}

fn write_scope(values: &Value, endpoint: &mut Json) {
    if let Some(url) = cloud_url(values) {
        endpoint.put("url", url);
    }
    endpoint.put("data.scopeLevel", if values.has(GROUP) { "ManagementGroup" } else { "Subscription" });
    if let Some((subscription, group)) = values.text(SUBSCRIPTION).zip(values.text("resource_group"))
        && values.text(SIGN_IN) != Some(MANAGED)
    {
        endpoint.put("authorization.parameters.scope", format!("/subscriptions/{subscription}/resourcegroups/{group}"));
    }
}

fn write_principal(call: &Call, endpoint: &mut Json) {
    let (values, at) = (call.values(), |name: &str| format!("{PARAMETERS}.{name}"));
    let (scheme, is_automatic) = (values.text(SIGN_IN).unwrap_or(PRINCIPAL), !values.has("credentials"));
    GENERATED.iter().for_each(|path| _ = endpoint.take_at(path));
    if is_automatic {
        endpoint.put("data.creationMode", "Automatic");
        endpoint.put(&at("serviceprincipalid"), "");
    }
    let mut unused = Vec::new();
    if scheme == MANAGED {
        endpoint.take_at("data.creationMode");
        unused.push("serviceprincipalid");
    }
    if scheme != PRINCIPAL {
        unused.extend(["serviceprincipalkey", "servicePrincipalCertificate"]);
    } else if is_automatic {
        endpoint.put(&at("authenticationType"), "spnKey");
        endpoint.put(&at("serviceprincipalkey"), "");
    } else if is_given(values, KEY) {
        endpoint.put(&at("authenticationType"), "spnKey");
    } else if is_given(values, CERTIFICATE) {
        endpoint.put(&at("authenticationType"), "spnCertificate");
    } else if call.changed("credentials") {
        unused.push("authenticationType");
    }
    unused.into_iter().for_each(|name| _ = endpoint.take_at(&at(name)));
}
