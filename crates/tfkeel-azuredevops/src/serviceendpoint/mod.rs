//! Service connections. A type declares its own fields, and `endpoint` adds the common ones and the lifecycle.

mod azurecr;
pub(crate) mod endpoint;
mod kubeconfig;
mod kubernetes;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_serviceendpoint_azurecr", azurecr::resource)
        .resource("azuredevops_serviceendpoint_kubernetes", kubernetes::resource)
}
