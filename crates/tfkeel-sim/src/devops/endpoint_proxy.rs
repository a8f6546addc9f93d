//! Requests that the service makes through an endpoint: a connection test, and a Key Vault's
//! list of secrets. Nothing is contacted; the vaults are documents under `/keyvaults`.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, required};
use super::endpoints;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};
use crate::store::Store;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "cc63bb57-2a5f-4a7a-b79c-c142d308657e",
    area: "serviceendpoint",
    resource: "endpointproxy",
    template: "{project}/_apis/{area}/{resource}",
    release: Release::Released(1),
    routes: &[Route::Project("POST serviceendpoint/endpointproxy", execute)],
}];

/// Key Vault's own page size.
const SECRETS_PER_PAGE: usize = 25;

pub(super) fn add_secret(store: &mut Store, vault: &str, name: &str) {
    store.put(&format!("{}/{}", secrets(vault), escape(name)), secret(vault, name));
}

fn secret(vault: &str, name: &str) -> Value {
    json!({"id": format!("https://{vault}.vault.tfkeel.test/secrets/{name}"), "attributes": {"enabled": true}})
}

fn secrets(vault: &str) -> String {
    format!("/keyvaults/{}/secrets", escape(vault))
}

fn execute(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    if !body.has("serviceEndpointDetails") {
        let id = context.call.parameter("endpointId").ok_or_else(|| invalid("endpointId is needed."))?;
        endpoints::check_reference(context, id)?;
    }
    Ok(Reply::ok(match required(&body, "dataSourceDetails.dataSourceName")? {
        "TestConnection" => json!({"statusCode": "ok", "errorMessage": "", "result": []}),
        "AzureKeyVaultSecrets" | "AzureKeyVaultSecretsWithSkipToken" => {
            list_secrets(context, &body.copy("dataSourceDetails.parameters"))?
        }
        other => return Err(invalid(format!("The simulator has no data source {other}."))),
    }))
}

fn list_secrets(context: &Context, parameters: &Value) -> Result<Value, Refusal> {
    let vault = required(parameters, "KeyVaultName")?;
    let sample = secret(vault, "sample");
    let mut all: Vec<_> = context.state.store.list(&secrets(vault)).collect();
    if all.is_empty() && !context.settings.check_references {
        all.push(&sample);
    }
    if all.is_empty() {
        return Ok(
            json!({"statusCode": "badRequest", "errorMessage": format!("There is no vault {vault}."), "result": []}),
        );
    }
    let start: usize = parameters.text("SkipToken").parse().unwrap_or(0);
    let size = SECRETS_PER_PAGE.min(context.settings.page_size);
    let end = start.saturating_add(size);
    let next = (end < all.len()).then(|| format!("https://{vault}.vault.tfkeel.test/secrets?$skiptoken={end}"));
    let page = json!({"value": Vec::from_iter(all.into_iter().skip(start).take(size)), "nextLink": next});
    // The vault's reply is passed on as text.
    Ok(json!({"statusCode": "ok", "errorMessage": "", "result": [page.to_string()]}))
}
