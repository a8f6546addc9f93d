//! Projects, and their settings.

mod features;
mod operation;
pub(crate) mod project;
mod project_features;
mod project_lookup;
mod project_pipeline_settings;
mod project_tags;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_project", project::resource)
        .resource("azuredevops_project_features", project_features::resource)
        .resource("azuredevops_project_pipeline_settings", project_pipeline_settings::resource)
        .resource("azuredevops_project_tags", project_tags::resource)
        .data_source("azuredevops_project", project_lookup::one)
        .data_source("azuredevops_projects", project_lookup::many)
}
