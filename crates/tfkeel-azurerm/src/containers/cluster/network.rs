//! A cluster's network, and how its nodes reach the outside.

use tfkeel_sdk::{Path, prelude::*};

use crate::arm::{id, ids};

const OUTBOUND_TYPES: &[&str] =
    &["loadBalancer", "userDefinedRouting", "managedNATGateway", "userAssignedNATGateway", "none"];

pub fn fields() -> [Field; 3] {
    let bootstrap = Block::new([
        string("artifact_source")
            .default("Direct")
            .one_of(&["Cache", "Direct"])
            .doc("`Cache` fetches through a registry, and not from the internet."),
        string("container_registry_id").format(ids::CONTAINER_REGISTRY.format()).doc("That registry."),
    ]);
    let proxy = Block::new([
        string("http_proxy").doc("The proxy for HTTP."),
        string("https_proxy").doc("The proxy for HTTPS."),
        string_set("no_proxy").doc("Hosts that are reached directly."),
        string("trusted_ca").sensitive().doc("The proxy's certificate authority, in base64."),
    ]);
    [
        block("network_profile", profile()).optional_computed().doc("The network of pods and services."),
        block("bootstrap_profile", bootstrap).optional_computed().doc("Where new nodes get their software."),
        block("http_proxy_config", proxy).doc("A proxy for the nodes and pods."),
    ]
}

fn profile() -> Block {
    Block::new(plugins()).and(ranges()).and(outbound()).rule(|profile, report| {
        let lacks_overlay = profile.at("network_plugin_mode").is_empty();
        if profile.has("pod_cidr") && profile.text("network_plugin") == Some("azure") && lacks_overlay {
            report.error("pod_cidr", "needs `network_plugin_mode = \"overlay\"` with the `azure` plugin.");
        }
        if profile.at("ip_versions").items() == [Value::from("IPv6")] {
            report.error("ip_versions", "has only `IPv6`. Add `IPv4`.");
        }
    })
}

/// Checks what Azure needs to make a network. A cluster that exists has these values whether they are configured or not.
pub fn check_new(cluster: &Value) -> Result<()> {
    let at = |name: &str| cluster.at("network_profile").at(name);
    let refuse = |name: &str, problem: &str| {
        let path = Path::root().join_dotted(&format!("network_profile.0.{name}"));
        Err(Error::new(format!("Invalid {path}"), format!("{path} {problem}")).at(path))
    };
    let has_service_range = !at("service_cidr").is_empty() || !at("service_cidrs").is_empty();
    let is_settled = ["dns_service_ip", "service_cidr", "service_cidrs"].iter().all(|name| !at(name).has_unknown());
    if is_settled && at("dns_service_ip").is_empty() == has_service_range {
        return refuse("dns_service_ip", "and `service_cidr` go together. Set both, or neither.");
    }
    let is_single_stack = !at("ip_versions").is_unknown() && at("ip_versions").items().len() < 2;
    if let Some(name) = ["pod_cidrs", "service_cidrs"].iter().find(|name| is_single_stack && at(name).items().len() > 1)
    {
        return refuse(name, "has two ranges. Set `ip_versions` to `IPv4` and `IPv6`, or give one.");
    }
    let source = cluster.at("bootstrap_profile.artifact_source");
    if at("outbound_type").as_str() == Some("none") && !source.is_unknown() && source.as_str() != Some("Cache") {
        return refuse("outbound_type", "is `none`. Set `bootstrap_profile.artifact_source` to `Cache`.");
    }
    Ok(())
}

