//! Projects.

mod features;
mod operation;
pub(crate) mod project;
mod project_lookup;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_project", project::resource)
        .data_source("azuredevops_project", project_lookup::one)
        .data_source("azuredevops_projects", project_lookup::many)
}
