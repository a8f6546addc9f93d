//! Signing in to Entra, by whichever method the settings choose.
//!
//! A token is fetched when it is first needed, shared by all who wait for it, and renewed before it expires.

mod application;
mod certificate;
mod cli;
mod credentials;
mod federation;
mod managed_identity;
#[cfg(test)]
mod tests;
mod token;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

pub use credentials::Credentials;
use tfkeel_sdk::{Result, Surroundings, wait};
pub use token::{Caller, Token};
use tokio::time::Instant;
use url::Url;

use self::{application::Application, cli::Cli, managed_identity::ManagedIdentity};
use crate::Http;

/// The authority of Azure's public cloud.
pub const PUBLIC_AUTHORITY: &str = "https://login.microsoftonline.com";

enum Method {
    Application(Application),
    ManagedIdentity(ManagedIdentity),
    Cli(Cli),
}

/// What is known of the token for one tenant and audience.
#[derive(Default)]
struct Slot {
    token: Option<Token>,
    /// The last failure and its time: those who waited for that attempt share it, and do not each try again.
    failure: Option<(Instant, tfkeel_sdk::Error)>,
}

type Slots = BTreeMap<(Option<String>, String), Arc<tokio::sync::Mutex<Slot>>>;

/// One identity's tokens.
pub struct Entra {
    http: Http,
    authority: Url,
    method: Method,
    slots: Mutex<Slots>,
}

impl Entra {
    /// Chooses the first method that `credentials` set up: a certificate, a secret, a federated token, a managed
    /// identity, the Azure CLI. It reads the files that they name, and contacts nothing.
    pub async fn new(
        http: Http,
        authority: Url,
        credentials: Credentials,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let method = credentials.choose(surroundings).await?;
        let http = if matches!(method, Method::ManagedIdentity(_)) { http.without_proxy(surroundings)? } else { http };
        Ok(Self { http, authority, method, slots: Mutex::default() })
    }

    /// A token for `audience`: a service's URL or application ID, without `/.default`.
    pub async fn token(&self, audience: &str) -> Result<Token> {
        self.cached(None, audience).await
    }

    /// A token of the same identity in another tenant.
    pub async fn token_in(&self, tenant: &str, audience: &str) -> Result<Token> {
        self.cached(Some(tenant), audience).await
    }

    /// The Azure CLI's default subscription, if that is how we sign in.
    pub async fn default_subscription(&self) -> Result<Option<String>> {
        match &self.method {
            Method::Cli(cli) => cli.default_subscription().await,
            _ => Ok(None),
        }
    }

    async fn cached(&self, tenant: Option<&str>, audience: &str) -> Result<Token> {
        let (key, asked) = ((tenant.map(str::to_owned), audience.to_owned()), Instant::now());
        let slot = self.slots.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let mut slot = wait::for_reply(slot.lock()).await?;
        let fetched = match (&slot.token, &slot.failure) {
            (Some(token), _) if !token.is_due() => return Ok(token.clone()),
            (_, Some((when, error))) if *when > asked => Err(error.clone()),
            _ => self.fetch(tenant, audience).await.inspect_err(|error| {
                // Our own timeout says nothing about another operation's chances.
                slot.failure = (!wait::is_over()).then(|| (Instant::now(), error.clone()));
            }),
        };
        match fetched {
            Ok(token) => Ok(slot.token.insert(token).clone()),
            // Renewal starts early, so the old token may still serve.
            Err(error) => slot.token.clone().filter(|token| !token.has_expired()).ok_or(error),
        }
    }

    async fn fetch(&self, tenant: Option<&str>, audience: &str) -> Result<Token> {
        match &self.method {
            Method::Application(application) => application.token(&self.http, &self.authority, tenant, audience).await,
            Method::ManagedIdentity(identity) => identity.token(&self.http, tenant, audience).await,
            Method::Cli(cli) => cli.token(tenant, audience).await,
        }
    }
}
