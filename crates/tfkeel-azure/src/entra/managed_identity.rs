//! The tokens that Azure gives to what runs in it.

use std::time::Duration;

use http::Method;
use tfkeel_sdk::{Error, Result, Surroundings, wait::Backoff};
use url::Url;

use super::token::{Token, accepted};
use crate::{Anonymous, Http, Request};

const ISSUER: &str = "The managed identity endpoint";
const INSTANCE_ENDPOINT: &str = "http://169.254.169.254/metadata/identity/oauth2/token";
/// The endpoint answers 410 while it is updated, for at most this long.
const UPDATE_TIME: Duration = Duration::from_secs(70);

pub(super) struct ManagedIdentity {
    request: Box<Request>,
}

impl ManagedIdentity {
    pub(super) fn new(
        endpoint: Option<String>,
        api_version: Option<String>,
        client_id: Option<String>,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        // App Service and Container Apps have an endpoint of their own, with a secret that is for it alone.
        let hosted = surroundings.variable("IDENTITY_ENDPOINT").zip(surroundings.variable("IDENTITY_HEADER"));
        let hosted = hosted.filter(|(own, _)| endpoint.as_deref().is_none_or(|given| given == *own));
        let endpoint = endpoint.as_deref().or(hosted.map(|(own, _)| own)).unwrap_or(INSTANCE_ENDPOINT);
        let mut url = Url::parse(endpoint.trim())
            .map_err(|error| Error::new("Invalid msi_endpoint", format!("{endpoint:?} is not a URL: {error}.")))?;

        let version = api_version.as_deref().unwrap_or(if hosted.is_some() { "2019-08-01" } else { "2018-02-01" });
        url.query_pairs_mut().append_pair("api-version", version).extend_pairs(client_id.map(|id| ("client_id", id)));
        let mut request = Request::new(Method::GET, url).header("metadata", "true")?;
        if let Some((_, secret)) = hosted {
            request = request.header("x-identity-header", secret)?;
        }
        Ok(Self { request: Box::new(request) })
    }

    pub(super) async fn token(&self, http: &Http, tenant: Option<&str>, audience: &str) -> Result<Token> {
        if tenant.is_some() {
            let detail = "A managed identity has tokens for its own tenant only. Remove auxiliary_tenant_ids.";
            return Err(Error::new("Cannot sign in to another tenant", detail));
        }
        let mut request = Request::clone(&self.request);
        request.url.query_pairs_mut().append_pair("resource", audience);
        let mut backoff = Backoff::default();
        loop {
            let reply = http.send(request.clone(), &Anonymous).await?;
            if reply.status != 410 || backoff.elapsed() > UPDATE_TIME {
                let advice = "Check that this machine has a managed identity, and set client_id if it has several.";
                return Token::read(&accepted(&reply, ISSUER, advice)?, "access_token", ISSUER);
            }
            backoff.pause("the managed identity endpoint").await?;
        }
    }
}
