//! Groups, users and service principals, which the service calls subjects, and who is a member of what.

mod client_config;
mod group;
mod group_lookups;
pub(crate) mod identity;
mod identity_lookups;
mod membership;
pub(crate) mod roster;
pub(crate) mod subject;
mod subject_lookups;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_group", group::resource)
        .resource("azuredevops_group_membership", membership::resource)
        .data_source("azuredevops_client_config", client_config::data_source)
        .data_source("azuredevops_descriptor", subject_lookups::descriptor)
        .data_source("azuredevops_group", group_lookups::group)
        .data_source("azuredevops_group_membership", membership::data_source)
        .data_source("azuredevops_groups", group_lookups::groups)
        .data_source("azuredevops_identity_group", identity_lookups::group)
        .data_source("azuredevops_identity_groups", identity_lookups::groups)
        .data_source("azuredevops_identity_user", identity_lookups::user)
        .data_source("azuredevops_service_principal", subject_lookups::service_principal)
        .data_source("azuredevops_storage_key", subject_lookups::storage_key)
        .data_source("azuredevops_user", subject_lookups::user)
        .data_source("azuredevops_users", subject_lookups::users)
}
