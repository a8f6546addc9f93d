//! `azurerm_nat_gateway`.

use tfkeel_sdk::prelude::*;

use super::{VERSION, network_named};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, ids},
};

pub(super) static ARM: Arm = Arm::new(&ids::NAT_GATEWAY, VERSION);

pub(super) fn resource() -> Resource<Client> {
    let fields = fields::located(network_named(fields::name())).and([
        string("sku_name")
            .default("Standard")
            .replaces()
            .one_of(&["Standard", "StandardV2"])
            .at("sku.name")
            .doc("The SKU. `StandardV2` spans all zones."),
        fields::zones().only_when("sku_name", &["Standard"]),
        integer("idle_timeout_in_minutes")
            .default(4)
            .between(4, 120)
            .at("properties.idleTimeoutInMinutes")
            .doc("How long an idle TCP connection is kept."),
        string("resource_guid").computed().at("properties.resourceGuid").doc("Azure's unique ID for it."),
    ]);
    arm::resource("A gateway through which subnets reach the internet.", fields, NatGateway)
        .timeouts(Timeouts::minutes(60, 5, 60, 60))
        .identity(ARM.kind.identity())
}

struct NatGateway;

#[async_trait]
impl Steps for NatGateway {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// Azure lists the zones that a `StandardV2` gateway spans, though they cannot be configured.
    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let spans_all = [planning.prior, &planning.planned].iter().all(|it| it.text("sku_name") == Some("StandardV2"));
        if spans_all && planning.config.at("zones").is_empty() {
            planning.planned.set("zones", planning.prior.at("zones").clone());
            planning.requires_replace.retain(|path| path.to_string() != "zones");
        }
        Ok(())
    }
}
