//! An access token, its lifetime and its claims.

use std::{sync::Arc, time::Duration};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use tfkeel_sdk::{Document, Error, Json, Result};
use tokio::time::Instant;

use crate::Reply;

/// A token is renewed this long before it expires, or halfway if it lives shorter than twice this.
const MARGIN: Duration = Duration::from_mins(5);
/// The lifetime of a token that states none.
const ASSUMED_LIFETIME: Duration = Duration::from_mins(5);
const LONGEST_LIFETIME: Duration = Duration::from_hours(24);

/// An access token. It has no `Debug`, so that it cannot get into a log.
#[derive(Clone)]
pub struct Token {
    text: Arc<str>,
    renew_at: Instant,
    expires_at: Instant,
}

/// Whom a token was issued to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caller {
    /// The tenant.
    pub tenant_id: String,
    /// The application.
    pub client_id: String,
    /// The user or service principal.
    pub object_id: String,
}

fn claims(token: &str) -> Json {
    let payload = token.split('.').nth(1).and_then(|part| URL_SAFE_NO_PAD.decode(part.trim_end_matches('=')).ok());
    serde_json::from_slice(&payload.unwrap_or_default()).unwrap_or_default()
}

/// Some issuers give numbers as text.
fn number(json: &Json) -> Option<i64> {
    json.as_i64().or_else(|| json.as_str()?.parse().ok())
}

/// The JSON of a successful reply from `issuer`, or its reason for refusing.
pub(super) fn accepted(reply: &Reply, issuer: &str, advice: &str) -> Result<Json> {
    if reply.status.is_success() {
        return reply.json();
    }
    let body = reply.json().unwrap_or_default();
    let reason = ["error_description", "message", "error.message", "error"].iter().find_map(|path| body.text(path));
    let reason = reason.and_then(|reason| reason.lines().next()).unwrap_or("It gave no reason.");
    let detail =
        format!("{issuer} answered {} with status {}. {reason}\n{advice}", reply.request, reply.status.as_u16());
    Err(Error::new("Cannot sign in", detail))
}

impl Token {
    /// The token at `path` in the answer of `issuer`.
    pub(super) fn read(answer: &Json, path: &str, issuer: &str) -> Result<Self> {
        let missing = || Error::new("Cannot sign in", format!("The answer of {issuer} holds no token."));
        let text = answer.text(path).ok_or_else(missing)?;
        let seconds = number(answer.at("expires_in")).or_else(|| {
            let expiry = number(answer.at("expires_on")).or_else(|| number(claims(text).at("exp")))?;
            Some(expiry.saturating_sub(jiff::Timestamp::now().as_second()))
        });
        let lifetime = seconds.map_or(ASSUMED_LIFETIME, |seconds| Duration::from_secs(seconds.try_into().unwrap_or(0)));
        let (now, lifetime) = (Instant::now(), lifetime.min(LONGEST_LIFETIME));
        Ok(Self {
            text: text.into(),
            renew_at: now + (lifetime - MARGIN.min(lifetime / 2)),
            expires_at: now + lifetime,
        })
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.renew_at
    }

    pub(super) fn has_expired(&self) -> bool {
        Instant::now() >= self.expires_at
    }

    /// The value of an `Authorization` header.
    pub fn bearer(&self) -> String {
        format!("Bearer {}", self.text)
    }

    /// Whom it was issued to.
    pub fn caller(&self) -> Result<Caller> {
        let claims = claims(&self.text);
        let claim = |names: &[&str]| {
            names.iter().find_map(|name| claims.text(name)).map(str::to_owned).ok_or_else(|| {
                let detail =
                    format!("The access token has no claim {}. Try another way to sign in.", names.join(" or "));
                Error::new("Cannot tell who has signed in", detail)
            })
        };
        Ok(Caller { tenant_id: claim(&["tid"])?, client_id: claim(&["appid", "azp"])?, object_id: claim(&["oid"])? })
    }
}
