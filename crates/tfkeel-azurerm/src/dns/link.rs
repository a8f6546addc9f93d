//! `azurerm_private_dns_zone_virtual_network_link`.

use tfkeel_sdk::prelude::*;

use super::PRIVATE_VERSION;
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static ARM: Arm = Arm::new(&ids::PRIVATE_DNS_LINK, PRIVATE_VERSION);

pub(super) fn resource() -> Resource<Client> {
    let zone = fields::id_part("private_dns_zone_name").refers_to("azurerm_private_dns_zone", "name").doc("The zone.");
    let properties = [
        fields::reference("virtual_network_id", &ids::VIRTUAL_NETWORK)
            .required()
            .replaces()
            .at("virtualNetwork")
            .doc("The network."),
        boolean("registration_enabled").default(false).doc("Whether the network's machines get records in the zone."),
        string("resolution_policy")
            .optional_computed()
            .one_of(&["Default", "NxDomainRedirect"])
            .doc("For a private link zone: `NxDomainRedirect` asks public DNS for the names that the zone lacks."),
    ];
    let fields = Block::new([fields::name(), fields::resource_group_name(), zone, fields::tags()])
        .and(under("properties", properties))
        .constant("location", "global");
    arm::resource("Lets a virtual network resolve the names of a private DNS zone.", fields, ARM)
        .identity(ARM.kind.identity())
}
