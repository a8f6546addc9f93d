//! Public and private DNS: two services with nearly the same shape.

mod a_record;
mod link;
mod zone;
mod zone_lookup;

use tfkeel_sdk::Provider;

use crate::Client;

const PUBLIC_VERSION: &str = "2018-05-01";
const PRIVATE_VERSION: &str = "2024-06-01";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_dns_a_record", a_record::public)
        .resource("azurerm_dns_zone", zone::public)
        .resource("azurerm_private_dns_a_record", a_record::private)
        .resource("azurerm_private_dns_zone", zone::private)
        .resource("azurerm_private_dns_zone_virtual_network_link", link::resource)
        .data_source("azurerm_dns_zone", zone_lookup::public)
        .data_source("azurerm_private_dns_zone", zone_lookup::private)
}
