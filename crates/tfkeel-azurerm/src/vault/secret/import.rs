//! From an import's ID to a secret and its vault.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::address::Address;
use crate::{
    Client,
    arm::{id, ids},
    vault::{ARM, data_plane::Host},
};

const RESOURCES_VERSION: &str = "2023-07-01";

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

/// `name` is part of a host, and so needs no quoting.
async fn vault_named(client: &Client, name: &str) -> Result<String> {
    let pick = |listed: Vec<Json>| {
        let mut ids = listed.iter().filter_map(|vault| ARM.kind.canonical(vault.text("id")?).ok());
        ids.find(|id| id::same(id::name(id), name))
    };
    let subscription = ids::SUBSCRIPTION.build(&[client.subscription_id()])?;
    let mut search = client.request(Method::GET, &format!("{subscription}/resources"), RESOURCES_VERSION)?;
    let filter = format!("resourceType eq 'Microsoft.KeyVault/vaults' and name eq '{name}'");
    search.url.query_pairs_mut().append_pair("$filter", &filter);
    pick(client.pages(search).await?).ok_or_else(|| {
        let detail = format!(
            "The provider's subscription shows no vault {name:?}. If it is new or in another subscription, import the \
             secret as {{key_vault_id}}/secrets/{{name}}."
        );
        Error::new("No such key vault", detail)
    })
}
