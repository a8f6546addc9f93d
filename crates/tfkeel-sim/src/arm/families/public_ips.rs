//! Public IP addresses, from ranges that are reserved and lead nowhere.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::clusters::CLUSTER;
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::Kind;
use crate::arm::rule::Rule::{Fixed, OneOf, Range, ReadOnly, Reference};
use crate::arm::write::Write;
use crate::generate;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[PUBLIC_IP];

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
    ],
    accept,
    may_delete: check_unused,
    ..NETWORKING
};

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
    let outbound = "properties.networkProfile.loadBalancerProfile.outboundIPs.publicIPs.*.id";
    let used = CLUSTER.all(store).flat_map(|cluster| each(cluster, outbound)).any(|id| address.is("id", id.text("")));
    ensure(!used, 400, "PublicIPAddressCannotBeDeleted", "A cluster's load balancer uses the address.")
}
