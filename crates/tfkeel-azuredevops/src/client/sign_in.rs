//! Signing requests, with a personal access token or through Entra.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_azure::{
    Authorize, Http, Request, Url,
    entra::{Credentials, Entra, PUBLIC_AUTHORITY},
};
use tfkeel_sdk::{Settings, prelude::*};

use super::hosts;

/// The application by which Entra knows Azure DevOps.
const AUDIENCE: &str = "499b84ac-1321-427f-aa17-267ca6975798";

pub(super) struct SignIn {
    organization: Url,
    method: Method,
}

enum Method {
    /// The whole `Authorization` header.
    PersonalAccessToken(String),
    Entra(Box<Entra>),
}

impl SignIn {
    pub(super) async fn new(settings: &Settings, http: &Http, organization: Url) -> Result<Self> {
        let method = match settings.values.text("personal_access_token") {
            Some(token) => {
                Method::PersonalAccessToken(format!("Basic {}", STANDARD.encode(format!(":{}", token.trim()))))
            }
            None => {
                let credentials = Credentials::from_settings(&settings.values);
                let entra = Entra::new(http.clone(), authority(settings)?, credentials, &settings.surroundings).await;
                Method::Entra(Box::new(entra.map_err(or_use_token)?))
            }
        };
        Ok(Self { organization, method })
    }

    /// What to check when the service turns our credentials down.
    pub(super) fn advice(&self) -> &'static str {
        match self.method {
            Method::PersonalAccessToken(_) => {
                "Check that the personal access token has not expired, is for this organization and has the scope."
            }
            Method::Entra(_) => "Check that the Entra identity is a user of this organization, and is in its tenant.",
        }
    }
}

fn authority(settings: &Settings) -> Result<Url> {
    let given = settings.surroundings.variable("AZURE_AUTHORITY_HOST").unwrap_or(PUBLIC_AUTHORITY);
    Url::parse(given).ok().filter(|url| url.scheme() == "https").ok_or_else(|| {
        let detail = format!("AZURE_AUTHORITY_HOST is {given:?}. It must be a URL that starts with https://.");
        Error::new("Invalid AZURE_AUTHORITY_HOST", detail)
    })
}

/// Entra is also where those end up who forgot their token.
fn or_use_token(mut error: Error) -> Error {
    error.detail.push_str("\n\nTo sign in without Entra, set personal_access_token or AZDO_PERSONAL_ACCESS_TOKEN.");
    error
}

#[async_trait]
impl Authorize for SignIn {
    async fn authorize(&self, request: Request) -> Result<Request> {
        if !hosts::belongs(&self.organization, &request.url) {
            let detail =
                format!("{} is not on a host of {}, so it was not sent.", request.describe(), self.organization);
            return Err(Error::new("Credentials withheld", detail));
        }
        match &self.method {
            Method::PersonalAccessToken(header) => request.header("authorization", header),
            Method::Entra(entra) => {
                request.header("authorization", &entra.token(AUDIENCE).await.map_err(or_use_token)?.bearer())
            }
        }
    }
}
