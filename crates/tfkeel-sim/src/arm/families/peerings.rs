//! Peerings of virtual networks.

use serde_json::{Value, json};

use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{Fixed, ReadOnly, Reference, Required};
use crate::arm::target::parent_of;
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[PEERING];

const REMOTE: &str = "properties.remoteVirtualNetwork.id";

pub(super) const PEERING: Kind = Kind {
    name: "Microsoft.Network/virtualNetworks/virtualNetworkPeerings",
    placement: Placement::Child,
    rules: &[
        Required("remoteVirtualNetwork"),
        Reference("remoteVirtualNetwork.id"),
        Fixed("remoteVirtualNetwork.id"),
        Fixed("peerCompleteVnets"),
        Fixed("enableOnlyIPv6Peering"),
        ReadOnly("peeringState"),
        ReadOnly("remoteAddressSpace"),
        ReadOnly("remoteVirtualNetworkAddressSpace"),
        ReadOnly("resourceGuid"),
    ],
    accept,
    present,
    ..NETWORKING
};

fn accept(write: &mut Write) -> Result<(), Refusal> {
    let remote = write.body.text(REMOTE);
    ensure(!write.parent.is("id", remote), 400, "VnetCannotPeerWithItself", "The remote network must be another.")?;
    let ranges = write.store.get(remote).map(|network| network.items("properties.addressSpace.addressPrefixes"));
    let space = json!({"addressPrefixes": ranges.unwrap_or_default()});
    new_etag(write);
    write.fill(json!({
        "provisioningState": "Succeeded", "resourceGuid": generate::guid(), "peerCompleteVnets": true,
        "allowVirtualNetworkAccess": true, "allowForwardedTraffic": false, "allowGatewayTransit": false,
        "useRemoteGateways": false, "doNotVerifyRemoteGateways": false,
        "remoteAddressSpace": space, "remoteVirtualNetworkAddressSpace": space,
    }));
    Ok(())
}

fn present(store: &Store, peering: &mut Value) {
    let mut others = store.list(&PEERING.collection(peering.text(REMOTE)));
    let is_mutual = others.any(|other| other.is(REMOTE, parent_of(peering.text("id"))));
    peering.set("properties.peeringState", if is_mutual { "Connected" } else { "Initiated" });
    if let Some(remote) = store.get(peering.text(REMOTE)) {
        let ranges = remote.copy("properties.addressSpace.addressPrefixes");
        peering.set("properties.remoteVirtualNetworkAddressSpace.addressPrefixes", ranges);
    }
}
