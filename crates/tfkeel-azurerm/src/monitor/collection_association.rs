//! `azurerm_monitor_data_collection_rule_association`.

use tfkeel_sdk::prelude::*;

use super::{COLLECTION_VERSION, description, target_resource_id};
use crate::{
    Client,
    arm::{self, Arm, fields, ids},
};

static ARM: Arm = Arm::new(&ids::DATA_COLLECTION_ASSOCIATION, COLLECTION_VERSION);

/// The name that Azure reserves for the association with an endpoint.
const OF_ENDPOINT: &str = "configurationAccessEndpoint";

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        string("data_collection_endpoint_id")
            .format(ids::DATA_COLLECTION_ENDPOINT.format())
            .doc("The endpoint from which the resource's agent fetches its rules."),
        string("data_collection_rule_id")
            .format(ids::DATA_COLLECTION_RULE.format())
            .requires(&["name"])
            .doc("The rule that applies to the resource."),
        description(),
    ];
    let name = fields::name().optional().default(OF_ENDPOINT).doc("The name. Leave it unset for an endpoint.");
    let fields = Block::new([name, target_resource_id()])
        .and(under("properties", properties))
        .exactly_one_of(&["data_collection_endpoint_id", "data_collection_rule_id"]);
    arm::resource("Applies a data collection rule or endpoint to a machine or cluster.", fields, ARM)
}
