//! An account's keys, and the connection strings that hold them.

use tfkeel_sdk::prelude::*;

use crate::{Client, storage::VERSION};

pub(super) const PRIMARY_KEY: &str = "access.primary.key";

pub(super) fn fields() -> [Field; 6] {
    let secret = |name, at| string(name).computed().sensitive().at(at);
    [
        secret("primary_access_key", "primary.key").doc("The first key."),
        secret("secondary_access_key", "secondary.key").doc("The second key."),
        secret("primary_connection_string", "primary.all").doc("A connection string with the first key."),
        secret("secondary_connection_string", "secondary.all").doc("A connection string with the second key."),
        secret("primary_blob_connection_string", "primary.blob").doc("The first key, for the primary blob endpoint."),
        secret("secondary_blob_connection_string", "secondary.blob")
            .follows(&["account_replication_type"])
            .doc("The second key, for the secondary blob endpoint."),
    ]
}

/// The reply of `listKeys`; null if the caller's roles or a read-only lock forbid it, which keeps the stored keys.
pub(super) async fn list_keys(client: &Client, id: &str) -> Result<Json> {
    match client.ask(&format!("{id}/listKeys"), VERSION).await {
        Err(refusal) if matches!(refusal.status, 401 | 403 | 409) => Ok(Json::Null),
        outcome => Ok(outcome?),
    }
}

/// The part `access` of the account's document.
pub(super) fn describe(client: &Client, name: &str, account: &Json, listed: &Json) -> Json {
    let sides = [
        ("primary", "keys[0].value", "properties.primaryEndpoints.blob"),
        ("secondary", "keys[1].value", "properties.secondaryEndpoints.blob"),
    ];
    let entries = sides.into_iter().filter_map(|(side, key, endpoint)| {
        let key = listed.text(key)?;
        let (protocol, sign_in) = ("DefaultEndpointsProtocol=https", format!("AccountName={name};AccountKey={key}"));
        let all = format!("{protocol};{sign_in};EndpointSuffix={}", client.cloud.storage_suffix);
        let blob = account.text(endpoint).map(|endpoint| format!("{protocol};BlobEndpoint={endpoint};{sign_in}"));
        Some((side, json!({"key": key, "all": all, "blob": blob.unwrap_or_default()})))
    });
    entries.collect()
}
