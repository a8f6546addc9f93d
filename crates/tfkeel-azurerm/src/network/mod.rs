//! Networks and addresses.

mod address_pool;
mod public_ip;
mod subnet;
mod virtual_network;

use tfkeel_sdk::Provider;

use crate::Client;

const VERSION: &str = "2025-01-01";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_public_ip", public_ip::resource)
        .resource("azurerm_subnet", subnet::resource)
        .resource("azurerm_virtual_network", virtual_network::resource)
}
