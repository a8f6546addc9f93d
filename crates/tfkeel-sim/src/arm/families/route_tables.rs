//! Route tables and their routes. A route is a document of its own, also when it was written inline.

use serde_json::{Value, json};

use super::network_parts::{check_distinct, check_no_subnet, put_listed, show_children, show_subnets, with_siblings};
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{OneOf, ReadOnly, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[TABLE, ROUTE];

const IN_SUBNET: &str = "properties.routeTable.id";

const TABLE: Kind = Kind {
    name: "Microsoft.Network/routeTables",
    rules: &[ReadOnly("resourceGuid"), ReadOnly("subnets")],
    accept: accept_table,
    present: |store, table| {
        show_children(store, table, &ROUTE);
        show_subnets(store, table, IN_SUBNET);
    },
    may_delete: |store, table| check_no_subnet(store, table, IN_SUBNET, "InUseRouteTableCannotBeDeleted"),
    ..NETWORKING
};

const ROUTE: Kind = Kind {
    name: "Microsoft.Network/routeTables/routes",
    placement: Placement::Child,
    rules: &[
        Required("addressPrefix"),
        Required("nextHopType"),
        OneOf("nextHopType", "VirtualNetworkGateway VnetLocal Internet VirtualAppliance None"),
        ReadOnly("hasBgpOverride"),
    ],
    accept: accept_route,
    ..NETWORKING
};

/// A write deletes the routes that it does not list.
fn accept_table(write: &mut Write) -> Result<(), Refusal> {
    new_etag(write);
    write.fill(json!({"resourceGuid": generate::guid(), "disableBgpRoutePropagation": false}));
    let listed = write.unset("routes").unwrap_or_default();
    put_listed(write, &ROUTE, &listed)?;
    check_prefixes(&Vec::from_iter(&write.effects.stored))
}

fn accept_route(write: &mut Write) -> Result<(), Refusal> {
    let has_address = !write.properties().text("nextHopIpAddress").is_empty();
    let fits = has_address == write.properties().is("nextHopType", "VirtualAppliance");
    ensure(fits, 400, "InvalidNextHopIpAddress", "A virtual appliance needs an address, and no other hop has one.")?;
    if !has_address {
        write.unset("nextHopIpAddress");
    }
    new_etag(write);
    write.fill(json!({"provisioningState": "Succeeded", "hasBgpOverride": false}));
    check_prefixes(&with_siblings(write, &ROUTE))
}

fn check_prefixes(routes: &[&Value]) -> Result<(), Refusal> {
    check_distinct(routes, &["properties.addressPrefix"], "RouteConflict")
}
