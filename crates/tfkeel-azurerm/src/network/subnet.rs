//! `azurerm_subnet`, and what it shares with a network's own `subnet` blocks.

use tfkeel_sdk::prelude::*;

use super::{VERSION, address_pool, looked_up};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, ids},
};

pub(super) static ARM: Arm = Arm::new(&ids::SUBNET, VERSION).queued_by_parent();

const ENDPOINT_POLICIES: &str = "private_endpoint_network_policies";
const LINK_POLICIES: &str = "private_link_service_network_policies_enabled";

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        fields::name(),
        fields::resource_group_name(),
        network_name(),
        address_prefixes().optional_computed().follows(&["ip_address_pool"]),
        address_pool::field("properties.ipamPoolPrefixAllocations", 1),
        string("sharing_scope")
            .one_of(&["Tenant"])
            .only_when("default_outbound_access_enabled", &["false"])
            .at("properties.sharingScope")
            .doc("`Tenant` shares it with the other subscriptions of the tenant."),
    ]);
    let fields = fields
        .and(settings())
        .and(earlier_names())
        .adjust(ENDPOINT_POLICIES, |field| field.formerly_default("Enabled"))
        .exactly_one_of(&["address_prefixes", "ip_address_pool"])
        .at_most_one_of(&[
            "enforce_private_link_endpoint_network_policies",
            "private_endpoint_network_policies_enabled",
        ]);
    arm::resource("A range of addresses within a virtual network.", fields, Subnet).identity(ARM.kind.identity())
}

pub(super) fn data_source() -> DataSource<Client> {
    let properties = [
        string("address_prefix").doc("The range of addresses, if it was made with a single one."),
        fields::reference("network_security_group_id", &ids::NETWORK_SECURITY_GROUP)
            .at("networkSecurityGroup")
            .doc("Its network security group."),
        fields::reference("route_table_id", &ids::ROUTE_TABLE).at("routeTable").doc("Its route table."),
        string_list("service_endpoints")
            .sent_as(codec::each(codec::wrapped("service")))
            .doc("The services that it reaches over Azure's own network."),
    ];
    let fields = Block::new([fields::name(), fields::resource_group_name(), network_name(), address_prefixes()])
        .and(settings())
        .without(&["delegation", "service_endpoint_policy_ids", "service_endpoints"])
        .and(under("properties", properties))
        .and(earlier_names());
    arm::data_source("An existing subnet.", looked_up(fields, "azurerm_subnet"), ARM)
}

pub(super) fn network_name() -> Field {
    fields::id_part("virtual_network_name")
        .refers_to("azurerm_virtual_network", "name")
        .doc("The network that it is part of.")
}

/// Azure has one field for a single range, and another for several.
pub(super) fn address_prefixes() -> Field {
    string_list("address_prefixes")
        .at_least(1)
        .format(&format::CIDR)
        .written_by(|writing, subnet| {
            subnet.take_at("properties.addressPrefix");
            subnet.take_at("properties.addressPrefixes");
            match writing.value.items("") {
                [] => {}
                [only] => subnet.put("properties.addressPrefix", only.clone()),
                several => subnet.put("properties.addressPrefixes", several),
            }
            Ok(())
        })
        .read_by(|subnet, _| match subnet.items("properties.addressPrefixes") {
            [] => subnet.text("properties.addressPrefix").map(|only| json!([only])),
            several => Some(several.into()),
        })
        .always_returned()
        .doc("The ranges of addresses.")
}

