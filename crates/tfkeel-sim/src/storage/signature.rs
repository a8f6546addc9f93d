//! Who may use an account: the holder of an Entra token for storage, or of one of its keys.

use std::collections::BTreeMap;

use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::call::Call;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::world::World;

const SIGNED_HEADERS: [&str; 11] = [
    "content-encoding",
    "content-language",
    "content-length",
    "content-md5",
    "content-type",
    "date",
    "if-modified-since",
    "if-match",
    "if-none-match",
    "if-unmodified-since",
    "range",
];

pub(super) fn authenticate(world: &World, call: &Call, account: &Value) -> Result<(), Refusal> {
    let Some(credential) = call.credential("SharedKey") else {
        let audience = world.tokens.audience(call);
        let for_storage =
            audience.is_some_and(|audience| ["https://storage.azure.com", &call.origin].contains(&audience));
        return ensure(for_storage, 401, "InvalidAuthenticationInfo", "There is no key, and no token for storage.");
    };
    let keys_allowed = account.at("properties.allowSharedKeyAccess") != Some(&Value::Bool(false));
    ensure(keys_allowed, 403, "KeyBasedAuthenticationNotPermitted", "Key based authentication is not permitted.")?;

    let name = account.text("name");
    let text = text_to_sign(call, name);
    let signed_with = |key: &Value| {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &STANDARD.decode(key.text("")).unwrap_or_default());
        credential == format!("{name}:{}", STANDARD.encode(hmac::sign(&key, text.as_bytes())))
    };
    let valid = account.fields("secrets").any(|(_, key)| signed_with(key));
    ensure(valid, 403, "AuthenticationFailed", format!("The signature is not that of {text:?}."))
}

fn text_to_sign(call: &Call, account_name: &str) -> String {
    let mut lines = vec![call.method.to_string()];
    lines.extend(SIGNED_HEADERS.map(|name| match name {
        // In-process no transport has added this header.
        "content-length" if call.body.is_empty() => String::new(),
        "content-length" => call.body.len().to_string(),
        _ => call.header(name).unwrap_or_default().to_owned(),
    }));

    let own_headers = call.headers.keys().map(|name| name.as_str()).filter(|name| name.starts_with("x-ms-"));
    let own_headers: BTreeMap<_, _> =
        own_headers.map(|name| (name, call.header(name).unwrap_or_default().trim())).collect();
    lines.extend(own_headers.iter().map(|(name, value)| format!("{name}:{value}")));

    lines.push(format!("/{account_name}{}", call.path));
    let parameters: BTreeMap<_, _> = call.query.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
    lines.extend(parameters.iter().map(|(name, value)| format!("{name}:{value}")));
    lines.join("\n")
}
