//! Virtual networks and subnets. A subnet is a document of its own, also when it was written inline.

use ipnet::IpNet;
use serde_json::{Value, json};

use super::agent_pools::AGENT_POOL;
use super::network_parts::{is_inline, put_listed, referring, show_children};
use super::peerings::PEERING;
use super::private_endpoints::ENDPOINT;
use crate::arm::kind::{Kind, Placement, is_name};
use crate::arm::rule::Rule::{OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[NETWORK, SUBNET];

/// What the types of `Microsoft.Network` have in common.
pub(super) const NETWORKING: Kind = Kind {
    versions: &["2023-09-01", "2023-11-01", "2024-01-01", "2024-03-01", "2024-05-01", "2024-07-01", "2025-01-01"],
    valid_name: |name| {
        is_name(name, 1..=80, "-_.") && !name.starts_with(['-', '_', '.']) && !name.ends_with(['-', '.'])
    },
    exclusive: true,
    ..Kind::LONG_RUNNING
};

const NETWORK: Kind = Kind {
    name: "Microsoft.Network/virtualNetworks",
    rules: &[
        Required("addressSpace"),
        Required("bgpCommunities.virtualNetworkCommunity"),
        Required("encryption.enabled"),
        OneOf("encryption.enforcement", "DropUnencrypted AllowUnencrypted"),
        OneOf("privateEndpointVNetPolicies", "Disabled Basic"),
        Range("flowTimeoutInMinutes", 4, 30),
        Reference("ddosProtectionPlan.id"),
        ReadOnly("resourceGuid"),
    ],
    accept: accept_network,
    present: |store, network| {
        show_children(store, network, &SUBNET);
        show_children(store, network, &PEERING);
    },
    may_delete: |store, network| subnets(store, network.text("id")).try_for_each(|subnet| check_unused(store, subnet)),
    ..NETWORKING
};

pub(super) const SUBNET: Kind = Kind {
    name: "Microsoft.Network/virtualNetworks/subnets",
    placement: Placement::Child,
    rules: &[
        OneOf("privateEndpointNetworkPolicies", "Enabled Disabled NetworkSecurityGroupEnabled RouteTableEnabled"),
        OneOf("privateLinkServiceNetworkPolicies", "Enabled Disabled"),
        OneOf("sharingScope", "Tenant DelegatedServices"),
        Required("serviceEndpoints.*.service"),
        Required("delegations.*.name"),
        Reference("networkSecurityGroup.id"),
        Reference("routeTable.id"),
        Reference("natGateway.id"),
    ],
    accept: accept_subnet,
    may_delete: check_unused,
    ..NETWORKING
};

pub(super) fn new_etag(write: &mut Write) {
    write.body.set("etag", format!("W/\"{}\"", generate::guid()));
}

fn subnets<'a>(store: &'a Store, network_id: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    store.list(&format!("{network_id}/subnets"))
}

fn accept_network(write: &mut Write) -> Result<(), Refusal> {
    if let Some(space) = write.body.at_mut("properties.addressSpace") {
        allocate_from_pools(space, "10.128.0.0/16");
    }
    let space = prefixes(&write.properties().copy("addressSpace"))?;
    check_disjoint(&space, "VnetAddressSpacesOverlap")?;
    new_etag(write);
    write.fill(json!({
        "resourceGuid": generate::guid(),
        "enableDdosProtection": false, "privateEndpointVNetPolicies": "Disabled",
    }));
    if let Some(listed) = write.unset("virtualNetworkPeerings") {
        put_listed(write, &PEERING, &listed)?;
    }

    // A write without `subnets` leaves them alone; one with a list deletes those that it lacks.
    let store = write.store;
    let Some(listed) = write.unset("subnets") else {
        return subnets(store, &write.id)
            .try_for_each(|subnet| check_inside(write.settings.check_references, subnet, &space));
    };
    put_listed(write, &SUBNET, &listed)?;
    check_apart(write.effects.stored.iter())
}

