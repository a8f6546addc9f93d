//! `azuredevops_serviceendpoint_kubernetes`.

use tfkeel_sdk::prelude::*;

use super::{
    endpoint::{Endpoint, data, parameter, segment_after},
    kubeconfig::{self, Kubeconfig},
};
use crate::Client;

const AUTHORIZATION_TYPE: &str = "data.authorizationType";
const CLUSTER_ID: &str = "data.clusterId";

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        string("apiserver_url").required().format(&format::HTTP_URL).at("url").doc("The URL of the API server."),
        string("authorization_type")
            .required()
            .one_of(&["AzureSubscription", "Kubeconfig", "ServiceAccount"])
            .at(AUTHORIZATION_TYPE)
            .doc("Which of the three blocks gives access."),
        access("azure_subscription", &["AzureSubscription"], "Kubernetes", azure_subscription())
            .as_set()
            .replaces()
            .doc("An AKS cluster, to which Azure DevOps gets its own access."),
        access("kubeconfig", &["Kubeconfig"], "Kubernetes", kubeconfig()).doc("Access by a kubeconfig."),
        access("service_account", &["ServiceAccount"], "Token", service_account()).doc("Access by a service account."),
    ]);
    Endpoint::of_type("kubernetes")
        .deriving(choose_context)
        .resource("A service connection to a Kubernetes cluster.", fields)
}

/// The block that goes with one `authorization_type`.
fn access(name: &'static str, kind: &'static [&'static str; 1], scheme: &'static str, fields: Block) -> Field {
    let [marker] = kind;
    block(name, fields.marked_by(AUTHORIZATION_TYPE, *marker).constant("authorization.scheme", scheme))
        .inline()
        .always_returned()
        .required_when("authorization_type", kind)
        .only_when("authorization_type", kind)
}

fn azure_subscription() -> Block {
    Block::new([
        parameter(string("azure_environment"), "azureEnvironment")
            .default("AzureCloud")
            .one_of(&["AzureCloud"])
            .exempt(Law::NothingIgnored, "It has only one valid value.")
            .doc("The Azure cloud."),
        parameter(string("tenant_id"), "azureTenantId").required().format(&format::UUID).doc("The Entra tenant."),
        data(string("subscription_id"), "azureSubscriptionId")
            .required()
            .format(&format::UUID)
            .doc("The subscription."),
        data(string("subscription_name"), "azureSubscriptionName").required().doc("The subscription's name."),
        string("resourcegroup_id")
            .required()
            .written_by(write_cluster_id)
            .read_by(|endpoint, _| segment_after(endpoint, CLUSTER_ID, "resourcegroups"))
            .doc("The name of the cluster's resource group."),
        string("cluster_name")
            .required()
            .written_by(write_cluster_id)
            .read_by(|endpoint, _| segment_after(endpoint, CLUSTER_ID, "managedClusters"))
            .doc("The cluster's name."),
        data(string("namespace"), "namespace").default("default").doc("The namespace to which access is given."),
        data(boolean("cluster_admin"), "clusterAdmin").default(false).doc("Whether to use the admin's credentials."),
    ])
}

fn write_cluster_id(writing: Writing<'_>, endpoint: &mut Json) -> Result<(), String> {
    let [subscription, group, name] = ["subscription_id", "resourcegroup_id", "cluster_name"]
        .map(|name| writing.siblings.text(name).unwrap_or_default());
    let provider = "providers/Microsoft.ContainerService/managedClusters";
    endpoint.put(CLUSTER_ID, format!("/subscriptions/{subscription}/resourcegroups/{group}/{provider}/{name}"));
    Ok(())
}

fn kubeconfig() -> Block {
    Block::new([
        parameter(string("kube_config"), "kubeconfig")
            .required()
            .credential()
            .env(&["AZDO_KUBERNETES_SERVICE_CONNECTION_KUBECONFIG"])
            .example("contexts: [{name: one}]\nusers: [{name: one, user: {token: first-token}}]\n")
            .example("contexts: [{name: two}]\nusers: [{name: two, user: {token: second-token}}]\n")
            .doc("The text of the kubeconfig."),
        parameter(string("cluster_context"), "clusterContext")
            .optional_computed()
            .always_sent()
            .follows(&["kube_config", "kube_config_wo_version"])
            .doc("The context to use. By default the kubeconfig's `current-context`, or else its first."),
        accept_untrusted_certs().default(true),
    ])
    .rule(kubeconfig::check)
}

fn service_account() -> Block {
    Block::new([
        parameter(string("token"), "apiToken")
            .required()
            .credential()
            .env(&["AZDO_KUBERNETES_SERVICE_CONNECTION_SERVICE_ACCOUNT_TOKEN"])
            .doc("The service account's token, in base64."),
        parameter(string("ca_cert"), "serviceAccountCertificate")
            .required()
            .credential()
            .env(&["AZDO_KUBERNETES_SERVICE_CONNECTION_SERVICE_ACCOUNT_CERT"])
            .doc("The certificate of the cluster's authority, in base64."),
        accept_untrusted_certs().default(false),
    ])
}

fn accept_untrusted_certs() -> Field {
    data(boolean("accept_untrusted_certs"), "acceptUntrustedCerts")
        .doc("Whether the server's certificate goes unchecked.")
}

/// Fills in an unset `cluster_context`, from the kubeconfig as it is at apply.
fn choose_context(call: &mut Call) -> Result<()> {
    if !call.values().at("kubeconfig.cluster_context").is_unknown() {
        return Ok(());
    }
    let text = call.text("kubeconfig.kube_config_wo").map_or_else(|| call.required("kubeconfig.kube_config"), Ok)?;
    let prior = call.prior().at("kubeconfig");
    let kubeconfig = Kubeconfig::parse(text).map_err(|problem| problem.into_error("kubeconfig.0.kube_config"))?;
    let earlier = prior.text("kube_config").and_then(|text| Kubeconfig::parse(text).ok());
    let context = kubeconfig.context_after(earlier.as_ref(), prior.text("cluster_context")).unwrap_or_default();
    call.set("kubeconfig.cluster_context", context);
    Ok(())
}
