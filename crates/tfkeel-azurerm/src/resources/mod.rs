//! Subscriptions and resource groups.

mod resource_group;
mod subscription;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_resource_group", resource_group::resource)
        .data_source("azurerm_subscription", subscription::data_source)
}
