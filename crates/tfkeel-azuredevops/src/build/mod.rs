//! Pipelines, and what they may use.

mod definition;
pub(crate) mod grant;
mod resource_authorization;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_build_definition", definition::resource)
        .resource("azuredevops_resource_authorization", resource_authorization::resource)
}
