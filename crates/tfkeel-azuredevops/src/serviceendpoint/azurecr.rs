//! `azuredevops_serviceendpoint_azurecr`, and its data source.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, data, lookup, parameter, segment_after};
use crate::Client;

const SCHEME: &str = "service_endpoint_authentication_scheme";
const SCOPE: &str = "authorization.parameters.scope";
const FEDERATED: &str = "WorkloadIdentityFederation";

pub(super) fn resource() -> Resource<Client> {
    let principal = parameter(string("serviceprincipalid"), "serviceprincipalid").required().replaces();
    let credentials =
        Block::new([principal.not_empty().doc("Its client ID.")]).marked_by("data.creationMode", "Manual");
    let fields = Block::new([
        parameter(string("azurecr_spn_tenantid"), "tenantId")
            .required()
            .env(&["ACR_TENANT_ID"])
            .doc("The Entra tenant."),
        data(string("azurecr_subscription_id"), "subscriptionId")
            .required()
            .replaces()
            .env(&["ACR_SUBSCRIPTION_ID"])
            .doc("The registry's subscription."),
        data(string("azurecr_subscription_name"), "subscriptionName")
            .required()
            .replaces()
            .env(&["ACR_SUBSCRIPTION_NAME"])
            .doc("The subscription's name."),
        string("resource_group")
            .replaces()
            .written_by(write_registry)
            .read_by(|endpoint, _| segment_after(endpoint, SCOPE, "resourceGroups"))
            .doc("The registry's resource group."),
        string("azurecr_name")
            .required()
            .replaces()
            .env(&["AZDO_AZURECR_SERVICE_CONNECTION_REGISTRY"])
            .matches("^[A-Za-z0-9_-]+$", "the registry's name alone, without `.azurecr.io`")
            .example("firstregistry")
            .example("secondregistry")
            .written_by(write_registry)
            .read_by(|endpoint, _| segment_after(endpoint, SCOPE, "registries"))
            .doc("The registry's name."),
        string(SCHEME)
            .default("ServicePrincipal")
            .one_of(&["ServicePrincipal", FEDERATED])
            .replaces()
            .at("authorization.scheme")
            .written_by(write_scheme)
            .doc("How pipelines sign in."),
        block("credentials", credentials)
            .inline()
            .only_when(SCHEME, &[FEDERATED])
            .doc("An existing principal to use. Without it, Azure DevOps makes one."),
        parameter(string("service_principal_id"), "serviceprincipalid").computed().doc("The principal's client ID."),
        data(string("app_object_id"), "appObjectId").computed().doc("The object ID of its application."),
        data(string("spn_object_id"), "spnObjectId").computed().doc("The principal's object ID."),
        data(string("az_spn_role_assignment_id"), "azureSpnRoleAssignmentId").computed().doc("Its role assignment."),
        data(string("az_spn_role_permissions"), "azureSpnPermissions").computed().doc("Its permissions, as JSON."),
        parameter(string("workload_identity_federation_issuer"), "workloadIdentityFederationIssuer")
            .computed()
            .doc("The issuer for a federated credential."),
        parameter(string("workload_identity_federation_subject"), "workloadIdentityFederationSubject")
            .computed()
            .follows(&["service_endpoint_name"])
            .doc("The subject for a federated credential."),
    ]);
    // A new connection has empty places for what the service generates.
    let places = [
        "authorization.parameters.serviceprincipalid",
        "data.appObjectId",
        "data.spnObjectId",
        "data.azureSpnRoleAssignmentId",
        "data.azureSpnPermissions",
    ];
    let fields = places.into_iter().fold(fields, |fields, path| fields.constant(path, ""));
    Endpoint::of_type("dockerregistry")
        .resource("A service connection to an Azure container registry.", fields.constant("data.registrytype", "ACR"))
}

pub(super) fn data_source() -> DataSource<Client> {
    let names = [
        "azurecr_spn_tenantid",
        "azurecr_subscription_id",
        "azurecr_subscription_name",
        "resource_group",
        "azurecr_name",
        "service_principal_id",
        "app_object_id",
        "spn_object_id",
        "az_spn_role_assignment_id",
        "az_spn_role_permissions",
    ];
    let shown = lookup::picked(&resource().block, &names);
    lookup::data_source(
        "Finds a service connection to an Azure container registry.",
        "azuredevops_serviceendpoint_azurecr",
        shown,
    )
}

fn write_registry(writing: Writing<'_>, endpoint: &mut Json) -> Result<(), String> {
    let [subscription, group, name] = ["azurecr_subscription_id", "resource_group", "azurecr_name"]
        .map(|name| writing.siblings.text(name).unwrap_or_default());
    let provider = "providers/Microsoft.ContainerRegistry/registries";
    let registry = format!("/subscriptions/{subscription}/resourceGroups/{group}/{provider}/{name}");
    let server = format!("{}.azurecr.io", name.to_lowercase());
    endpoint.put("url", format!("https://{server}"));
    endpoint.put("authorization.parameters.loginServer", server);
    endpoint.put(SCOPE, registry.as_str());
    endpoint.put("data.registryId", registry);
    Ok(())
}

fn write_scheme(writing: Writing<'_>, endpoint: &mut Json) -> Result<(), String> {
    if writing.value != FEDERATED {
        endpoint.put("authorization.parameters.authenticationType", "spnKey");
    } else if !writing.siblings.has("credentials") {
        endpoint.put("data.creationMode", "Automatic");
    }
    endpoint.put("authorization.scheme", writing.value);
    Ok(())
}
