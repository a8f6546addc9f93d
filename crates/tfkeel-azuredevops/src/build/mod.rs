//! Pipelines, and what they may use.

mod definition;
mod folder;
pub(crate) mod grant;
mod pipeline_authorization;
mod resource_authorization;

use tfkeel_sdk::Provider;

pub(crate) use self::definition::time_zones::TIME_ZONES;
use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_build_definition", definition::resource)
        .resource("azuredevops_build_folder", folder::resource)
        .resource("azuredevops_pipeline_authorization", pipeline_authorization::resource)
        .resource("azuredevops_resource_authorization", resource_authorization::resource)
        .data_source("azuredevops_build_definition", definition::lookup::data_source)
}