fn plugins() -> [Field; 6] {
    let advanced = Block::new([
        boolean("observability_enabled").at("observability.enabled").default(false).doc("Whether flows are observed."),
        boolean("security_enabled")
            .at("security.enabled")
            .default(false)
            .only_when("/network_profile.network_data_plane", &["cilium"])
            .only_when("/network_profile.network_plugin", &["azure"])
            .doc("Whether policies can name hosts."),
    ]);
    [
        string("network_plugin")
            .required()
            .one_of(&["azure", "kubenet", "none"])
            .replaces_when(|prior, planned| {
                let is_to_overlay = planned.text("network_profile.network_plugin_mode") == Some("overlay");
                !(is_to_overlay && change(prior, planned, "network_plugin") == (Some("kubenet"), Some("azure")))
            })
            .doc("The network plugin. Only the move from `kubenet` to an `azure` overlay keeps the cluster."),
        string("network_plugin_mode")
            .one_of(&["overlay"])
            .replaces_if(|_, new| new.as_str() != Some("overlay"))
            .doc("`overlay` gives pods addresses outside the virtual network."),
        string("network_mode")
            .optional_computed()
            .one_of(&["bridge", "transparent"])
            .only_when("network_plugin", &["azure"])
            .replaces()
            .doc("How the `azure` plugin attaches pods."),
        string("network_policy")
            .optional_computed()
            .one_of(&["azure", "calico", "cilium"])
            .sent_as(codec::renamed(&[("", "none")]))
            .replaces_when(|prior, planned| {
                !matches!(change(prior, planned, "network_policy"), (None, _) | (_, Some("cilium")))
            })
            .doc("What enforces network policies. Adding one, or moving to `cilium`, keeps the cluster."),
        string("network_data_plane")
            .at("networkDataplane")
            .default("azure")
            .one_of(&["azure", "cilium"])
            .always_returned()
            .replaces_when(|prior, _| prior.text("network_profile.network_data_plane") == Some("cilium"))
            .doc("What forwards packets. Moving to `cilium` keeps the cluster."),
        block("advanced_networking", advanced.at_least_one_of(&["observability_enabled", "security_enabled"]))
            .switched_by("enabled")
            .when_removed(
                json!({"enabled": false, "observability": {"enabled": false}, "security": {"enabled": false}}),
            )
            .doc("Advanced Container Networking Services."),
    ]
}

fn change<'a>(prior: &'a Value, planned: &'a Value, name: &str) -> (Option<&'a str>, Option<&'a str>) {
    (prior.at("network_profile").text(name), planned.at("network_profile").text(name))
}

fn ranges() -> [Field; 7] {
    [
        string("pod_cidr")
            .optional_computed()
            .format(&format::CIDR)
            .follows(&["network_plugin_mode", "pod_cidrs"])
            .replaces_when(|prior, _| prior.has("network_profile.pod_cidr"))
            .tried_with("network_plugin", "kubenet")
            .doc("The pods' range."),
        string_list("pod_cidrs")
            .optional_computed()
            .format(&format::CIDR)
            .follows(&["network_plugin_mode", "pod_cidr"])
            .replaces_when(|prior, _| prior.has("network_profile.pod_cidrs"))
            .tried_with("ip_versions", json!(["IPv4", "IPv6"]))
            .doc("The pods' ranges, one for each IP version."),
        string("service_cidr")
            .optional_computed()
            .format(&format::CIDR)
            .replaces()
            .example("10.8.0.0/16")
            .example("10.8.0.0/20")
            .tried_with("dns_service_ip", "10.8.0.10")
            .doc("The services' range."),
        string_list("service_cidrs")
            .optional_computed()
            .format(&format::CIDR)
            .replaces()
            .example(json!(["10.8.0.0/16"]))
            .example(json!(["10.8.0.0/20"]))
            .tried_with("dns_service_ip", "10.8.0.10")
            .doc("The services' ranges, one for each IP version."),
        string("dns_service_ip")
            .at("dnsServiceIP")
            .optional_computed()
            .format(&format::IPV4_ADDRESS)
            .replaces()
            .example("10.8.0.10")
            .example("10.8.0.20")
            .tried_with("service_cidr", "10.8.0.0/16")
            .doc("The address of the cluster's DNS, within the services' range."),
        string_list("ip_versions")
            .at("ipFamilies")
            .optional_computed()
            .one_of(&["IPv4", "IPv6"])
            .unordered()
            .replaces()
            .doc("`IPv4`, or that and `IPv6`."),
        string("docker_bridge_cidr")
            .optional_computed()
            .local()
            .format(&format::CIDR)
            .deprecated("Nodes no longer run Docker, so it has no effect. Remove it.")
            .doc("Has no effect."),
    ]
}

