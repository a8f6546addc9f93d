//! The cloud's description of itself: its endpoints and its locations.

use serde_json::{Value, json};

use crate::account::{STORAGE_SUFFIX, SUBSCRIPTION_ID, VAULT_SUFFIX};
use crate::call::Call;
use crate::reply::{Answer, Refusal, Reply};

const LOCATIONS: &str = "\
    Australia Central,Australia East,Australia Southeast,Brazil South,Canada Central,Canada East,Central India,\
    Central US,East Asia,East US,East US 2,France Central,Germany West Central,Israel Central,Italy North,\
    Japan East,Japan West,Korea Central,Korea South,Mexico Central,New Zealand North,North Central US,\
    North Europe,Norway East,Poland Central,Qatar Central,South Africa North,South Central US,South India,\
    Southeast Asia,Spain Central,Sweden Central,Switzerland North,UAE North,UK South,UK West,West Central US,\
    West Europe,West India,West US,West US 2,West US 3";

/// A location as replies spell it.
pub(super) fn normalize(location: &str) -> String {
    location.replace(' ', "").to_lowercase()
}

pub(super) fn is_location(name: &str) -> bool {
    LOCATIONS.split(',').any(|known| normalize(known) == name)
}

pub(super) fn locations() -> Vec<Value> {
    let describe = |shown| {
        let name = normalize(shown);
        json!({
            "id": format!("/subscriptions/{SUBSCRIPTION_ID}/locations/{name}"),
            "name": name, "displayName": shown, "type": "Region", "metadata": {"regionType": "Physical"},
        })
    };
    LOCATIONS.split(',').map(describe).collect()
}

pub(super) fn metadata(call: &Call) -> Answer {
    let origin = &call.origin;
    match call.parameter("api-version") {
        Some("2018-01-01") => Ok(Reply::ok(json!({"cloudEndpoint": {"public": {
            "endpoint": origin.split_once("://").map(|(_, authority)| authority),
            "locations": Vec::from_iter(LOCATIONS.split(',').map(normalize)),
        }}}))),
        Some("2022-09-01") => Ok(Reply::ok(json!({
            "name": "AzureCloud",
            "resourceManager": format!("{origin}/"),
            "authentication": {
                "loginEndpoint": origin,
                "audiences": [format!("{origin}/")],
                "tenant": "common",
                "identityProvider": "AAD",
            },
            "graph": format!("{origin}/graph/"),
            "graphAudience": format!("{origin}/graph/"),
            "microsoftGraphResourceId": format!("{origin}/graph/"),
            "suffixes": {"storage": STORAGE_SUFFIX, "keyVaultDns": VAULT_SUFFIX, "acrLoginServer": "azurecr.io"},
        }))),
        _ => Err(Refusal::new(400, "InvalidApiVersionParameter", "The api-version must be 2018-01-01 or 2022-09-01.")),
    }
}
