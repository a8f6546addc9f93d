//! Entra: the client-credentials grant with a secret, and the tokens that it has issued.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use http::Method;
use serde_json::json;
use url::form_urlencoded;

use crate::account::{CLIENT_ID, CLIENT_SECRET, OBJECT_ID, TENANT_ID};
use crate::call::Call;
use crate::generate;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

/// The audience of Resource Manager in the public cloud. The simulator's own origin does as well.
pub(crate) const RESOURCE_MANAGER: &str = "https://management.azure.com";

const LIFETIME_SECONDS: i64 = 3599;

/// The audience of each token issued. Tokens are looked up here, so they need no real signature.
#[derive(Default)]
pub(crate) struct Tokens(HashMap<String, String>);

impl Tokens {
    pub fn issue(&mut self, audience: &str) -> String {
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({
            "aud": audience, "iss": format!("https://sts.windows.net/{TENANT_ID}/"),
            "iat": now, "nbf": now, "exp": now + LIFETIME_SECONDS,
            "appid": CLIENT_ID, "idtyp": "app", "oid": OBJECT_ID, "sub": OBJECT_ID, "tid": TENANT_ID, "ver": "1.0",
        });
        let parts = [json!({"typ": "JWT", "alg": "RS256"}).to_string(), claims.to_string(), generate::hex(32)];
        let token = parts.map(|part| URL_SAFE_NO_PAD.encode(part)).join(".");
        self.0.insert(token.clone(), audience.trim_end_matches('/').to_owned());
        token
    }

    /// The audience of the request's bearer token, if it was issued here.
    pub fn audience(&self, call: &Call) -> Option<&str> {
        self.0.get(call.credential("Bearer")?).map(String::as_str)
    }
}

pub(crate) fn handle(world: &mut World, call: &Call) -> Answer {
    let tenant = call.segment(0);
    let unknown_tenant = format!("AADSTS90002: There is no tenant '{tenant}'.");
    ensure(tenant.eq_ignore_ascii_case(TENANT_ID), 400, "invalid_request", unknown_tenant)?;
    match call.segments.last().map(String::as_str) {
        Some("token") if call.method == Method::POST => grant(world, call),
        Some("openid-configuration") => Ok(Reply::ok(json!({
            "issuer": format!("{}/{tenant}/v2.0", call.origin),
            "token_endpoint": format!("{}/{tenant}/oauth2/v2.0/token", call.origin),
            "authorization_endpoint": format!("{}/{tenant}/oauth2/v2.0/authorize", call.origin),
        }))),
        _ => Err(Refusal::new(404, "invalid_request", "The simulator's Entra serves only the token endpoint.")),
    }
}

fn grant(world: &mut World, call: &Call) -> Answer {
    let form: HashMap<_, _> = form_urlencoded::parse(&call.body).collect();
    let field = |name: &str| form.get(name).map(AsRef::as_ref).unwrap_or_default();

    let client_credentials = field("grant_type") == "client_credentials";
    ensure(client_credentials, 400, "unsupported_grant_type", "AADSTS70003: The grant type is not supported.")?;
    let unknown_client = format!("AADSTS700016: The tenant has no application '{}'.", field("client_id"));
    ensure(field("client_id").eq_ignore_ascii_case(CLIENT_ID), 400, "unauthorized_client", unknown_client)?;
    let right_secret = field("client_secret") == CLIENT_SECRET;
    ensure(right_secret, 401, "invalid_client", "AADSTS7000215: Invalid client secret provided.")?;

    let audience = match call.segment(2) {
        "v2.0" => field("scope").split(' ').find_map(|scope| scope.strip_suffix("/.default")).unwrap_or_default(),
        _ => field("resource"),
    };
    ensure(!audience.is_empty(), 400, "invalid_scope", "AADSTS1002012: The scope must end in /.default.")?;
    Ok(Reply::ok(json!({
        "token_type": "Bearer",
        "expires_in": LIFETIME_SECONDS,
        "ext_expires_in": LIFETIME_SECONDS,
        "access_token": world.tokens.issue(audience),
    })))
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    Reply::json(refusal.status, json!({"error": refusal.code, "error_description": refusal.message}))
}
