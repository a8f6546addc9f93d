//! What pipelines draw on: agents, environments and the library.

mod deployment_group;
mod elastic_pool;
pub(crate) mod environment;
mod key_vault;
mod kubernetes_resource;
mod pool;
mod queue;
mod secret_variables;
mod secure_file;
mod variable;
mod variable_group;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_agent_pool", pool::resource)
        .resource("azuredevops_agent_queue", queue::resource)
        .resource("azuredevops_deployment_group", deployment_group::resource)
        .resource("azuredevops_elastic_pool", elastic_pool::resource)
        .resource("azuredevops_environment", environment::resource)
        .resource("azuredevops_environment_resource_kubernetes", kubernetes_resource::resource)
        .resource("azuredevops_secure_file", secure_file::resource)
        .resource("azuredevops_variable_group", variable_group::resource)
        .resource("azuredevops_variable_group_variable", variable::resource)
        .data_source("azuredevops_agent_pool", pool::one)
        .data_source("azuredevops_agent_pools", pool::many)
        .data_source("azuredevops_agent_queue", queue::data_source)
        .data_source("azuredevops_environment", environment::data_source)
        .data_source("azuredevops_variable_group", variable_group::data_source)
}
