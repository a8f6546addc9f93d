//! `azurerm_network_security_group`, and its rules both as blocks and as `azurerm_network_security_rule`.

use tfkeel_sdk::prelude::*;

use super::{VERSION, looked_up};
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static GROUP: Arm = Arm::new(&ids::NETWORK_SECURITY_GROUP, VERSION);
static RULE: Arm = Arm::new(&ids::SECURITY_RULE, VERSION).queued_by_parent();

const RULES: &str = "properties.securityRules";
const SOURCE_GROUPS: &str = "source_application_security_group_ids";
const DESTINATION_GROUPS: &str = "destination_application_security_group_ids";

pub(super) fn group() -> Resource<Client> {
    let rules = block_set("security_rule", named_rule())
        .as_attribute()
        .optional_computed()
        .key(&["name"])
        .at(RULES)
        .doc("All its rules, for a group that has no `azurerm_network_security_rule`. `[]` removes them all.");
    let fields = fields::located(fields::name()).and([rules]);
    arm::resource("Rules that filter the traffic of subnets and network interfaces.", fields, GROUP)
        .identity(GROUP.kind.identity())
}

pub(super) fn data_source() -> DataSource<Client> {
    let rules = blocks("security_rule", named_rule()).at(RULES).doc("Its rules.");
    let fields = looked_up(fields::located(fields::name()).and([rules]), "azurerm_network_security_group");
    arm::data_source("An existing network security group.", fields, GROUP)
}

pub(super) fn rule() -> Resource<Client> {
    let names = [
        fields::name().matches(r"^[^\\?%]*$", "free of backslashes, question marks and percent signs"),
        fields::resource_group_name(),
        fields::id_part("network_security_group_name")
            .refers_to("azurerm_network_security_group", "name")
            .doc("The security group that it is part of."),
    ];
    let fields = settings(Block::new(names))
        .adjust(SOURCE_GROUPS, |groups| groups.at_most(10))
        .adjust(DESTINATION_GROUPS, |groups| groups.at_most(10));
    arm::resource("One rule of a network security group.", fields, RULE).identity(RULE.kind.identity())
}

fn named_rule() -> Block {
    settings(Block::new([string("name").required().format(&fields::NAME).doc("The rule's name.")]))
}

fn settings(names: Block) -> Block {
    let port = |name| string(name).needed().example("443").example("8000-8080");
    let ports = |name| string_set(name).example(json!(["80", "443"])).example(json!(["22"]));
    let address = |name| string(name).example("10.0.0.0/24").example("VirtualNetwork");
    let addresses = |name| string_set(name).example(json!(["10.0.1.0/24", "10.0.2.4"])).example(json!(["10.0.3.0/24"]));
    let groups = |name| fields::references(name, &ids::APPLICATION_SECURITY_GROUP);
    let properties = [
        integer("priority").required().between(100, 4096).doc("Of the rules that match, the lowest number decides."),
        string("direction").required().one_of(&["Inbound", "Outbound"]).doc("Which way the traffic goes."),
        string("access").required().one_of(&["Allow", "Deny"]).doc("What happens to the traffic."),
        string("protocol").required().one_of(&["Tcp", "Udp", "Icmp", "Esp", "Ah", "*"]).doc("The protocol."),
        string("description").length(0, 140).doc("What the rule is for."),
        port("source_port_range").doc("The port or range of ports that the traffic comes from, or `*`."),
        ports("source_port_ranges").doc("Several source ports or ranges."),
        address("source_address_prefix").doc("The address, range or service tag that the traffic comes from, or `*`."),
        addresses("source_address_prefixes").doc("Several source addresses or ranges."),
        groups(SOURCE_GROUPS)
            .at("sourceApplicationSecurityGroups")
            .doc("The application security groups that the traffic comes from."),
        port("destination_port_range").doc("The port or range of ports that the traffic goes to, or `*`."),
        ports("destination_port_ranges").doc("Several destination ports or ranges."),
        address("destination_address_prefix")
            .doc("The address, range or service tag that the traffic goes to, or `*`."),
        addresses("destination_address_prefixes").doc("Several destination addresses or ranges."),
        groups(DESTINATION_GROUPS)
            .at("destinationApplicationSecurityGroups")
            .doc("The application security groups that the traffic goes to."),
    ];
    names
        .and(under("properties", properties))
        .at_most_one_of(&["source_port_range", "source_port_ranges"])
        .at_most_one_of(&["destination_port_range", "destination_port_ranges"])
        .exactly_one_of(&["source_address_prefix", "source_address_prefixes", SOURCE_GROUPS])
        .exactly_one_of(&["destination_address_prefix", "destination_address_prefixes", DESTINATION_GROUPS])
}
