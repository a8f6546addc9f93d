//! Network security groups and their rules. A rule is a document of its own, also when it was written inline.

use serde_json::{Value, json};

use super::network_parts::{check_distinct, check_no_subnet, put_listed, show_children, show_subnets, with_siblings};
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[GROUP, RULE];

const IN_SUBNET: &str = "properties.networkSecurityGroup.id";

const GROUP: Kind = Kind {
    name: "Microsoft.Network/networkSecurityGroups",
    rules: &[ReadOnly("resourceGuid"), ReadOnly("subnets")],
    accept: accept_group,
    present: |store, group| {
        show_children(store, group, &RULE);
        show_subnets(store, group, IN_SUBNET);
    },
    may_delete: |store, group| check_no_subnet(store, group, IN_SUBNET, "InUseNetworkSecurityGroupCannotBeDeleted"),
    ..NETWORKING
};

const RULE: Kind = Kind {
    name: "Microsoft.Network/networkSecurityGroups/securityRules",
    placement: Placement::Child,
    rules: &[
        Required("protocol"),
        Required("access"),
        Required("priority"),
        Required("direction"),
        OneOf("protocol", "Tcp Udp Icmp Esp Ah *"),
        OneOf("access", "Allow Deny"),
        OneOf("direction", "Inbound Outbound"),
        Range("priority", 100, 4096),
        Reference("sourceApplicationSecurityGroups.*.id"),
        Reference("destinationApplicationSecurityGroups.*.id"),
    ],
    accept: accept_rule,
    ..NETWORKING
};

/// A write deletes the rules that it does not list.
fn accept_group(write: &mut Write) -> Result<(), Refusal> {
    new_etag(write);
    write.fill(json!({"resourceGuid": generate::guid()}));
    let listed = write.unset("securityRules").unwrap_or_default();
    put_listed(write, &RULE, &listed)?;
    check_priorities(&Vec::from_iter(&write.effects.stored))
}

fn accept_rule(write: &mut Write) -> Result<(), Refusal> {
    for end in ["source", "destination"] {
        check_one_of(write, end, &["PortRange", "PortRanges"])?;
        check_one_of(write, end, &["AddressPrefix", "AddressPrefixes", "ApplicationSecurityGroups"])?;
    }
    new_etag(write);
    write.fill(json!({
        "provisioningState": "Succeeded", "sourcePortRanges": [], "destinationPortRanges": [],
        "sourceAddressPrefixes": [], "destinationAddressPrefixes": [],
    }));
    check_priorities(&with_siblings(write, &RULE))
}

/// Drops those of the ways to name an end that are empty, and wants one to be left.
fn check_one_of(write: &mut Write, end: &str, ways: &[&str]) -> Result<(), Refusal> {
    let (given, empty): (Vec<String>, _) = ways
        .iter()
        .map(|way| format!("{end}{way}"))
        .partition(|name| !write.properties().text(name).is_empty() || !write.properties().items(name).is_empty());
    empty.iter().for_each(|name| drop(write.unset(name)));
    let message = format!("Rule {} needs exactly one of {end}{}.", write.name, ways.join(&format!(", {end}")));
    ensure(given.len() == 1, 400, "SecurityRuleParametersMissing", message)
}

fn check_priorities(rules: &[&Value]) -> Result<(), Refusal> {
    check_distinct(rules, &["properties.direction", "properties.priority"], "SecurityRuleConflict")
}
