//! Where a federated token comes from.

use http::Method;
use tfkeel_sdk::{Document, Error, Result};
use url::Url;

use super::{credentials::read_word, token::accepted};
use crate::{Anonymous, Http, Request};

pub(super) enum Federation {
    Token(String),
    File(String),
    /// The request that gets one from a pipeline, and where its answer has it.
    Requested {
        request: Box<Request>,
        issuer: &'static str,
        at: &'static str,
    },
}

/// Adds a parameter, unless the URL has its own.
fn ensure_parameter(url: &mut Url, name: &str, value: &str) {
    if !url.query_pairs().any(|pair| pair.0 == name) {
        url.query_pairs_mut().append_pair(name, value);
    }
}

impl Federation {
    pub(super) fn requested(url: &str, bearer: &str, service_connection: Option<&str>) -> Result<Self> {
        let mut url = Url::parse(url.trim()).map_err(|error| {
            Error::new(
                "Invalid oidc_request_url",
                format!("It is not a URL: {error}. Use the one that the pipeline gives."),
            )
        })?;
        let (request, issuer, at) = match service_connection {
            Some(id) => {
                ensure_parameter(&mut url, "api-version", "7.1");
                ensure_parameter(&mut url, "serviceConnectionId", id.trim());
                let request = Request::new(Method::POST, url).body("application/json", "").only_reading();
                // Otherwise a bad token is answered with a sign-in page.
                (request.header("x-tfs-fedauthredirect", "Suppress")?, "Azure Pipelines", "oidcToken")
            }
            None => {
                ensure_parameter(&mut url, "audience", "api://AzureADTokenExchange");
                (Request::new(Method::GET, url), "GitHub Actions", "value")
            }
        };
        let request = request.header("accept", "application/json")?;
        let request = request.header("authorization", &format!("Bearer {}", bearer.trim()))?;
        Ok(Self::Requested { request: Box::new(request), issuer, at })
    }

    /// A token that is as fresh as its source allows.
    pub(super) async fn assertion(&self, http: &Http) -> Result<String> {
        match self {
            Self::Token(token) => Ok(token.trim().to_owned()),
            Self::File(path) => read_word(path, "federated token").await,
            Self::Requested { request, issuer, at } => {
                let advice = "Check oidc_request_token, and that the job may ask for ID tokens. \
                    In Azure Pipelines, also set the service connection's ID.";
                let answer = accepted(&http.send(Request::clone(request), &Anonymous).await?, issuer, advice)?;
                let missing =
                    || Error::new("Cannot sign in", format!("The answer of {issuer} holds no token. {advice}"));
                answer.text(at).map(str::to_owned).ok_or_else(missing)
            }
        }
    }
}
