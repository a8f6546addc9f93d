//! Requests to a vault's own host.

use std::time::Duration;

use tfkeel_azure::{Anonymous, Reply, Request, Url};
use tfkeel_sdk::{
    prelude::*,
    transport::{http::Method, path_segment},
    wait::{self, Backoff},
};

use super::{ARM, policy::ACCESS_DENIED};
use crate::{
    Client,
    arm::id,
    client::{Plane, Refusal},
};

const VERSION: &str = "7.4";
/// How long the host of a new vault may take to answer.
const NEW_HOST: Duration = Duration::from_mins(2);
const BUSY: &[&str] = &["ObjectIsBeingDeleted", "ObjectIsBeingRecovered"];
/// A vault's refusals of where a request comes from.
const SHUT_OUT: &[&str] = &["ForbiddenByFirewall", "ForbiddenByConnection"];

/// Stands for the earlier firewall of the vault `name`, which its host applies for a while after a change.
pub(super) fn stale_firewall(name: &str) -> String {
    format!("stale firewall of {name}")
}

/// One vault's host, which is known to belong to the configured cloud.
pub(super) struct Host<'a> {
    client: &'a Client,
    url: Url,
}

impl<'a> Host<'a> {
    pub fn at(client: &'a Client, address: &str) -> Result<Self> {
        let invalid = |_| Error::new("Invalid vault address", format!("{address:?} is not a URL."));
        let url =
            Url::parse(address).and_then(|url| Url::parse(&url.origin().ascii_serialization())).map_err(invalid)?;
        client.check_host(Plane::KeyVault, &url).map(|()| Self { client, url })
    }

    /// The host of the vault `id`, whose document is `vault`.
    pub fn of(client: &'a Client, id: &str, vault: &Json) -> Result<Self> {
        let usual = format!("https://{}.{}", id::name(id), client.cloud.key_vault_suffix);
        Self::at(client, vault.text("properties.vaultUri").unwrap_or(&usual))
    }

    /// The host of the vault `id`, which must exist: its name alone could by now be someone else's.
    pub async fn find(client: &'a Client, id: &str) -> Result<Self> {
        let id = ARM.kind.canonical(id)?;
        Self::of(client, &id, &client.get(&id, ARM.version).await?.ok_or_else(|| ARM.missing(&id))?)
    }

    /// The URL, with no slash at the end.
    pub fn address(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Waits for a while until the host gives any answer, and says whether it has.
    pub async fn answers(&self) -> Result<bool> {
        let answered = async {
            let mut backoff = Backoff::default();
            while self.client.http.send(Request::new(Method::GET, self.url.clone()), &Anonymous).await.is_err() {
                backoff.pause(&format!("{} to answer", self.url)).await?;
            }
            Ok(true)
        };
        wait::interruptible("the vault to answer", tokio::time::timeout(NEW_HOST, answered)).await?.unwrap_or(Ok(false))
    }

    /// Sends a request until it succeeds, or is refused for something other than lag. A null `body` is not sent.
    ///
    /// A refusal's code is the innermost that the vault gave.
    pub async fn send(&self, method: Method, path: &[&str], body: &Json) -> Result<Reply, Refusal> {
        let mut url = self.url.clone();
        url.set_path(&path.iter().copied().map(path_segment).collect::<Result<Vec<_>>>()?.join("/"));
        url.query_pairs_mut().append_pair("api-version", VERSION);
        // At worst a repeat makes a second version with the same value.
        let request = Request::new(method, url).repeatable(true);
        let request = if body.is_null() { request } else { request.json(body) };
        let (mut backoff, mut uncertain) = (Backoff::default(), false);
        loop {
            let mut refusal = match self.client.http.send(request.clone(), &self.client.bearer(Plane::KeyVault)).await {
                Ok(reply) if reply.status.is_success() => return Ok(reply),
                Ok(reply) => refusal_in(&reply),
                Err(failure) => failure.into(),
            };
            uncertain |= refusal.may_have_taken_effect;
            refusal.may_have_taken_effect = uncertain;
            if !self.is_lag(&refusal) {
                return Err(refusal);
            }
            if let Err(error) = backoff.pause("the vault to accept the request").await {
                refusal.error = Error::new(error.summary, format!("{} {}", error.detail, refusal.error.detail));
                return Err(refusal);
            }
        }
    }

    /// The object at `path`; `None` only if the vault says so with the code `absent`.
    pub async fn get(&self, path: &[&str], absent: &str) -> Result<Option<Json>, Refusal> {
        match self.send(Method::GET, path, &Json::Null).await {
            Ok(reply) => Ok(Some(reply.json()?).filter(Json::is_object).map(Some).ok_or_else(|| {
                Error::new("Unexpected reply", format!("{} was not answered with an object.", reply.request))
            })?),
            Err(refusal) if refusal.status == 404 && refusal.is(&[absent]) => Ok(None),
            Err(refusal) => Err(refusal),
        }
    }

    fn is_lag(&self, refusal: &Refusal) -> bool {
        let name = self.url.host_str().and_then(|host| host.split('.').next()).unwrap_or_default();
        refusal.is(BUSY)
            || refusal.is(SHUT_OUT) && self.client.is_remedied(&stale_firewall(name))
            || refusal.status == 409 && refusal.error.detail.contains("is currently being")
            || refusal.is(&["ForbiddenByRbac"]) && self.client.has_new_role()
            || refusal.is(&[ACCESS_DENIED, "ForbiddenByPolicy"]) && self.client.is_remedied(ACCESS_DENIED)
    }
}

fn refusal_in(reply: &Reply) -> Refusal {
    let mut refusal = Refusal::of(reply);
    if let Some(inner) = reply.json().unwrap_or_default().text("error.innererror.code") {
        inner.clone_into(&mut refusal.code);
    }
    if refusal.is(SHUT_OUT) {
        refusal.error.detail += "\nThe vault's network_acls or a private endpoint must also admit this machine.";
    }
    refusal
}
