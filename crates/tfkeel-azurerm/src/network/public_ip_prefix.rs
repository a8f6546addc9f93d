//! `azurerm_public_ip_prefix`.

use tfkeel_sdk::prelude::*;

use super::VERSION;
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

// Only its tags can change.
static ARM: Arm = Arm::new(&ids::PUBLIC_IP_PREFIX, VERSION).patched();

pub(super) fn resource() -> Resource<Client> {
    let fixed = [
        string("sku").default("Standard").one_of(&["Standard", "StandardV2"]).at("sku.name").doc("The SKU."),
        string("sku_tier")
            .default("Regional")
            .one_of(&["Regional", "Global"])
            .only_when("sku", &["Standard"])
            .at("sku.tier")
            .doc("`Global` is for load balancers across regions."),
        string("ip_version")
            .default("IPv4")
            .one_of(&["IPv4", "IPv6"])
            .at("properties.publicIPAddressVersion")
            .doc("The IP version."),
        integer("prefix_length")
            .default(28)
            .between(0, 127)
            .example(29)
            .example(30)
            .at("properties.prefixLength")
            .doc("The number of bits that its addresses have in common."),
        fields::reference("custom_ip_prefix_id", &ids::CUSTOM_IP_PREFIX)
            .at("properties.customIPPrefix")
            .doc("The range of your own that it is taken from."),
        fields::zones(),
    ];
    let fields = fields::located(fields::name())
        .and(fixed.map(Field::replaces))
        .and([string("ip_prefix").computed().at("properties.ipPrefix").doc("The range that Azure has given it.")]);
    arm::resource("A range of public IP addresses.", fields, ARM).identity(ARM.kind.identity())
}
