//! Work items, and what they are filed and found by: areas, iterations, fields and queries.

mod area;
mod extra_fields;
mod field;
mod item;
mod item_writes;
mod node;
mod query;
pub(crate) mod tracked;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_area", area::resource)
        .resource("azuredevops_workitem", item::resource)
        .resource("azuredevops_workitemquery", query::query)
        .resource("azuredevops_workitemquery_folder", query::folder)
        .resource("azuredevops_workitemtracking_field", field::resource)
        .data_source("azuredevops_area", node::area)
        .data_source("azuredevops_iteration", node::iteration)
}