fn outbound() -> [Field; 4] {
    let gateway = |name, fields| {
        block(name, fields)
            .optional_computed()
            .follows(&["outbound_type"])
            .only_when("load_balancer_sku", &["standard"])
    };
    let nat_gateway = Block::new([
        integer("idle_timeout_in_minutes").default(4).between(4, 120).doc("How long an idle flow is kept."),
        integer("managed_outbound_ip_count")
            .at("managedOutboundIPProfile.count")
            .optional_computed()
            .between(1, 100)
            .example(2)
            .example(3)
            .doc("How many addresses Azure makes."),
        effective_addresses(&["managed_outbound_ip_count"]),
    ]);
    [
        string("outbound_type").default("loadBalancer").one_of(OUTBOUND_TYPES).doc("How traffic leaves the cluster."),
        string("load_balancer_sku")
            .default("standard")
            .one_of(&["basic", "standard"])
            .replaces()
            .doc("The kind of load balancer."),
        gateway("load_balancer_profile", load_balancer()).doc("Settings of the load balancer."),
        gateway("nat_gateway_profile", nat_gateway).doc("Settings of the NAT gateway."),
    ]
}

fn references(name: &'static str, at: &'static str) -> Field {
    string_set(name).at(at).format(&id::ANY).sent_as(codec::each(codec::wrapped("id")))
}

fn effective_addresses(sources: &[&'static str]) -> Field {
    references("effective_outbound_ips", "effectiveOutboundIPs")
        .computed()
        .follows(sources)
        .doc("The addresses in use.")
}

fn load_balancer() -> Block {
    const OWN: [&str; 2] = ["outbound_ip_address_ids", "outbound_ip_prefix_ids"];
    const MANAGED: [&str; 2] = ["managed_outbound_ip_count", "managed_outbound_ipv6_count"];
    let managed = |name, at: &'static str| {
        integer(name).at(at).optional_computed().between(1, 100).conflicts_with(&OWN).follows(&OWN)
    };
    let addresses = [
        managed("managed_outbound_ip_count", "managedOutboundIPs.count").doc("How many IPv4 addresses Azure makes."),
        managed("managed_outbound_ipv6_count", "managedOutboundIPs.countIPv6").doc("How many IPv6 addresses it makes."),
        references("outbound_ip_address_ids", "outboundIPs.publicIPs").doc("Public addresses of your own."),
        references("outbound_ip_prefix_ids", "outboundIPPrefixes.publicIPPrefixes").doc("Prefixes of your own."),
    ];
    Block::new(addresses.map(|field| field.written_by(write_addresses))).at_most_one_of(&OWN).and([
        effective_addresses([OWN, MANAGED].as_flattened()),
        integer("outbound_ports_allocated")
            .at("allocatedOutboundPorts")
            .default(0)
            .between(0, 64_000)
            .doc("The SNAT ports of each node; 0 leaves it to Azure."),
        integer("idle_timeout_in_minutes").default(30).between(4, 100).doc("How long an idle flow is kept."),
        string("backend_pool_type")
            .default("NodeIPConfiguration")
            .one_of(&["NodeIP", "NodeIPConfiguration"])
            .doc("How nodes are listed in the backend pool."),
    ])
}

/// A load balancer has exactly one source of addresses, and falls back to one address that Azure makes.
fn write_addresses(writing: Writing<'_>, profile: &mut Json) -> Result<(), String> {
    let ids = |name| Vec::from_iter(writing.siblings.texts(name).map(|id| json!({"id": id})));
    let count = |name| writing.siblings.at(name).as_i64().filter(|count| *count > 0);
    for source in ["managedOutboundIPs", "outboundIPs", "outboundIPPrefixes"] {
        profile.take_at(source);
    }
    match (ids("outbound_ip_address_ids"), ids("outbound_ip_prefix_ids")) {
        (addresses, _) if !addresses.is_empty() => profile.put("outboundIPs.publicIPs", addresses),
        (_, prefixes) if !prefixes.is_empty() => profile.put("outboundIPPrefixes.publicIPPrefixes", prefixes),
        _ => {
            profile.put("managedOutboundIPs.count", count("managed_outbound_ip_count").unwrap_or(1));
            if let Some(count) = count("managed_outbound_ipv6_count") {
                profile.put("managedOutboundIPs.countIPv6", count);
            }
        }
    }
    Ok(())
}
