//! Finding a vault when a URL gives only its name.

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::ARM;
use crate::{
    Client,
    arm::{id, ids},
};

const RESOURCES_VERSION: &str = "2023-07-01";

/// Stands for the absence of the vault `name` from the subscription's index, which lags behind a create.
pub(super) fn unlisted(name: &str) -> String {
    format!("unlisted vault {name}")
}

/// The ID of the vault `name`, if the provider's subscription shows one.
pub(crate) async fn id_by_name(client: &Client, name: &str) -> Result<Option<String>> {
    let subscription = ids::SUBSCRIPTION.build(&[client.subscription_id()])?;
    let mut search = client.request(Method::GET, &format!("{subscription}/resources"), RESOURCES_VERSION)?;
    let filter = format!("resourceType eq 'Microsoft.KeyVault/vaults' and name eq '{}'", name.replace('\'', "''"));
    search.url.query_pairs_mut().append_pair("$filter", &filter);
    let mut backoff = Backoff::default();
    loop {
        let listed = client.pages(search.clone()).await?;
        let mut ids = listed.iter().filter_map(|vault| ARM.kind.canonical(vault.text("id")?).ok());
        match ids.find(|id| id::same(id::name(id), name)) {
            None if client.is_remedied(&unlisted(name)) => {}
            found => return Ok(found),
        }
        backoff.pause(&format!("the vault {name} to be listed")).await?;
    }
}
