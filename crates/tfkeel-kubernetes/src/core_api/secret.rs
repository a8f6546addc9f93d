//! A secret. Four arguments share its one map of data.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    formats,
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "Secret", "secrets");
const REVISIONS: [&str; 2] = ["data_wo_revision", "binary_data_wo_revision"];

pub fn resource() -> Resource<Client> {
    let revision = |name, of| integer(name).between(1, i64::MAX).requires(&[of]).unmapped().replaces_when(is_sealed);
    let fields = KIND.with([
        text("data")
            .sensitive()
            .optional_computed()
            .follows(&REVISIONS)
            .read_by(other_keys)
            .replaces_when(is_sealed)
            .example(json!({"user": "one"}))
            .example(json!({"password": "two"}))
            .doc("Values as text. It holds every key that `binary_data` does not name."),
        binary("binary_data")
            .sensitive()
            .read_by(named_keys)
            .replaces_when(is_sealed)
            .example(json!({"seed": "AAEC/w=="}))
            .example(json!({"key.der": "/v8="}))
            .doc("Values in base64."),
        // Not `sensitive`: a mark that upstream lacks would plan an update after every switch of provider.
        text("data_wo")
            .write_only("data_wo_revision")
            .requires(&["data_wo_revision"])
            .conflicts_with(&["data"])
            .example(json!({"user": "hidden-from-state"}))
            .example(json!({"password": "hidden-from-plans"}))
            .doc("As `data`, but kept out of the plan and the state."),
        binary("binary_data_wo")
            .write_only("binary_data_wo_revision")
            .requires(&["binary_data_wo_revision"])
            .conflicts_with(&["binary_data"])
            .example(json!({"seed": "aGlkZGVuIHNlZWQ="}))
            .example(json!({"key": "aGlkZGVuIGtleQ=="}))
            .doc("As `binary_data`, but kept out of the plan and the state."),
        revision("data_wo_revision", "data_wo").doc("Change this to send `data_wo` again."),
        revision("binary_data_wo_revision", "binary_data_wo").doc("Change this to send `binary_data_wo` again."),
        string("type").default("Opaque").replaces().doc("What it is for, which decides the keys that it must have."),
        boolean("immutable").replaces_when(is_sealed).doc("Whether the data is final, so that a change replaces it."),
        boolean("wait_for_service_account_token")
            .default(true)
            .local()
            .doc("Whether a create waits for the cluster to fill in a service account's token."),
    ]);
    KIND.resource("Passwords, keys and other confidential values.", fields, Secret)
        .timeouts(Timeouts::minutes(1, 20, 20, 20))
        // So that the types that refer to one are tried outside the default namespace.
        .tried_with("metadata.namespace", "kube-public")
}

pub fn data_source() -> DataSource<Client> {
    let fields = [
        text("data")
            .computed()
            .sensitive()
            .read_by(other_keys)
            .doc("As text, every key that `binary_data` does not name."),
        string_map("binary_data")
            .sensitive()
            .not_sent()
            .read_by(|secret, held| Some(picked(secret, held, "binary_data", Some(""))))
            .doc("The keys to read in base64. Give each the value `\"\"`, which the read replaces."),
        string("type").computed().doc("What the secret is for."),
        boolean("immutable").computed().doc("Whether its data is final."),
    ];
    KIND.data_source("An existing secret. If there is none, `data` is null.", fields)
        .tried_with("metadata.name", "${kubernetes_secret_v1.metadata.name}")
        .tried_with("metadata.namespace", "${kubernetes_secret_v1.metadata.namespace}")
}

fn text(name: &'static str) -> Field {
    string_map(name).at("data").sent_as(codec::each(codec::base64()))
}

fn binary(name: &'static str) -> Field {
    string_map(name).at("data").format(&formats::BYTES)
}

fn is_sealed(prior: &Value, _planned: &Value) -> bool {
    prior.flag("immutable")
}

fn named_keys(secret: &Json, held: &Value) -> Option<Json> {
    Some(picked(secret, held, "binary_data", None))
}

/// Beside write-only values, any key that the state lacks may be one of them, and must stay out of it.
fn other_keys(secret: &Json, held: &Value) -> Option<Json> {
    if REVISIONS.iter().any(|revision| !held.get(revision).is_zero()) {
        return Some(picked(secret, held, "data", None));
    }
    let mut data = secret.at("data").as_object()?.clone();
    data.retain(|key, _| held.get("binary_data").get(key).is_null());
    Some(data.into())
}

/// The stored values of the keys that the argument `map` has.
fn picked(secret: &Json, held: &Value, map: &str, if_missing: Option<&str>) -> Json {
    let keys = held.get(map).entries().filter(|(_, value)| !value.is_null()).map(|(key, _)| key);
    keys.filter_map(|key| Some((key, secret.at("data").get(key).and_then(Json::as_str).or(if_missing)?))).collect()
}

struct Secret;

#[async_trait]
impl Conduct for Secret {
    /// No state tells which keys were write-only, so a new revision keeps only those that are configured.
    fn amend(&self, call: &Call, secret: &mut Json) {
        let Some(Json::Object(data)) = secret.at_mut("data") else { return };
        if REVISIONS.iter().any(|revision| call.changed(revision)) {
            let maps = ["data", "binary_data", "data_wo", "binary_data_wo"].map(|map| call.values().get(map));
            data.retain(|key, _| maps.iter().any(|map| map.get(key).as_str().is_some()));
        }
    }

    /// An import has no configuration to say which keys are binary, so it takes those that are not text.
    fn conceal(&self, call: &mut Call, secret: &mut Json) {
        if call.is_import() {
            let is_text = |value: &Json| {
                STANDARD.decode(value.as_str().unwrap_or_default()).is_ok_and(|bytes| str::from_utf8(&bytes).is_ok())
            };
            let binary = secret.at("data").as_object().into_iter().flatten().filter(|(_, value)| !is_text(value));
            call.set("binary_data", Value::object(binary.map(|(key, value)| (key.clone(), Value::from_json(value)))));
        }
    }

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, secret: Json) -> Result<Json> {
        let is_token = call.text("type") == Some("kubernetes.io/service-account-token");
        if !(is_token && call.prior().is_null() && call.flag("wait_for_service_account_token")) {
            return Ok(secret);
        }
        let is_filled = |secret: Option<&Json>| match secret {
            Some(secret) if secret.text("data.token").is_some() => Ok(Progress::Done(secret.clone())),
            Some(_) => Ok(Progress::Waiting("the cluster has not filled it in".to_owned())),
            None => Err(Error::new(
                format!("The cluster deleted {path}"),
                "It does so when the annotation kubernetes.io/service-account.name names no service account in that \
                 namespace. Create the account first.",
            )),
        };
        client.wait_until(path, &format!("the token in {path}"), is_filled).await
    }
}
