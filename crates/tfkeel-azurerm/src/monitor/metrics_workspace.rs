//! `azurerm_monitor_workspace`.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static ARM: Arm = Arm::new(&ids::MONITOR_WORKSPACE, "2023-04-03");

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        fields::enabled("public_network_access_enabled")
            .default(true)
            .at("publicNetworkAccess")
            .doc("Whether it can be queried other than by a private endpoint."),
        string("query_endpoint").computed().at("metrics.prometheusQueryEndpoint").doc("The URL for PromQL queries."),
        string("default_data_collection_endpoint_id")
            .computed()
            .at("defaultIngestionSettings.dataCollectionEndpointResourceId")
            .doc("The data collection endpoint that Azure makes for it."),
        string("default_data_collection_rule_id")
            .computed()
            .at("defaultIngestionSettings.dataCollectionRuleResourceId")
            .doc("The data collection rule that Azure makes for it."),
    ];
    let fields = fields::located(fields::name()).and(under("properties", properties));
    arm::resource("An Azure Monitor workspace, which holds Prometheus metrics.", fields, ARM)
        .replacing_loses("all its metrics")
}
