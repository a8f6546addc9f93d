//! Who may do what: permissions, which are bits in the access list of a token in a namespace, and roles.

mod access_list;
mod lookups;
pub(crate) mod namespace;
mod permissions;
mod role;
mod secured;
mod token;
mod token_lookup;

use tfkeel_sdk::Provider;

pub(crate) use self::access_list::{AccessList, Change};
use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_area_permissions", secured::area)
        .resource("azuredevops_build_definition_permissions", secured::build_definition)
        .resource("azuredevops_build_folder_permissions", secured::build_folder)
        .resource("azuredevops_git_permissions", secured::git)
        .resource("azuredevops_iteration_permissions", secured::iteration)
        .resource("azuredevops_library_permissions", secured::library)
        .resource("azuredevops_project_permissions", secured::project)
        .resource("azuredevops_security_permissions", secured::any)
        .resource("azuredevops_securityrole_assignment", role::assignment)
        .resource("azuredevops_serviceendpoint_permissions", secured::service_endpoint)
        .resource("azuredevops_servicehook_permissions", secured::service_hook)
        .resource("azuredevops_tagging_permissions", secured::tagging)
        .resource("azuredevops_variable_group_permissions", secured::variable_group)
        .resource("azuredevops_workitemquery_permissions", secured::query)
        .resource("azuredevops_workitemtrackingprocess_process_permissions", secured::process)
        .data_source("azuredevops_security_namespace", lookups::namespace)
        .data_source("azuredevops_security_namespace_token", token_lookup::data_source)
        .data_source("azuredevops_security_namespaces", lookups::namespaces)
        .data_source("azuredevops_securityrole_definitions", role::definitions)
}
