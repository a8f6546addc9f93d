//! NAT gateways.

use serde_json::{Value, json};

use super::network_parts::{check_no_subnet, referring, show_subnets};
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::Kind;
use crate::arm::rule::Rule::{Fixed, OneOf, Range, ReadOnly, Reference};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[GATEWAY];

const IN_SUBNET: &str = "properties.natGateway.id";
/// The list of addresses for each IP version.
const LISTS: [(&str, &str); 2] = [("IPv4", "publicIpAddresses"), ("IPv6", "publicIpAddressesV6")];

const GATEWAY: Kind = Kind {
    name: "Microsoft.Network/natGateways",
    rules: &[
        OneOf("/sku.name", "Standard StandardV2"),
        Range("idleTimeoutInMinutes", 4, 120),
        Reference("publicIpAddresses.*.id"),
        Reference("publicIpAddressesV6.*.id"),
        Reference("publicIpPrefixes.*.id"),
        Reference("publicIpPrefixesV6.*.id"),
        Fixed("/sku.name"),
        Fixed("/zones"),
        ReadOnly("resourceGuid"),
        ReadOnly("subnets"),
    ],
    accept,
    present: |store, gateway| show_subnets(store, gateway, IN_SUBNET),
    may_delete: |store, gateway| check_no_subnet(store, gateway, IN_SUBNET, "InUseNatGatewayCannotBeDeleted"),
    ..NETWORKING
};

/// The gateway that uses a public IP address.
pub(super) fn gateway_of<'a>(store: &'a Store, address: &str) -> Option<&'a Value> {
    LISTS.iter().flat_map(|(_, list)| referring(store, &GATEWAY, &format!("properties.{list}.*.id"), address)).next()
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    new_etag(write);
    write.fill(json!({"resourceGuid": generate::guid(), "idleTimeoutInMinutes": 4}));
    if write.body.is("sku.name", "StandardV2") {
        write.body.set_default("zones", json!(["1", "2", "3"]));
    }
    for (version, list) in LISTS {
        for id in write.properties().items(list).iter().map(|address| address.text("id")) {
            let fits = write.store.get(id).is_none_or(|it| it.is("properties.publicIPAddressVersion", version));
            ensure(fits, 400, "NatGatewayIpVersionMismatch", format!("{list} takes only {version} addresses."))?;
            let free = gateway_of(write.store, id).is_none_or(|user| user.is("id", &write.id));
            ensure(free, 400, "PublicIPAddressInUse", format!("Another NAT gateway uses {id}."))?;
        }
        if write.properties().items(list).is_empty() {
            write.unset(list);
        }
    }
    Ok(())
}
