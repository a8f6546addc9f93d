//! `azurerm_dns_a_record` and `azurerm_private_dns_a_record`.

use tfkeel_sdk::prelude::*;

use super::{PRIVATE_VERSION, PUBLIC_VERSION};
use crate::{
    Client,
    arm::{self, Arm, IdType, fields, id, ids},
};

static PUBLIC: Arm = Arm::new(&ids::DNS_A_RECORD, PUBLIC_VERSION);
static PRIVATE: Arm = Arm::new(&ids::PRIVATE_DNS_A_RECORD, PRIVATE_VERSION);

/// A private record's identity names the zone otherwise, and has the type too.
static PRIVATE_RECORD: IdType = IdType::new(
    "private DNS record",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{private_dns_zone_name}/{record_type}/{name}",
    |id| PRIVATE_RECORD.matches(id),
);

pub(super) fn public() -> Resource<Client> {
    let target = string("target_resource_id")
        .format(&id::ANY)
        .at("properties.targetResource.id")
        .doc("The Azure resource, such as a public IP, whose address it gives.");
    let fields = record_set("azurerm_dns_zone", "properties.TTL")
        .and([addresses().at("properties.ARecords"), target])
        .exactly_one_of(&["records", "target_resource_id"]);
    arm::resource("The IPv4 addresses of a name in a public DNS zone.", fields, PUBLIC).upgrade(id::respell)
}

pub(super) fn private() -> Resource<Client> {
    let fields = record_set("azurerm_private_dns_zone", "properties.ttl")
        .adjust("name", |name| name.matches(r"^[^\p{Lu}\s]+$", "in lower case, and without spaces"))
        .and([addresses().required().at_most(20).at("properties.aRecords")]);
    arm::resource("The IPv4 addresses of a name in a private DNS zone.", fields, PRIVATE)
        .identity(PRIVATE_RECORD.identity())
}

fn record_set(zone_type: &str, ttl_at: &'static str) -> Block {
    Block::new([
        fields::name().doc("The name within the zone: `@` for the zone's own, or `*` for any."),
        fields::resource_group_name(),
        fields::id_part("zone_name").refers_to(zone_type, "name").doc("The zone."),
        integer("ttl").required().at(ttl_at).doc("How many seconds it may be cached."),
        fields::tags().at("properties.metadata"),
        string("fqdn").computed().at("properties.fqdn").doc("The whole name, with a period at the end."),
    ])
}

fn addresses() -> Field {
    string_set("records")
        .sent_as(codec::each(codec::wrapped("ipv4Address")))
        .always_sent()
        .example(json!(["192.0.2.10"]))
        .example(json!(["192.0.2.20", "192.0.2.21"]))
        .doc("The addresses.")
}
