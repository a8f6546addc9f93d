//! Logs and metrics: the workspaces that hold them, and the settings and rules that collect them.

mod collection_association;
mod collection_endpoint;
mod collection_rule;
mod diagnostic_categories;
mod diagnostic_setting;
mod log_solution;
mod log_workspace;
mod metrics_workspace;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    Client,
    arm::{fields, id},
};

/// The api-version of data collection endpoints, rules and their associations.
const COLLECTION_VERSION: &str = "2023-03-11";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_log_analytics_solution", log_solution::resource)
        .resource("azurerm_log_analytics_workspace", log_workspace::resource)
        .resource("azurerm_monitor_data_collection_endpoint", collection_endpoint::resource)
        .resource("azurerm_monitor_data_collection_rule", collection_rule::resource)
        .resource("azurerm_monitor_data_collection_rule_association", collection_association::resource)
        .resource("azurerm_monitor_diagnostic_setting", diagnostic_setting::resource)
        .resource("azurerm_monitor_workspace", metrics_workspace::resource)
        .data_source("azurerm_log_analytics_workspace", log_workspace::data_source)
}

fn description() -> Field {
    string("description").always_sent().doc("A description.")
}

fn target_resource_id() -> Field {
    fields::id_part("target_resource_id")
        .format(&id::ANY)
        .refers_to("azurerm_user_assigned_identity", "id")
        .doc("The resource that is monitored.")
}
