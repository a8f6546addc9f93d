//! Networks, addresses, routing, filtering and private endpoints.

mod address_pool;
mod association;
mod nat_gateway;
mod peering;
mod private_endpoint;
mod public_ip;
mod public_ip_prefix;
mod routes;
mod security;
mod subnet;
mod virtual_network;
mod zone_group;

use tfkeel_sdk::{Provider, prelude::*};

use crate::Client;

const VERSION: &str = "2025-01-01";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_nat_gateway", nat_gateway::resource)
        .resource("azurerm_nat_gateway_public_ip_association", association::of_public_ip)
        .resource("azurerm_network_security_group", security::group)
        .resource("azurerm_network_security_rule", security::rule)
        .resource("azurerm_private_endpoint", private_endpoint::resource)
        .resource("azurerm_public_ip", public_ip::resource)
        .resource("azurerm_public_ip_prefix", public_ip_prefix::resource)
        .resource("azurerm_route", routes::route)
        .resource("azurerm_route_table", routes::table)
        .resource("azurerm_subnet", subnet::resource)
        .resource("azurerm_subnet_nat_gateway_association", association::of_nat_gateway)
        .resource("azurerm_subnet_network_security_group_association", association::of_security_group)
        .resource("azurerm_subnet_route_table_association", association::of_route_table)
        .resource("azurerm_virtual_network", virtual_network::resource)
        .resource("azurerm_virtual_network_peering", peering::resource)
        .data_source("azurerm_network_security_group", security::data_source)
        .data_source("azurerm_public_ip", public_ip::data_source)
        .data_source("azurerm_subnet", subnet::data_source)
        .data_source("azurerm_virtual_network", virtual_network::data_source)
}

/// `field`, held to Azure's rule for the names of network resources.
fn network_named(field: Field) -> Field {
    field.matches(
        "^[a-zA-Z0-9]([a-zA-Z0-9_.-]{0,78}[a-zA-Z0-9_])?$",
        "1 to 80 letters, digits, underscores, periods and hyphens, with a letter or digit first and no period or \
         hyphen last",
    )
}

/// The fields of a data source that finds a `resource` by the parts of its ID, and reads all the others.
pub(crate) fn looked_up(fields: Block, resource: &str) -> Block {
    fields
        .map_fields(|field| if field.read { field.reported() } else { field })
        .adjust("name", |name| name.without_examples().refers_to(resource, "name"))
}
