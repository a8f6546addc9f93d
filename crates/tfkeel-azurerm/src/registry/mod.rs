//! Container registries.

mod container_registry;
mod lookup;
mod replications;

use tfkeel_sdk::Provider;

use crate::Client;

const VERSION: &str = "2025-11-01";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_container_registry", container_registry::resource)
        .data_source("azurerm_container_registry", lookup::data_source)
}
