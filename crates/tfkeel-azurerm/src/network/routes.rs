//! `azurerm_route_table`, and its routes both as blocks and as `azurerm_route`.

use tfkeel_sdk::prelude::*;

use super::{VERSION, network_named};
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static TABLE: Arm = Arm::new(&ids::ROUTE_TABLE, VERSION);
static ROUTE: Arm = Arm::new(&ids::ROUTE, VERSION).queued_by_parent();

const PROPAGATION: &str = "bgp_route_propagation_enabled";

pub(super) fn table() -> Resource<Client> {
    let name = network_named(string("name")).required().format(&fields::NAME).doc("The route's name.");
    let properties = [
        block_set("route", Block::new([name]).and(settings()))
            .as_attribute()
            .optional_computed()
            .key(&["name"])
            .at("routes")
            .doc("All its routes, for a table that has no `azurerm_route`. `[]` removes them all."),
        boolean(PROPAGATION)
            .default(true)
            .at("disableBgpRoutePropagation")
            .sent_as(codec::negated())
            .doc("Whether its subnets also get the routes that gateways learn by BGP."),
        boolean("disable_bgp_route_propagation")
            .stands_for(PROPAGATION, |off| (!off.flag("")).into())
            .doc("Whether the routes that gateways learn by BGP are kept from its subnets."),
        fields::references("subnets", &ids::SUBNET)
            .computed()
            .absent_means(Value::List(Vec::new()))
            .doc("The subnets that use it."),
    ];
    let fields = fields::located(network_named(fields::name())).and(under("properties", properties));
    arm::resource("Routes for the traffic that leaves a subnet.", fields, TABLE).identity(TABLE.kind.identity())
}

pub(super) fn route() -> Resource<Client> {
    let names = [
        network_named(fields::name()),
        fields::resource_group_name(),
        network_named(fields::id_part("route_table_name"))
            .refers_to("azurerm_route_table", "name")
            .doc("The table that it is part of."),
    ];
    arm::resource("One route of a route table.", Block::new(names).and(settings()), ROUTE)
        .identity(ROUTE.kind.identity())
}

fn settings() -> impl Iterator<Item = Field> {
    let properties = [
        string("address_prefix")
            .required()
            .not_empty()
            .example("10.1.0.0/16")
            .example("AzureMonitor")
            .doc("The range or service tag whose traffic it steers."),
        string("next_hop_type")
            .required()
            .one_of(&["VnetLocal", "Internet", "VirtualAppliance", "VirtualNetworkGateway", "None"])
            .doc("Where the traffic goes. `None` drops it."),
        string("next_hop_in_ip_address")
            .example("10.0.0.4")
            .example("10.0.0.5")
            .tried_with("next_hop_type", "VirtualAppliance")
            .at("nextHopIpAddress")
            .doc("The address of the `VirtualAppliance`."),
    ];
    under("properties", properties)
}
