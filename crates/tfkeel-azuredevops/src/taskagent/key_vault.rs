//! Variable groups whose variables are secrets of a Key Vault, which the service lists through a service connection.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tfkeel_azure::Url;
use tfkeel_sdk::{codec::Codec, prelude::*, transport::MAX_PAGES};

use crate::client::{Client, Method, Route, malformed};

const PROXY: Route = Route::new("{project_id}/_apis/serviceendpoint/endpointproxy", 1);
const LINKED: &str = "AzureKeyVault";

pub(super) fn field() -> Field {
    let fields = Block::new([
        string("name").required().format(&format::NOT_BLANK).at("providerData.vault").doc("The vault's name."),
        string("service_endpoint_id")
            .required()
            .format(&format::UUID)
            .at("providerData.serviceEndpointId")
            .doc("The Azure service connection that may list its secrets."),
        integer("search_depth").default(20).local().doc("How many further pages of secrets are searched."),
    ]);
    block("key_vault", fields.marked_by("type", LINKED))
        .inline()
        .tried_with("variable.name", "sample")
        .doc("The vault whose secrets the variables name.")
}

/// What the vault says of a variable's secret.
pub(super) fn secret_fields() -> [Field; 3] {
    // States spell the time as Go prints it.
    let printed = Codec::new(Ok, |sent| {
        Some(sent.as_str()?.parse::<Timestamp>().ok()?.strftime("%F %T%.f +0000 UTC").to_string().into())
    });
    [
        string("content_type").doc("The content type of the vault's secret."),
        boolean("enabled").doc("Whether the vault's secret is enabled."),
        string("expires").sent_as(printed).doc("When the vault's secret expires."),
    ]
    .map(|field| field.computed().follows(&["/key_vault"]))
}

/// The service marks a vault's variables as secret, which their configuration may not.
pub(super) fn as_configured(mut group: Json) -> Json {
    if group.text("type") == Some(LINKED)
        && let Some(Json::Object(variables)) = group.at_mut("variables")
    {
        variables.values_mut().for_each(|variable| _ = variable.take_at("isSecret"));
    }
    group
}

/// Replaces each variable of `body` with what the vault has under its name.
pub(super) async fn link(client: &Client, call: &Call, body: &mut Json) -> Result<()> {
    let mut variables = body.at("variables").as_object().cloned().unwrap_or_default();
    let mut missing: BTreeSet<String> = variables.keys().cloned().collect();
    let depth = call.values().at("key_vault.search_depth").as_i64().and_then(|depth| usize::try_from(depth).ok());
    let mut token = None;
    for _ in 0..=depth.unwrap_or(MAX_PAGES).min(MAX_PAGES) {
        let page = page(client, call, token).await?;
        for secret in page.items("value").iter().filter(|secret| secret.flag("attributes.enabled")) {
            if let Some(name) = secret.text("id").and_then(|id| missing.take(id.rsplit('/').next()?)) {
                variables.insert(name, variable(secret));
            }
        }
        token = page.text("nextLink").and_then(skip_token);
        if token.is_none() || missing.is_empty() {
            break;
        }
    }
    if !missing.is_empty() {
        let advice = if token.is_some() { "Raise key_vault.search_depth" } else { "Check the names and their case" };
        let (vault, names) = (call.required("key_vault.name")?, Vec::from_iter(missing).join(", "));
        let detail = format!("No enabled secret was found in {vault} for: {names}. {advice}.");
        return Err(Error::new("Secrets are missing from the Key Vault", detail).at("variable"));
    }
    body.put("variables", variables);
    body.put("providerData.lastRefreshedOn", Timestamp::now().to_string());
    Ok(())
}

fn variable(secret: &Json) -> Json {
    let content_type = secret.text("contentType").unwrap_or_default();
    let mut variable = json!({"isSecret": true, "enabled": true, "contentType": content_type});
    if let Some(expires) = secret.at("attributes.exp").as_i64().and_then(|second| Timestamp::from_second(second).ok()) {
        variable.put("expires", expires.to_string());
    }
    variable
}

fn skip_token(next_link: &str) -> Option<String> {
    Url::parse(next_link).ok()?.query_pairs().find(|(name, _)| name == "$skiptoken").map(|(_, token)| token.into())
}

async fn page(client: &Client, call: &Call, token: Option<String>) -> Result<Json> {
    let vault = call.required("key_vault.name")?;
    let mut source = json!({"dataSourceName": "AzureKeyVaultSecrets", "parameters": {"KeyVaultName": vault}});
    if let Some(token) = token {
        source.put("dataSourceName", "AzureKeyVaultSecretsWithSkipToken");
        source.put("parameters.SkipToken", token);
    }
    let address = PROXY.of(call.values())?.query("endpointId", call.required("key_vault.service_endpoint_id")?);
    let request = json!({"dataSourceDetails": source, "resultTransformationDetails": {}});
    let reply = client.send(Method::POST, &address, &request).await?;
    if !reply.text("statusCode").is_some_and(|status| status.eq_ignore_ascii_case("ok")) {
        let reason = reply.text("errorMessage").unwrap_or("The service gave no reason.");
        let detail = format!("Check that the service connection may list the secrets of {vault}. {reason}");
        return Err(Error::new("Cannot read the Key Vault", detail).at("key_vault"));
    }
    let page = reply.text("result[0]").and_then(|text| text.parse().ok());
    page.ok_or_else(|| malformed(address.path(), "the vault's list of secrets"))
}
