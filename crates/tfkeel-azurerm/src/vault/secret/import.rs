//! From an import's ID to a secret and its vault.

use tfkeel_sdk::prelude::*;

use super::address::Address;
use crate::{
    Client,
    arm::{id, ids},
    vault::{ARM, data_plane::Host, search},
};

/// The vault's ID and the secret's address, from its URL or its `resource_versionless_id`.
pub(super) async fn locate(client: &Client, given: &str) -> Result<(String, Address)> {
    if ids::KEY_VAULT_SECRET.matches(given) {
        let vault = ARM.kind.canonical(id::parent(given))?;
        let host = Host::find(client, &vault).await?;
        return Ok((vault, Address::parse(&format!("{}/secrets/{}", host.address(), id::name(given)))?));
    }
    let address = Address::parse(given)?;
    Host::at(client, &address.vault)?;
    Ok((vault_named(client, address.vault_name()).await?, address))
}

async fn vault_named(client: &Client, name: &str) -> Result<String> {
    search::id_by_name(client, name).await?.ok_or_else(|| {
        let detail = format!(
            "The provider's subscription shows no vault {name:?}. If it is new or in another subscription, import the \
             secret as {{key_vault_id}}/secrets/{{name}}."
        );
        Error::new("No such key vault", detail)
    })
}
