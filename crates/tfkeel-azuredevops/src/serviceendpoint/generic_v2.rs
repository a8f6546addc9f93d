//! `azuredevops_serviceendpoint_generic_v2`, and its data source.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, PARAMETERS, SCHEME, description, is_given, lookup, name, sharing, url};
use crate::Client;

const SECRETS: &str = "authorization_parameters";

static SERVER_URL: Format = format::HTTP_URL.any_case();
static WORD: Format = format::NOT_BLANK.any_case();

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        name("name"),
        description(),
        string("type")
            .required()
            .replaces()
            .format(&WORD)
            .example("githubenterprise")
            .example("subversion")
            .doc("The type, as `azuredevops_serviceendpoint_types` names it."),
        url("server_url").format(&SERVER_URL),
        string("authorization_scheme")
            .required()
            .replaces()
            .format(&WORD)
            .at(SCHEME)
            .example("UsernamePassword")
            .example("Token")
            .doc("How it signs in."),
        string_map(SECRETS)
            .sensitive()
            .never_returned()
            .written_by(write_secrets)
            .example(json!({"username": "first-${n}", "password": "Hidden-one-${n}"}))
            .example(json!({"password": "Hidden-two-${n}"}))
            .doc("What the scheme takes."),
        string_map("parameters")
            .at("data")
            .read_by(read_data)
            .example(json!({"acceptUntrustedCerts": "true"}))
            .example(json!({"acceptUntrustedCerts": "false"}))
            .doc("The type's other settings."),
        sharing::exhaustive_field(),
    ]);
    Endpoint::of_any_type().bare_resource("A service connection of any type.", fields.with_write_only_form(SECRETS))
}

pub(super) fn data_source() -> DataSource<Client> {
    let find = lookup::Find { id: "id", name: "name" };
    let shown = lookup::picked(&resource().block, &["type", "server_url", "authorization_scheme"]);
    let fields =
        find.fields("azuredevops_serviceendpoint_generic_v2").and(shown.into_iter().map(lookup::output)).and([
            string_map(SECRETS)
                .computed()
                .read_by(|endpoint, _| inputs(endpoint.at(PARAMETERS), &Value::Null))
                .doc("What the scheme was given. Secrets are empty."),
            string_map("data")
                .computed()
                .read_by(|endpoint, _| inputs(endpoint.at("data"), &Value::Null))
                .doc("The type's other settings."),
            string_set("shared_project_ids")
                .computed()
                .read_by(sharing::all_others)
                .doc("The other projects that may use it."),
        ]);
    DataSource::new("Finds a service connection of any type.", fields.exactly_one_of(&["name", "id"]), find)
        .timeout(Duration::from_mins(1))
}

/// No state says which keys a write-only map had, so a change replaces them all.
fn write_secrets(writing: Writing<'_>, endpoint: &mut Json) -> Result<(), String> {
    let is_changed = [SECRETS, "authorization_parameters_wo_version"]
        .iter()
        .any(|field| writing.siblings.at(field) != writing.prior.at(field));
    match (writing.value, endpoint.at_mut(PARAMETERS)) {
        (Json::Object(given), Some(Json::Object(held))) if !is_changed => held.extend(given),
        (given @ Json::Object(_), _) => endpoint.put(PARAMETERS, given),
        _ if is_given(writing.siblings, SECRETS) => {}
        _ => endpoint.put(PARAMETERS, json!({})),
    }
    Ok(())
}

/// Leaves out the keys that the service has added, but for an import.
fn read_data(endpoint: &Json, held: &Value) -> Option<Json> {
    let (mut found, known) = (inputs(endpoint.at("data"), held.at("parameters"))?, held.at("parameters"));
    if held.has("name") {
        found = known
            .entries()
            .filter_map(|(key, _)| {
                let (_, value) = found.as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(key))?;
                Some((key, value.clone()))
            })
            .collect();
    }
    Some(found)
}

/// The inputs in `part`. One that the service hides is as in `known`, or else empty.
fn inputs(part: &Json, known: &Value) -> Option<Json> {
    let shown = |key: &str, value: &Json| match value {
        Json::Null => known.get(key).as_str().unwrap_or_default().into(),
        _ => value.clone(),
    };
    Some(part.as_object()?.iter().map(|(key, value)| (key.as_str(), shown(key, value))).collect())
}
