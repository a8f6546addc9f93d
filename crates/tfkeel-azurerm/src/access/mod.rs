//! Identities and their roles.

mod client_config;
mod role_assignment;
mod user_assigned_identity;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_role_assignment", role_assignment::resource)
        .resource("azurerm_user_assigned_identity", user_assigned_identity::resource)
        .data_source("azurerm_client_config", client_config::data_source)
}
