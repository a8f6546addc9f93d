//! Where a rule sends its data.

use tfkeel_sdk::prelude::*;

use super::text;
use crate::arm::{id, ids};

fn named(fields: impl IntoIterator<Item = Field>) -> Block {
    Block::new([text("name").doc("The name by which a `data_flow` refers to it.")]).and(fields)
}

fn list(name: &'static str, at: &'static str, fields: impl IntoIterator<Item = Field>) -> Field {
    blocks(name, named(fields)).key(&["name"]).at(at)
}

pub(super) fn field() -> Field {
    let reference = |name, at: &'static str, format| string(name).required().at(at).format(format);
    let workspace = reference("workspace_resource_id", "workspaceResourceId", ids::LOG_ANALYTICS_WORKSPACE.format());
    let metrics = reference("monitor_account_id", "accountResourceId", &id::ANY);
    let hub = || reference("event_hub_id", "eventHubResourceId", ids::EVENT_HUB.format()).doc("The event hub.");
    let account = || {
        reference("storage_account_id", "storageAccountResourceId", ids::STORAGE_ACCOUNT.format())
            .doc("The storage account.")
    };
    let container = || [account(), text("container_name").doc("The container.")];
    let destinations = Block::new([
        list("log_analytics", "logAnalytics", [workspace.doc("The workspace.")]).doc("Log Analytics workspaces."),
        list("monitor_account", "monitoringAccounts", [metrics.doc("The workspace.")]).doc("Azure Monitor workspaces."),
        block("azure_monitor_metrics", named([])).doc("The machine's own metrics in Azure Monitor."),
        list("event_hub", "eventHubs", [hub()]).at_most(1).doc("An event hub."),
        list("event_hub_direct", "eventHubsDirect", [hub()]).at_most(1).doc("An event hub that the agent writes to."),
        list("storage_blob", "storageAccounts", container()).doc("Blob containers."),
        list("storage_blob_direct", "storageBlobsDirect", container()).doc("Blob containers that the agent writes to."),
        list("storage_table_direct", "storageTablesDirect", [account(), text("table_name").doc("The table.")])
            .doc("Tables that the agent writes to."),
    ])
    .at_least_one_of(&[
        "log_analytics",
        "monitor_account",
        "azure_monitor_metrics",
        "event_hub",
        "event_hub_direct",
        "storage_blob",
        "storage_blob_direct",
        "storage_table_direct",
    ]);
    block("destinations", destinations).required().doc("Where the data can go.")
}