fn accept_subnet(write: &mut Write) -> Result<(), Refusal> {
    if let Some(properties) = write.body.at_mut("properties") {
        allocate_from_pools(properties, "10.128.0.0/24");
    }
    let space = prefixes(&write.parent.copy("properties.addressSpace"))?;
    check_inside(write.settings.check_references, &write.body, &space)?;
    // An inline subnet is compared with the others of its network's write, not with the stored ones.
    if !is_inline(write) {
        let others = subnets(write.store, write.parent.text("id")).filter(|other| !other.is("name", &write.name));
        check_apart(others.chain([&write.body]))?;
    }
    if !write.is_new() && prefixes(&write.earlier.copy("properties")).ok() != prefixes(write.properties()).ok() {
        let unused = check_unused(write.store, &write.earlier).is_ok();
        ensure(unused, 400, "InUseSubnetCannotBeUpdated", format!("Subnet {} is in use.", write.name))?;
    }

    new_etag(write);
    write.fill(json!({
        "provisioningState": "Succeeded", "delegations": [],
        "privateEndpointNetworkPolicies": "Disabled", "privateLinkServiceNetworkPolicies": "Enabled",
    }));
    for endpoint in write.body.items_mut("properties.serviceEndpoints") {
        endpoint.fill(json!({"provisioningState": "Succeeded", "locations": ["*"]}));
    }
    for delegation in write.body.items_mut("properties.delegations") {
        delegation.fill(json!({
            "id": format!("{}/delegations/{}", write.id, delegation.text("name")),
            "type": "Microsoft.Network/virtualNetworks/subnets/delegations",
            "properties": {
                "provisioningState": "Succeeded",
                "actions": ["Microsoft.Network/virtualNetworks/subnets/join/action"],
            },
        }));
    }
    Ok(())
}

/// Address pools are not simulated: whatever asks one for addresses gets the same prefix.
fn allocate_from_pools(holder: &mut Value, prefix: &str) {
    for allocation in holder.items_mut("ipamPoolPrefixAllocations") {
        allocation.set("allocatedAddressPrefixes", json!([prefix]));
    }
    if holder.has("ipamPoolPrefixAllocations.0") {
        holder.merge(json!({"addressPrefix": null, "addressPrefixes": [prefix]}));
    }
}

/// The prefixes of an address space, or of a subnet's properties.
fn prefixes(holder: &Value) -> Result<Vec<IpNet>, Refusal> {
    let given = holder.at("addressPrefix").filter(|one| *one != "").into_iter().chain(holder.items("addressPrefixes"));
    let parse = |text: &Value| {
        let prefix = text.text("").parse::<IpNet>().ok().filter(|prefix| *prefix == prefix.trunc());
        prefix
            .ok_or_else(|| Refusal::new(400, "InvalidCIDRNotation", format!("The address prefix {text} is not valid.")))
    };
    let prefixes = given.map(parse).collect::<Result<Vec<_>, _>>()?;
    ensure(!prefixes.is_empty(), 400, "NoAddressPrefixOrPoolProvided", "An address prefix is required.")?;
    Ok(prefixes)
}

/// A subnet's addresses refer to its network's, so this is waived together with other references.
fn check_inside(check_references: bool, subnet: &Value, space: &[IpNet]) -> Result<(), Refusal> {
    let own = prefixes(&subnet.copy("properties"))?;
    let inside = own.iter().all(|prefix| space.iter().any(|range| range.contains(prefix)));
    let pooled = subnet.has("properties.ipamPoolPrefixAllocations.0");
    let message = format!("Subnet '{}' is outside the address space of its network.", subnet.text("name"));
    ensure(inside || pooled || !check_references, 400, "NetcfgSubnetRangeOutsideVnet", message)
}

fn check_apart<'a>(subnets: impl Iterator<Item = &'a Value>) -> Result<(), Refusal> {
    let unpooled = subnets.filter(|subnet| !subnet.has("properties.ipamPoolPrefixAllocations.0"));
    let all: Vec<_> = unpooled.flat_map(|subnet| prefixes(&subnet.copy("properties")).unwrap_or_default()).collect();
    check_disjoint(&all, "NetcfgSubnetRangesOverlap")
}

fn check_disjoint(prefixes: &[IpNet], code: &str) -> Result<(), Refusal> {
    for (position, one) in prefixes.iter().enumerate() {
        for other in prefixes.iter().take(position) {
            ensure(!one.contains(other) && !other.contains(one), 400, code, format!("{one} overlaps {other}."))?;
        }
    }
    Ok(())
}

fn check_unused(store: &Store, subnet: &Value) -> Result<(), Refusal> {
    let id = subnet.text("id");
    let uses = |pool: &&Value| pool.is("properties.vnetSubnetID", id) || pool.is("properties.podSubnetID", id);
    let endpoints = referring(store, &ENDPOINT, "properties.subnet.id", id);
    AGENT_POOL.all(store).filter(uses).chain(endpoints).next().map_or(Ok(()), |user| {
        let message = format!("Subnet {} is in use by {} and cannot be deleted.", subnet.text("name"), user.text("id"));
        Err(Refusal::new(400, "InUseSubnetCannotBeDeleted", message))
    })
}
