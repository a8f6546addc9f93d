//! Identities and their roles.

mod client_config;
mod federated_identity_credential;
mod role_assignment;
mod role_definition;
mod role_lookup;
mod user_assigned_identity;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_federated_identity_credential", federated_identity_credential::resource)
        .resource("azurerm_role_assignment", role_assignment::resource)
        .resource("azurerm_role_definition", role_definition::resource)
        .resource("azurerm_user_assigned_identity", user_assigned_identity::resource)
        .data_source("azurerm_client_config", client_config::data_source)
        .data_source("azurerm_role_definition", role_lookup::data_source)
        .data_source("azurerm_user_assigned_identity", user_assigned_identity::data_source)
}