pub(super) fn settings() -> impl Iterator<Item = Field> {
    let fields = [
        boolean("default_outbound_access_enabled")
            .default(true)
            .at("defaultOutboundAccess")
            .doc("Whether its machines reach the internet without a gateway or public address."),
        string(ENDPOINT_POLICIES)
            .default("Disabled")
            .one_of(&["Disabled", "Enabled", "NetworkSecurityGroupEnabled", "RouteTableEnabled"])
            .doc("Whether security groups and route tables apply to its private endpoints."),
        fields::enabled(LINK_POLICIES)
            .default(true)
            .at("privateLinkServiceNetworkPolicies")
            .doc("Whether network policies apply to its private link services."),
        string_set("service_endpoints")
            .format(&format::ANY_CASE)
            .sent_as(codec::each(codec::wrapped("service")))
            .always_sent()
            .example(json!(["Microsoft.Storage"]))
            .example(json!(["Microsoft.KeyVault"]))
            .doc("The services that it reaches over Azure's own network."),
        fields::references("service_endpoint_policy_ids", &ids::SERVICE_ENDPOINT_POLICY)
            .at("serviceEndpointPolicies")
            .always_sent()
            .doc("The policies that limit those endpoints."),
        blocks("delegation", delegation())
            .at("delegations")
            .key(&["name"])
            .always_sent()
            .doc("The services that may put their own resources into it."),
    ];
    under("properties", fields)
}

fn delegation() -> Block {
    let service = Block::new([
        string("name")
            .required()
            .format(&format::ANY_CASE)
            .matches(
                "^[A-Za-z0-9]+(\\.[A-Za-z0-9]+)+/[A-Za-z0-9./]+$",
                "a resource type, such as Microsoft.Web/serverFarms",
            )
            .example("Microsoft.Web/serverFarms")
            .example("Microsoft.App/environments")
            .at("serviceName")
            .doc("The service's resource type."),
        string_set("actions")
            .optional_computed()
            .follows(&["name"])
            .exempt(Law::Specification, "It calls them read-only, but upstream sends them.")
            .one_of(&[
                "Microsoft.Network/networkinterfaces/*",
                "Microsoft.Network/publicIPAddresses/join/action",
                "Microsoft.Network/publicIPAddresses/read",
                "Microsoft.Network/virtualNetworks/read",
                "Microsoft.Network/virtualNetworks/subnets/action",
                "Microsoft.Network/virtualNetworks/subnets/join/action",
                "Microsoft.Network/virtualNetworks/subnets/prepareNetworkPolicies/action",
                "Microsoft.Network/virtualNetworks/subnets/unprepareNetworkPolicies/action",
            ])
            .doc("What the service may do. Azure fills in what it needs."),
    ]);
    Block::new([
        string("name").required().doc("The delegation's name."),
        block("service_delegation", service).required().at("properties").doc("The service."),
    ])
}

/// Enforcing, in 3.x, meant turning the policies off.
fn earlier_names() -> [Field; 3] {
    fn word(is_on: bool) -> Value {
        if is_on { "Enabled" } else { "Disabled" }.into()
    }
    let endpoints = "properties.privateEndpointNetworkPolicies";
    let enforcing = |name| boolean(name).sent_as(codec::flag("Disabled", "Enabled"));
    [
        fields::enabled("private_endpoint_network_policies_enabled")
            .at(endpoints)
            .stands_for(ENDPOINT_POLICIES, |on| word(on.flag("")))
            .doc("Whether network policies apply to its private endpoints."),
        enforcing("enforce_private_link_endpoint_network_policies")
            .at(endpoints)
            .stands_for(ENDPOINT_POLICIES, |off| word(!off.flag("")))
            .doc("Whether its private endpoints are exempt from network policies."),
        enforcing("enforce_private_link_service_network_policies")
            .at("properties.privateLinkServiceNetworkPolicies")
            .stands_for(LINK_POLICIES, |off| (!off.flag("")).into())
            .doc("Whether its private link services are exempt from network policies."),
    ]
}

/// Removes the read-only lists of what uses a subnet, which can outgrow the largest request that Azure takes.
pub(super) fn drop_users(subnet: &mut Json) {
    subnet.take_at("properties.ipConfigurations");
    subnet.take_at("properties.privateEndpoints");
}

struct Subnet;

#[async_trait]
impl Steps for Subnet {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        let mut subnet = ARM.fetch(client, id).await?;
        subnet.iter_mut().for_each(drop_users);
        Ok(subnet)
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        address_pool::refuse_shrinking(planning)
    }
}
