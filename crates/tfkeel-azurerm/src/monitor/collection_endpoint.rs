//! `azurerm_monitor_data_collection_endpoint`.

use tfkeel_sdk::prelude::*;

use super::{COLLECTION_VERSION, description};
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static ARM: Arm = Arm::new(&ids::DATA_COLLECTION_ENDPOINT, COLLECTION_VERSION);

pub(super) fn resource() -> Resource<Client> {
    let url = |name, at: &'static str| string(name).computed().at(at);
    let properties = [
        description(),
        fields::enabled("public_network_access_enabled")
            .default(true)
            .at("networkAcls.publicNetworkAccess")
            .doc("Whether it can be reached other than by a private link."),
        string("immutable_id").computed().doc("An ID that no other endpoint ever has."),
        url("configuration_access_endpoint", "configurationAccess.endpoint").doc("Where agents fetch their rules."),
        url("logs_ingestion_endpoint", "logsIngestion.endpoint").doc("Where logs are sent."),
        url("metrics_ingestion_endpoint", "metricsIngestion.endpoint").doc("Where metrics are sent."),
    ];
    let fields = fields::located(fields::name())
        .and([string("kind").one_of(&["Linux", "Windows"]).doc("The system of the machines that use it.")])
        .and(under("properties", properties));
    arm::resource("The hosts through which agents fetch their rules and send logs and metrics.", fields, ARM)
}
