//! Subscriptions, resource groups and locks.

mod management_lock;
mod resource_group;
mod subscription;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_management_lock", management_lock::resource)
        .resource("azurerm_resource_group", resource_group::resource)
        .data_source("azurerm_resource_group", resource_group::data_source)
        .data_source("azurerm_subscription", subscription::data_source)
}
