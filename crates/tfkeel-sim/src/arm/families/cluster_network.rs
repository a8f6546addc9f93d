//! The `networkProfile` of an AKS cluster.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use crate::arm::groups;
use crate::arm::rule::Rule::{Fixed, Kept, OneOf, Range, Reference};
use crate::arm::rule::{self, Rule};
use crate::arm::write::Write;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

const RULES: &[Rule] = &[
    Kept("networkProfile"),
    OneOf("networkProfile.ipFamilies.*", "IPv4 IPv6"),
    OneOf("networkProfile.loadBalancerProfile.backendPoolType", "NodeIPConfiguration NodeIP"),
    OneOf("networkProfile.loadBalancerSku", "standard basic"),
    OneOf("networkProfile.networkDataplane", "azure cilium"),
    OneOf("networkProfile.networkMode", "transparent bridge"),
    OneOf("networkProfile.networkPlugin", "azure kubenet none"),
    OneOf("networkProfile.networkPluginMode", "overlay"),
    OneOf("networkProfile.networkPolicy", "none calico azure cilium"),
    OneOf(
        "networkProfile.outboundType",
        "loadBalancer userDefinedRouting managedNATGateway userAssignedNATGateway none",
    ),
    Range("networkProfile.loadBalancerProfile.allocatedOutboundPorts", 0, 64_000),
    Range("networkProfile.loadBalancerProfile.idleTimeoutInMinutes", 4, 120),
    Range("networkProfile.loadBalancerProfile.managedOutboundIPs.count", 1, 100),
    Range("networkProfile.natGatewayProfile.idleTimeoutInMinutes", 4, 120),
    Range("networkProfile.natGatewayProfile.managedOutboundIPProfile.count", 1, 16),
    Reference("networkProfile.loadBalancerProfile.outboundIPs.publicIPs.*.id"),
    Fixed("networkProfile.dnsServiceIP"),
    Fixed("networkProfile.serviceCidr"),
    Kept("networkProfile.networkPlugin"),
    Kept("networkProfile.podCidr"),
];

pub(super) fn accept(write: &mut Write) -> Result<(), Refusal> {
    rule::apply(RULES, write)?;
    let mut profile = write.unset("networkProfile").unwrap_or_else(|| json!({}));
    if !profile.has("networkPlugin") {
        profile.fill(json!({"networkPlugin": "azure", "networkPluginMode": "overlay"}));
    }
    profile.fill(json!({
        "ipFamilies": ["IPv4"], "loadBalancerSku": "standard", "networkDataplane": "azure",
        "networkPolicy": "none", "outboundType": "loadBalancer",
    }));

    let own_pod_range = profile.is("networkPlugin", "kubenet") || profile.is("networkPluginMode", "overlay");
    accept_range(&mut profile, "podCidr", own_pod_range.then_some("10.244.0.0/16"))?;
    if let Some(services) = accept_range(&mut profile, "serviceCidr", Some("10.0.0.0/16"))? {
        profile.fill(json!({"dnsServiceIP": services.hosts().nth(9).map(|address| address.to_string())}));
        let inside = profile.text("dnsServiceIP").parse::<IpAddr>().is_ok_and(|address| services.contains(&address));
        ensure(inside, 400, "DnsServiceIpOutOfServiceCidr", "dnsServiceIP must be inside serviceCidr.")?;
    }
    fill_outbound(&mut profile, &groups::id(write.properties().text("nodeResourceGroup")));

    // With Azure's own network plugin a cluster can take Windows pools, and gets a profile for them.
    if profile.is("networkPlugin", "azure") {
        write.fill(json!({"windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}}));
    }
    write.set("networkProfile", profile);
    Ok(())
}

/// Completes a range and its plural from each other, or from the default.
fn accept_range(profile: &mut Value, one: &str, default: Option<&str>) -> Result<Option<IpNet>, Refusal> {
    let many = format!("{one}s");
    let given = [profile.text(one), profile.text(&format!("{many}.0"))].into_iter().find(|text| !text.is_empty());
    let Some(text) = given.or(default).map(str::to_owned) else {
        profile.merge(json!({one: null, many: null}));
        return Ok(None);
    };
    let range =
        text.parse().map_err(|_| Refusal::new(400, "InvalidParameter", format!("{one} must be a CIDR range.")))?;
    if profile.items(&many).is_empty() {
        profile.set(&many, json!([text]));
    }
    profile.set(one, text);
    Ok(Some(range))
}

fn fill_outbound(profile: &mut Value, node_group: &str) {
    let managed = |count: Option<i64>| -> Value {
        let id = |number| format!("{node_group}/providers/Microsoft.Network/publicIPAddresses/outbound-{number}");
        (1..=count.unwrap_or(0)).map(|number| json!({"id": id(number)})).collect()
    };
    if profile.is("outboundType", "managedNATGateway") {
        profile
            .fill(json!({"natGatewayProfile": {"managedOutboundIPProfile": {"count": 1}, "idleTimeoutInMinutes": 4}}));
        let addresses = managed(profile.integer("natGatewayProfile.managedOutboundIPProfile.count"));
        profile.set("natGatewayProfile.effectiveOutboundIPs", addresses);
    }
    if profile.is("outboundType", "loadBalancer") && profile.is("loadBalancerSku", "standard") {
        let mut balancer = profile.unset("loadBalancerProfile").unwrap_or_default();
        balancer.fill(json!({"backendPoolType": "nodeIPConfiguration"}));
        let own =
            [balancer.items("outboundIPs.publicIPs"), balancer.items("outboundIPPrefixes.publicIPPrefixes")].concat();
        if own.is_empty() {
            balancer.fill(json!({"managedOutboundIPs": {"count": 1}}));
            balancer.set("effectiveOutboundIPs", managed(balancer.integer("managedOutboundIPs.count")));
        } else {
            balancer.set("effectiveOutboundIPs", own);
        }
        profile.set("loadBalancerProfile", balancer);
    }
}
