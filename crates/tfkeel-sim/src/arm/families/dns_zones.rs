//! Public and private DNS zones, their SOA and A records, and a private zone's links. Nothing is ever resolved.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::network_parts::{check_distinct, with_siblings};
use super::virtual_networks::NETWORKING;
use crate::arm::kind::{Kind, Pace, Placement, is_name};
use crate::arm::rule::Rule::{Fixed, OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[PUBLIC_ZONE, PUBLIC_SOA, PUBLIC_A, PRIVATE_ZONE, PRIVATE_SOA, PRIVATE_A, LINK];

const PUBLIC_VERSIONS: &[&str] = &["2018-05-01"];
const PRIVATE_VERSIONS: &[&str] = &["2018-09-01", "2020-06-01", "2024-06-01"];
const LONGEST_TTL: i64 = i32::MAX as i64;

const PUBLIC_ZONE: Kind = Kind {
    name: "Microsoft.Network/dnsZones",
    versions: PUBLIC_VERSIONS,
    valid_name: is_domain,
    delete: Pace::AsyncOperation,
    rules: &[OneOf("zoneType", "Public"), ReadOnly("nameServers"), ReadOnly("numberOfRecordSets")],
    accept: accept_public_zone,
    present: |store, zone| {
        // Its NS record set is counted, but not stored. The service spells its own type in lower case.
        zone.set("properties.numberOfRecordSets", count(store, zone, &PUBLIC_A) + 2);
        zone.set("id", zone.text("id").replacen("/dnsZones/", "/dnszones/", 1));
    },
    ..Kind::PLAIN
};

const PRIVATE_ZONE: Kind = Kind {
    name: "Microsoft.Network/privateDnsZones",
    versions: PRIVATE_VERSIONS,
    valid_name: is_domain,
    rules: &[ReadOnly("numberOfRecordSets"), ReadOnly("numberOfVirtualNetworkLinks")],
    accept: accept_private_zone,
    present: |store, zone| {
        zone.set("properties.numberOfRecordSets", count(store, zone, &PRIVATE_A) + 1);
        zone.set("properties.numberOfVirtualNetworkLinks", count(store, zone, &LINK));
    },
    may_delete: |store, zone| {
        ensure(count(store, zone, &LINK) == 0, 409, "CannotDeleteResource", "The zone's links must be deleted first.")
    },
    ..Kind::LONG_RUNNING
};

const RECORD_SET: Kind = Kind {
    placement: Placement::Child,
    valid_name: |name| name == "@" || name.split('.').all(|label| label == "*" || is_name(label, 1..=63, "-_")),
    accept: accept_record_set,
    ..Kind::PLAIN
};

const SOA: Kind = Kind {
    valid_name: |name| name == "@",
    may_delete: |_, _| Err(Refusal::new(400, "BadRequest", "A zone's SOA record cannot be deleted.")),
    ..RECORD_SET
};

const PUBLIC_SOA: Kind = Kind {
    name: "Microsoft.Network/dnsZones/SOA",
    versions: PUBLIC_VERSIONS,
    rules: &[Range("TTL", 0, LONGEST_TTL), Required("SOARecord"), Required("SOARecord.host")],
    ..SOA
};

const PRIVATE_SOA: Kind = Kind {
    name: "Microsoft.Network/privateDnsZones/SOA",
    versions: PRIVATE_VERSIONS,
    rules: &[
        Range("ttl", 0, LONGEST_TTL),
        Required("soaRecord"),
        Fixed("soaRecord.host"),
        Fixed("soaRecord.serialNumber"),
    ],
    ..SOA
};

const PUBLIC_A: Kind = Kind {
    name: "Microsoft.Network/dnsZones/A",
    versions: PUBLIC_VERSIONS,
    rules: &[Required("TTL"), Range("TTL", 0, LONGEST_TTL), Reference("targetResource.id")],
    accept: |write| {
        let is_alias = write.properties().has("targetResource.id");
        let is_both = is_alias && write.properties().has("ARecords.0");
        ensure(!is_both, 400, "BadRequest", "An alias has no records of its own.")?;
        if is_alias {
            write.unset("ARecords");
        }
        write.fill(json!({"targetResource": {}, "provisioningState": "Succeeded"}));
        accept_record_set(write)
    },
    ..RECORD_SET
};

const PRIVATE_A: Kind = Kind {
    name: "Microsoft.Network/privateDnsZones/A",
    versions: PRIVATE_VERSIONS,
    rules: &[Required("ttl"), Range("ttl", 0, LONGEST_TTL)],
    ..RECORD_SET
};

const LINK: Kind = Kind {
    name: "Microsoft.Network/privateDnsZones/virtualNetworkLinks",
    versions: PRIVATE_VERSIONS,
    exclusive: false,
    rules: &[
        Required("virtualNetwork"),
        Reference("virtualNetwork.id"),
        Fixed("virtualNetwork.id"),
        OneOf("resolutionPolicy", "Default NxDomainRedirect"),
    ],
    accept: accept_link,
    ..NETWORKING
};

fn is_domain(name: &str) -> bool {
    name.len() <= 253 && name.contains('.') && name.split('.').all(|label| is_name(label, 1..=63, "-_"))
}

fn count(store: &Store, zone: &Value, kind: &Kind) -> usize {
    store.list(&kind.collection(zone.text("id"))).count()
}

fn accept_global(write: &mut Write) -> Result<(), Refusal> {
    write.body.set("etag", generate::guid());
    ensure(write.body.is("location", "global"), 400, "LocationNotAvailableForResourceType", "DNS is global.")
}

fn accept_public_zone(write: &mut Write) -> Result<(), Refusal> {
    accept_global(write)?;
    let servers = [1, 2, 3, 4].map(|number| format!("ns{number}.dns.tfkeel.test."));
    write.unset("provisioningState");
    write.fill(json!({"maxNumberOfRecordSets": 10_000, "nameServers": servers, "zoneType": "Public"}));
    let record = json!({"properties": {"TTL": 3600, "SOARecord": {
        "host": servers.first(), "email": "azuredns-hostmaster.microsoft.com", "serialNumber": 1,
        "refreshTime": 3600, "retryTime": 300, "expireTime": 2_419_200, "minimumTTL": 300,
    }}});
    if write.is_new() { write.put_child(&PUBLIC_SOA, "@", record) } else { Ok(()) }
}

fn accept_private_zone(write: &mut Write) -> Result<(), Refusal> {
    accept_global(write)?;
    write.fill(json!({
        "maxNumberOfRecordSets": 25_000, "maxNumberOfVirtualNetworkLinks": 1000,
        "maxNumberOfVirtualNetworkLinksWithRegistration": 100,
    }));
    let record = json!({"properties": {"ttl": 3600, "soaRecord": {
        "host": "azureprivatedns.net", "email": "azureprivatedns-host.microsoft.com", "serialNumber": 1,
        "refreshTime": 3600, "retryTime": 300, "expireTime": 2_419_200, "minimumTtl": 10,
    }}});
    if write.is_new() { write.put_child(&PRIVATE_SOA, "@", record) } else { Ok(()) }
}

fn accept_record_set(write: &mut Write) -> Result<(), Refusal> {
    let lists = ["ARecords.*.ipv4Address", "aRecords.*.ipv4Address"];
    let mut addresses = lists.iter().flat_map(|path| each(write.properties(), path));
    let valid = addresses.all(|address| address.text("").parse::<Ipv4Addr>().is_ok());
    ensure(valid, 400, "BadRequest", "An A record must hold an IPv4 address.")?;
    let label = if write.name == "@" { String::new() } else { format!("{}.", write.name) };
    write.set("fqdn", format!("{label}{}.", write.parent.text("name")));
    write.body.set("etag", generate::guid());
    Ok(())
}

fn accept_link(write: &mut Write) -> Result<(), Refusal> {
    accept_global(write)?;
    write.fill(json!({"registrationEnabled": false, "virtualNetworkLinkState": "Completed"}));
    if write.parent.text("name").starts_with("privatelink.") {
        write.fill(json!({"resolutionPolicy": "Default"}));
    }
    check_distinct(&with_siblings(write, &LINK), &["properties.virtualNetwork.id"], "Conflict")
}
