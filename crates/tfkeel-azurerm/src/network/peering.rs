//! `azurerm_virtual_network_peering`.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{VERSION, subnet};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::PEERING, VERSION).queued_by_parent();

const REMOTE: &str = "remote_virtual_network_id";
const COMPLETE: &str = "peer_complete_virtual_networks_enabled";

pub(super) fn resource() -> Resource<Client> {
    let subnets = |name| string_list(name).not_empty().unordered().tried_with(COMPLETE, false);
    let properties = [
        fields::reference(REMOTE, &ids::VIRTUAL_NETWORK)
            .required()
            .replaces()
            .at("remoteVirtualNetwork")
            .doc("The other network. Traffic flows once that has a peering with this one too."),
        boolean("allow_virtual_network_access").default(true).doc("Whether this network may reach the other."),
        boolean("allow_forwarded_traffic")
            .default(false)
            .doc("Whether it takes traffic that the other network only passes on."),
        boolean("allow_gateway_transit").default(false).doc("Whether the other network may use this one's gateways."),
        boolean("use_remote_gateways").default(false).doc("Whether this network uses the other's gateways."),
        boolean(COMPLETE)
            .default(true)
            .replaces()
            .at("peerCompleteVnets")
            .doc("Whether the whole networks are peered, and not only the named subnets."),
        subnets("local_subnet_names").doc("The subnets of this network that are peered."),
        subnets("remote_subnet_names").doc("The subnets of the other network that are peered."),
        boolean("only_ipv6_peering_enabled")
            .replaces()
            .omitted_at_default()
            .at("enableOnlyIPv6Peering")
            .doc("Whether only the subnets' IPv6 ranges are peered."),
    ];
    let triggers = string_map("triggers")
        .unmapped()
        .exempt(Law::NothingIgnored, "Azure has no place for it: a change only makes an update happen.")
        .doc("Any values. When one changes, the peering learns the other network's ranges anew.");
    let fields = Block::new([fields::name(), fields::resource_group_name(), subnet::network_name(), triggers])
        .and(under("properties", properties));
    arm::resource("One direction of a connection between two virtual networks.", fields, Peering)
        .identity(ARM.kind.identity())
}

struct Peering;

#[async_trait]
impl Steps for Peering {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// A write also changes the peering that leads back.
    fn locks(&self, call: &Call, id: &str) -> Vec<String> {
        ARM.locks(id).into_iter().chain(call.text(REMOTE).map(id::canonical)).collect()
    }

    async fn update(&self, client: &Client, _call: &mut Call, id: &str, _live: Json, wanted: Json) -> Result<()> {
        let mut request = client.request(Method::PUT, id, VERSION)?.json(&wanted);
        request.url.query_pairs_mut().append_pair("syncRemoteAddressSpace", "true");
        client.start(request).await?.finish().await.map(drop)
    }
}
