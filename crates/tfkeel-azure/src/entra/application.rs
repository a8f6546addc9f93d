//! The client-credentials grant.

use http::Method;
use tfkeel_sdk::{Result, transport::path_segment};
use url::Url;

use super::{
    certificate::Certificate,
    federation::Federation,
    token::{Token, accepted},
};
use crate::{Anonymous, Http, Request};

const ASSERTION_TYPE: (&str, &str) =
    ("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer");

pub(super) struct Application {
    pub tenant_id: String,
    pub client_id: String,
    pub proof: Proof,
}

/// How an application shows that it is itself.
pub(super) enum Proof {
    Certificate(Certificate),
    Secret(String),
    Federated(Federation),
}

impl Application {
    pub(super) async fn token(
        &self,
        http: &Http,
        authority: &Url,
        tenant: Option<&str>,
        audience: &str,
    ) -> Result<Token> {
        let tenant = path_segment(tenant.unwrap_or(&self.tenant_id).trim())?;
        let mut url = authority.clone();
        url.set_path(&format!("{}/{tenant}/oauth2/v2.0/token", authority.path().trim_end_matches('/')));

        let (key, proof) = match &self.proof {
            Proof::Certificate(certificate) => {
                ("client_assertion", certificate.assertion(&url, self.client_id.trim())?)
            }
            Proof::Secret(secret) => ("client_secret", secret.clone()),
            Proof::Federated(source) => ("client_assertion", source.assertion(http).await?),
        };
        let scope = format!("{audience}/.default");
        let form = [
            ("grant_type", "client_credentials"),
            ("client_id", self.client_id.trim()),
            ("scope", &scope),
            (key, &proof),
        ];
        let form = form.into_iter().chain((key == "client_assertion").then_some(ASSERTION_TYPE));
        let reply = http.send(Request::new(Method::POST, url).form(form).only_reading(), &Anonymous).await?;

        // What came from a file or an issuer is in no setting, so nothing else would hide it if it were quoted back.
        let answer =
            accepted(&reply, "Entra", "Check tenant_id, client_id and the credentials.").map_err(|mut error| {
                let escaped: String = url::form_urlencoded::byte_serialize(proof.as_bytes()).collect();
                error.detail = error.detail.replace(&proof, "(sensitive)").replace(&escaped, "(sensitive)");
                error
            });
        Token::read(&answer?, "access_token", "Entra")
    }
}
