//! Key vaults, their access policies and their secrets.

mod access_policy;
mod data_plane;
mod key_vault;
mod policy;
pub(crate) mod search;
mod secret;

use tfkeel_sdk::Provider;

use crate::{
    Client,
    arm::{Arm, ids},
};

static ARM: Arm = Arm::new(&ids::KEY_VAULT, "2023-02-01").patched();

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_key_vault", key_vault::resource)
        .resource("azurerm_key_vault_access_policy", access_policy::resource)
        .resource("azurerm_key_vault_secret", secret::resource)
        .data_source("azurerm_key_vault", key_vault::data_source)
        .data_source("azurerm_key_vault_secret", secret::data_source)
        .ephemeral("azurerm_key_vault_secret", secret::ephemeral)
}
