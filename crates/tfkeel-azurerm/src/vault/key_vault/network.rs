//! A vault's firewall.

use std::net::Ipv4Addr;

use tfkeel_sdk::prelude::*;

use crate::arm::{fields, id, ids};

const SUBNETS: &str = "virtual_network_subnet_ids";

/// Azure turns one address into a range.
static IP_RULE: Format = Format::new(
    "an IPv4 address or range",
    |text| {
        let (address, bits) = text.split_once('/').unwrap_or((text, "32"));
        address.parse::<Ipv4Addr>().is_ok() && bits.parse::<u8>().is_ok_and(|bits| bits <= 32)
    },
    &["198.51.100.7", "203.0.113.0/24"],
)
.same_if(|a, b| a.trim_end_matches("/32") == b.trim_end_matches("/32"));

fn rules(addresses: Field, subnets: Field) -> Block {
    Block::new([
        string("default_action").required().one_of(&["Allow", "Deny"]).doc("What happens when no rule matches."),
        string("bypass")
            .required()
            .one_of(&["AzureServices", "None"])
            .doc("Whether Azure's trusted services pass regardless."),
        addresses.sent_as(codec::each(codec::wrapped("value"))).always_sent().doc("The addresses that may connect."),
        subnets.at("virtualNetworkRules").always_sent().doc("The subnets that may connect."),
    ])
}

pub(super) fn acls() -> Field {
    let rules = rules(string_set("ip_rules").format(&IP_RULE), fields::references(SUBNETS, &ids::SUBNET));
    block("network_acls", rules)
        .optional_computed()
        // Azure leaves out a firewall that lets everything through.
        .read_by(|vault, _| match vault.at("properties.networkAcls") {
            Json::Null => Some(json!({"defaultAction": "Allow", "bypass": "AzureServices"})),
            acls => Some(acls.clone()),
        })
        .doc("The firewall. Removing the block leaves it as it is.")
}

/// The same for the data source.
pub(super) fn found_acls() -> Field {
    let subnets = string_list(SUBNETS).sent_as(codec::each(codec::wrapped("id")));
    block("network_acls", rules(string_list("ip_rules"), subnets)).doc("Its firewall.")
}

/// The networks of the subnets that a write names, each of which takes one change at a time.
pub(super) fn networks(call: &Call) -> impl Iterator<Item = String> {
    call.values().at("network_acls").texts(SUBNETS).map(|subnet| id::parent(subnet).to_owned())
}
