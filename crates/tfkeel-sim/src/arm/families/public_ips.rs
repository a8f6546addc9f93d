//! Public IP addresses and prefixes, from ranges that are reserved and lead nowhere.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::clusters::CLUSTER;
use super::nat_gateways::gateway_of;
use super::network_parts::referring;
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::Kind;
use crate::arm::rule::Rule::{Fixed, OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[PUBLIC_IP, PREFIX];

const PUBLIC_IP: Kind = Kind {
    name: "Microsoft.Network/publicIPAddresses",
    rules: &[
        OneOf("/sku.name", "Basic Standard StandardV2"),
        OneOf("/sku.tier", "Regional Global"),
        OneOf("publicIPAllocationMethod", "Static Dynamic"),
        OneOf("publicIPAddressVersion", "IPv4 IPv6"),
        OneOf("dnsSettings.domainNameLabelScope", "TenantReuse SubscriptionReuse ResourceGroupReuse NoReuse"),
        OneOf("ddosSettings.protectionMode", "VirtualNetworkInherited Enabled Disabled"),
        Range("idleTimeoutInMinutes", 4, 30),
        Reference("publicIPPrefix.id"),
        Fixed("/sku.tier"),
        Fixed("/zones"),
        Fixed("publicIPAddressVersion"),
        ReadOnly("ipAddress"),
        ReadOnly("resourceGuid"),
        ReadOnly("natGateway"),
    ],
    accept,
    present: |store, address| {
        if let Some(gateway) = gateway_of(store, address.text("id")) {
            address.set("properties.natGateway.id", gateway.text("id"));
        }
    },
    may_delete: check_unused,
    ..NETWORKING
};

const PREFIX: Kind = Kind {
    name: "Microsoft.Network/publicIPPrefixes",
    rules: &[
        OneOf("/sku.name", "Standard StandardV2"),
        OneOf("/sku.tier", "Regional Global"),
        OneOf("publicIPAddressVersion", "IPv4 IPv6"),
        Required("prefixLength"),
        Range("prefixLength", 21, 127),
        Reference("customIPPrefix.id"),
        Fixed("/sku"),
        Fixed("/zones"),
        Fixed("prefixLength"),
        Fixed("publicIPAddressVersion"),
        ReadOnly("ipPrefix"),
        ReadOnly("resourceGuid"),
    ],
    accept: accept_prefix,
    may_delete: |store, prefix| {
        let unused = referring(store, &PUBLIC_IP, "properties.publicIPPrefix.id", prefix.text("id")).is_empty();
        ensure(unused, 400, "InUsePublicIpPrefixCannotBeDeleted", "Addresses have been taken from the prefix.")
    },
    ..NETWORKING
};

/// Prefixes of one length all get the same range.
fn accept_prefix(write: &mut Write) -> Result<(), Refusal> {
    new_etag(write);
    write.body.fill(json!({"sku": {"name": "Standard", "tier": "Regional"}}));
    let start = if write.properties().is("publicIPAddressVersion", "IPv6") { "2001:db8::" } else { "198.19.0.0" };
    let range = format!("{start}/{}", write.properties().scalar("prefixLength"));
    write.fill(
        json!({"resourceGuid": generate::guid(), "publicIPAddressVersion": "IPv4", "ipTags": [], "ipPrefix": range}),
    );
    Ok(())
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    new_etag(write);
    write.body.fill(json!({"sku": {"name": "Standard", "tier": "Regional"}}));
    write.fill(json!({
        "resourceGuid": generate::guid(), "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Dynamic",
        "idleTimeoutInMinutes": 4, "ipTags": [], "ddosSettings": {"protectionMode": "VirtualNetworkInherited"},
    }));

    // A dynamic address is given out only once something uses it.
    if write.properties().is("publicIPAllocationMethod", "Static") {
        write.fill(json!({"ipAddress": free_address(write)}));
    } else {
        let code = "StandardAndStandardV2SkuPublicIPAddressesMustBeStatic";
        ensure(write.body.is("sku.name", "Basic"), 400, code, "Only a Basic address can be dynamic.")?;
        write.unset("ipAddress");
    }

    let label = write.properties().text("dnsSettings.domainNameLabel");
    if !label.is_empty() {
        let host = format!("{label}.{}.cloudapp.tfkeel.test", write.body.text("location"));
        let has_host = |other: &Value| other.is("properties.dnsSettings.fqdn", &host) && !other.is("id", &write.id);
        ensure(!PUBLIC_IP.all(write.store).any(has_host), 400, "DnsRecordInUse", format!("{host} is in use."))?;
        write.set("dnsSettings.fqdn", host);
    }
    Ok(())
}

fn free_address(write: &Write) -> Option<String> {
    let taken: Vec<_> = PUBLIC_IP.all(write.store).map(|other| other.text("properties.ipAddress")).collect();
    let spell = |number: u16| match write.properties().text("publicIPAddressVersion") {
        "IPv6" => format!("2001:db8::{number:x}"),
        _ => Ipv4Addr::from_bits(Ipv4Addr::new(198, 18, 0, 0).to_bits() + u32::from(number)).to_string(),
    };
    (1..=u16::MAX).map(spell).find(|address| !taken.contains(&address.as_str()))
}

fn check_unused(store: &Store, address: &Value) -> Result<(), Refusal> {
    let unused = gateway_of(store, address.text("id")).is_none();
    ensure(unused, 400, "PublicIPAddressCannotBeDeleted", "A NAT gateway uses the address.")?;
    let outbound = "properties.networkProfile.loadBalancerProfile.outboundIPs.publicIPs.*.id";
    let used = CLUSTER.all(store).flat_map(|cluster| each(cluster, outbound)).any(|id| address.is("id", id.text("")));
    ensure(!used, 400, "PublicIPAddressCannotBeDeleted", "A cluster's load balancer uses the address.")
}
