//! The life of a secret, at its vault's own host.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{ABSENT, VAULT, VERSIONED, address::Address, import, soft_delete};
use crate::{
    Client, arm,
    client::Refusal,
    vault::{ARM, data_plane::Host},
};

pub(super) struct Secret;

/// The secret in the state, and its vault's host.
fn stored<'a>(client: &'a Client, call: &Call) -> Result<(Address, Host<'a>)> {
    let address = Address::parse(call.id().or_else(|_| call.required("versionless_id"))?)?;
    Host::at(client, &address.vault).map(|host| (address, host))
}

async fn newest(host: &Host<'_>, name: &str) -> Result<Option<Json>, Refusal> {
    host.get(&["secrets", name], ABSENT).await
}

/// Passes on `refusal`, unless it comes of the vault being gone. Its host then does not answer, or is someone else's.
async fn unless_vault_is_gone(client: &Client, call: &Call, refusal: Refusal) -> Result<()> {
    let vault = ARM.kind.canonical(call.required(VAULT)?)?;
    let may_be_gone = matches!(refusal.status, 0 | 401 | 404 | 500..);
    if may_be_gone && matches!(client.get(&vault, ARM.version).await, Ok(None)) { Ok(()) } else { Err(refusal.into()) }
}

/// Writes a new version, and gives the vault's account of it. After a lost reply, that is the newest if it matches.
async fn put(host: &Host<'_>, name: &str, body: &Json) -> Result<Json, Refusal> {
    match host.send(Method::PUT, &["secrets", name], body).await {
        Ok(reply) => Ok(reply.json().unwrap_or_default()),
        Err(refusal) if refusal.may_have_taken_effect => {
            let found = newest(host, name).await.ok().flatten();
            found.filter(|found| found.at("value") == body.at("value")).ok_or(refusal)
        }
        Err(refusal) => Err(refusal),
    }
}

/// Records the version that `written` tells of, or else the newest.
async fn record(host: &Host<'_>, call: &mut Call, address: Address, written: &Json) -> Result<()> {
    let mut address = Address { version: String::new(), ..address }.as_in(written);
    if address.version.is_empty() {
        address = address.as_in(&newest(host, &address.name).await?.unwrap_or_default());
    }
    call.set("version", address.version.as_str());
    address.describe(call)
}

#[async_trait]
impl Lifecycle<Client> for Secret {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (host, body) = (Host::find(client, call.required(VAULT)?).await?, call.body()?);
        let address =
            Address { vault: host.address(), name: call.required("name")?.to_owned(), version: String::new() };
        let _held = client.locks.hold([address.versionless()]).await?;
        if let Some(found) = newest(&host, &address.name).await? {
            return Err(arm::already_exists("secret", &address.as_in(&found).url()));
        }
        let written = match put(&host, &address.name, &body).await {
            // Until the new value is in, a recovered secret stays out of the state, where it would be tainted and purged.
            Err(refusal) if refusal.is(&[soft_delete::IN_THE_WAY]) => {
                soft_delete::recover(client, &host, &address.name).await?;
                put(&host, &address.name, &body).await?
            }
            written => written?,
        };
        call.created(address.url());
        record(&host, call, address, &written).await.map(|()| body)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let (address, host) = stored(client, call)?;
        let secret = match newest(&host, &address.name).await {
            Ok(Some(secret)) => secret,
            Ok(None) => return Ok(None),
            Err(refusal) => return unless_vault_is_gone(client, call, refusal).await.map(|()| None),
        };
        let found = address.as_in(&secret);
        call.set("version", found.version.as_str());
        // As with upstream, a version that someone else wrote does not move the `id`.
        if address.version.is_empty() { found } else { address }.describe(call)?;
        Ok(Some(secret))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (address, host) = stored(client, call)?;
        let live = newest(&host, &address.name).await?.ok_or_else(|| {
            Error::new("No such secret", format!("{} has been deleted. Plan again.", address.versionless()))
        })?;
        let (changed, mut wanted) = (call.updated(&live)?, json!({"attributes": {}}));
        let is_new_version = VERSIONED.iter().any(|path| call.changed(path));
        for path in ["contentType", "tags", "attributes.nbf", "attributes.exp"] {
            // In a patch, a null removes a date.
            if !changed.at(path).is_null() || !is_new_version && !live.at(path).is_null() {
                wanted.put(path, changed.at(path).clone());
            }
        }
        if is_new_version {
            wanted.put("value", call.body()?.take_at("value"));
            let written = host.send(Method::PUT, &["secrets", &address.name], &wanted).await?;
            record(&host, call, address, &written.json().unwrap_or_default()).await?;
        } else {
            host.send(Method::PATCH, &["secrets", &address.name, &address.as_in(&live).version], &wanted).await?;
        }
        Ok(wanted)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (address, host) = stored(client, call)?;
        match soft_delete::delete(&host, &address.name).await {
            Ok(remains) => soft_delete::purge(client, &host, &address.name, &remains).await,
            Err(refusal) => unless_vault_is_gone(client, call, refusal).await,
        }
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (vault, address) = import::locate(client, call.id()?).await?;
        call.set(VAULT, vault);
        call.set("id", address.url());
        call.set("name", address.name);
        Ok(())
    }
}
