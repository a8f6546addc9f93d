//! Processes for work items: their types, and those types' states, fields, rules and forms.

mod control;
mod field;
mod fields;
mod group;
mod inherited_nodes;
mod inherited_state;
mod layout;
mod list;
mod lookups;
mod page;
mod process;
mod rule;
mod state;
mod system_control;
mod work_item_type;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_workitemtrackingprocess_control", control::resource)
        .resource("azuredevops_workitemtrackingprocess_field", field::resource)
        .resource("azuredevops_workitemtrackingprocess_group", group::resource)
        .resource("azuredevops_workitemtrackingprocess_inherited_control", inherited_nodes::control)
        .resource("azuredevops_workitemtrackingprocess_inherited_page", inherited_nodes::page)
        .resource("azuredevops_workitemtrackingprocess_inherited_state", inherited_state::resource)
        .resource("azuredevops_workitemtrackingprocess_list", list::resource)
        .resource("azuredevops_workitemtrackingprocess_page", page::resource)
        .resource("azuredevops_workitemtrackingprocess_process", process::resource)
        .resource("azuredevops_workitemtrackingprocess_rule", rule::resource)
        .resource("azuredevops_workitemtrackingprocess_state", state::resource)
        .resource("azuredevops_workitemtrackingprocess_system_control", system_control::resource)
        .resource("azuredevops_workitemtrackingprocess_workitemtype", work_item_type::resource)
        .data_source("azuredevops_workitemtrackingprocess_process", lookups::process)
        .data_source("azuredevops_workitemtrackingprocess_processes", lookups::processes)
        .data_source("azuredevops_workitemtrackingprocess_workitemtype", lookups::work_item_type)
        .data_source("azuredevops_workitemtrackingprocess_workitemtypes", lookups::work_item_types)
}
