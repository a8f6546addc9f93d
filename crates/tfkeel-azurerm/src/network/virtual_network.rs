//! `azurerm_virtual_network`.

use tfkeel_sdk::prelude::*;

use super::{VERSION, address_pool, looked_up, subnet};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::VIRTUAL_NETWORK, VERSION);

static BGP_COMMUNITY: Format = Format::new(
    "two numbers from 1 to 65534 with a colon between them, such as 12076:20000",
    |text| {
        let is_valid = |part: &str| part.parse().is_ok_and(|number| (1..u16::MAX).contains(&number));
        text.split_once(':').is_some_and(|(system, value)| is_valid(system) && is_valid(value))
    },
    &["12076:20000", "12076:20001"],
);

pub(super) fn resource() -> Resource<Client> {
    let encryption = Block::new([string("enforcement")
        .required()
        .one_of(&["AllowUnencrypted", "DropUnencrypted"])
        .doc("What happens to the traffic of machines that cannot encrypt.")]);
    let properties = [
        string_set("address_space")
            .optional_computed()
            .follows(&["ip_address_pool"])
            .at_least(1)
            .format(&format::CIDR)
            .at("addressSpace.addressPrefixes")
            .always_returned()
            .doc("The ranges of addresses."),
        address_pool::field("addressSpace.ipamPoolPrefixAllocations", 2),
        string("bgp_community")
            .format(&BGP_COMMUNITY)
            .at("bgpCommunities")
            .sent_as(codec::wrapped("virtualNetworkCommunity"))
            .doc("The BGP community of its routes over ExpressRoute."),
        string_list("dns_servers")
            .optional_computed()
            .format(&format::IP_ADDRESS)
            .at("dhcpOptions.dnsServers")
            .doc("Its DNS servers. `[]` brings back Azure's."),
        block("encryption", encryption.marked_by("enabled", true))
            .zero_differs()
            .doc("Encrypts the traffic between its machines."),
        integer("flow_timeout_in_minutes").between(4, 30).doc("How long an idle connection is tracked."),
        string("private_endpoint_vnet_policies")
            .default("Disabled")
            .one_of(&["Disabled", "Basic"])
            .at("privateEndpointVNetPolicies")
            .doc("`Basic` raises the limit on private endpoints."),
        block_set("subnet", inline_subnet())
            .as_attribute()
            .optional_computed()
            .key(&["name"])
            .at("subnets")
            .doc("Its subnets, for a network that has no `azurerm_subnet`. `[]` removes them all."),
        string("guid").computed().at("resourceGuid").doc("Azure's unique ID for it."),
    ];
    let fields = fields::located(fields::name())
        .and([fields::edge_zone(), ddos_protection_plan()])
        .and(under("properties", properties))
        .constant("properties.dhcpOptions.dnsServers", json!([]))
        .exactly_one_of(&["address_space", "ip_address_pool"]);
    arm::resource("A virtual network.", fields, Network).identity(ARM.kind.identity())
}

pub(super) fn data_source() -> DataSource<Client> {
    const PEERINGS: &str = "properties.virtualNetworkPeerings";
    let properties = [
        string_list("address_space").at("addressSpace.addressPrefixes").doc("The ranges of addresses."),
        string_list("dns_servers").at("dhcpOptions.dnsServers").doc("Its DNS servers, unless it uses Azure's."),
        string("guid").at("resourceGuid").doc("Azure's unique ID for it."),
        string_list("subnets").sent_as(codec::each(codec::wrapped("name"))).doc("The names of its subnets."),
        string_map("vnet_peerings")
            .read_by(|network, _| {
                let peerings = network.items(PEERINGS).iter();
                Some(
                    peerings
                        .filter_map(|it| it.text("name").zip(it.text("properties.remoteVirtualNetwork.id")))
                        .collect(),
                )
            })
            .doc("The ID of each network that it is peered with, by the peering's name."),
        string_list("vnet_peerings_addresses")
            .read_by(|network, _| {
                let ranges = "properties.remoteVirtualNetworkAddressSpace.addressPrefixes";
                Some(network.items(PEERINGS).iter().flat_map(|peering| peering.items(ranges)).cloned().collect())
            })
            .doc("The ranges of those networks."),
    ];
    let fields = fields::located(fields::name()).and(under("properties", properties));
    arm::data_source("An existing virtual network.", looked_up(fields, "azurerm_virtual_network"), ARM)
}

fn ddos_protection_plan() -> Field {
    let fields = [
        fields::reference("id", &ids::DDOS_PROTECTION_PLAN).required().at("ddosProtectionPlan").doc("The plan."),
        boolean("enable").required().at("enableDdosProtection").doc("Whether the plan protects the network."),
    ];
    block("ddos_protection_plan", Block::new(under("properties", fields))).inline().doc("Its DDoS protection.")
}

fn inline_subnet() -> Block {
    let fields = Block::new([
        string("name").required().format(&fields::NAME).doc("The subnet's name."),
        string("id").computed().format(ids::SUBNET.format()).doc("The subnet's ID."),
        subnet::address_prefixes().required(),
        fields::reference("route_table_id", &ids::ROUTE_TABLE).at("properties.routeTable").doc("Its route table."),
        fields::reference("security_group", &ids::NETWORK_SECURITY_GROUP)
            .at("properties.networkSecurityGroup")
            .doc("The ID of its network security group."),
    ]);
    fields
        .and(subnet::settings())
        .adjust("delegation", |field| field.as_attribute().at_most(1))
        .adjust("delegation.service_delegation", Field::as_attribute)
}

struct Network;

#[async_trait]
impl Steps for Network {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// A write also changes the security groups and route tables of its subnets.
    fn locks(&self, call: &Call, id: &str) -> Vec<String> {
        let subnets = [call.values(), call.prior()].into_iter().flat_map(|state| state.at("subnet").items());
        let attached = subnets.flat_map(|subnet| [subnet.text("security_group"), subnet.text("route_table_id")]);
        attached.flatten().chain([id]).map(id::canonical).collect()
    }

    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        let mut network = ARM.fetch(client, id).await?;
        let subnets = network.as_mut().and_then(|network| network.at_mut("properties.subnets")?.as_array_mut());
        subnets.into_iter().flatten().for_each(subnet::drop_users);
        Ok(network)
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        address_pool::refuse_shrinking(planning)
    }
}
