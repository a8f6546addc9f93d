//! A manifest as the body of an apply, checked against its kind's schema.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::prelude::*;

use super::{
    address::{name_at, spelt},
    field_path::FieldPath,
    kinds::suggestion,
    shape::without_server_fields,
};
use crate::client::{Schema, ServedKind};

pub(super) fn is_secret(manifest: &Value) -> bool {
    manifest.text("apiVersion") == Some("v1") && manifest.text("kind") == Some("Secret")
}

/// Whether a controller writes the rules of this cluster role, of which the manifest has none.
pub(super) fn has_aggregated_rules(manifest: &Value) -> bool {
    manifest.text("kind") == Some("ClusterRole") && manifest.has("aggregationRule") && manifest.get("rules").is_empty()
}

/// The body, or a sentence for each thing that the cluster would refuse. What is unknown passes.
pub(super) fn build(manifest: &Value, kind: &ServedKind) -> Result<Json, Vec<String>> {
    let mut problems = Vec::from_iter(namespace_problem(manifest, kind));
    let sent = manifest.entries().filter(|(key, _)| *key != "status");
    let mut body = fit_entries(sent, kind.shape(), &FieldPath::default(), &mut problems);
    without_server_fields(&mut body);
    if has_aggregated_rules(manifest) {
        body.take_at("rules");
    }
    // The server would record us as the owner of `stringData`, which it never stores, and so release no removed key.
    if is_secret(manifest)
        && let Json::Object(plain) = body.take_at("stringData")
    {
        let mut data = body.take_at("data").as_object().cloned().unwrap_or_default();
        data.extend(plain.into_iter().filter_map(|(key, text)| Some((key, STANDARD.encode(text.as_str()?).into()))));
        body.put("data", data);
    }
    if problems.is_empty() { Ok(body) } else { Err(problems) }
}

fn namespace_problem(manifest: &Value, kind: &ServedKind) -> Option<String> {
    match (kind.namespaced, name_at(manifest, "metadata.namespace")) {
        _ if manifest.at("metadata.namespace").is_unknown() => None,
        (true, None) => Some(format!("metadata.namespace is missing, and every {} is in one. Set it.", kind.name)),
        (false, Some(_)) => Some(format!("metadata.namespace is set, but a {} is cluster-wide. Remove it.", kind.name)),
        _ => None,
    }
}

fn fit_entries<'a>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    schema: &Schema,
    path: &FieldPath,
    problems: &mut Vec<String>,
) -> Json {
    let mut fitted = serde_json::Map::new();
    for (key, value) in entries.filter(|(_, value)| !value.is_null() && !value.is_unknown()) {
        match (schema.entry(key), schema) {
            (Some(inner), _) => _ = fitted.insert(key.to_owned(), fit(value, inner, &path.key(key), problems)),
            (None, Schema::Struct { fields, .. }) => {
                let hint = suggestion(key, fields.keys().map(String::as_str));
                problems.push(format!("{} is not a field that the cluster knows.{hint}", path.key(key)));
            }
            (None, _) => {}
        }
    }
    fitted.into()
}

/// Converts between strings, numbers and flags as Terraform would, and leaves out nulls.
fn fit(value: &Value, schema: &Schema, path: &FieldPath, problems: &mut Vec<String>) -> Json {
    let converted = |ty| value.clone().convert(&ty).map(|scalar| scalar.to_json());
    let fitted = match (schema, value.untyped()) {
        (Schema::Struct { .. } | Schema::Map(_) | Schema::Free, Value::Map(_)) => {
            Some(fit_entries(value.entries(), schema, path, problems))
        }
        (Schema::List(..) | Schema::Free, Value::List(items)) => {
            let known = items.iter().enumerate().filter(|(_, item)| !item.is_null() && !item.is_unknown());
            Some(known.map(|(index, item)| fit(item, schema.element(), &path.index(index), problems)).collect())
        }
        (Schema::Free, scalar) => Some(scalar.to_json()),
        (Schema::IntOrText, scalar) => {
            spelt(scalar).map(|text| text.parse::<i64>().map_or_else(|_| text.into(), Json::from))
        }
        (Schema::Text, _) => converted(Type::String),
        (Schema::Number, _) => converted(Type::Number),
        (Schema::Flag, _) => converted(Type::Bool),
        _ => None,
    };
    fitted.unwrap_or_else(|| {
        let expected = match schema {
            Schema::Text => "a string",
            Schema::IntOrText => "a whole number or a string",
            Schema::Number => "a number",
            Schema::Flag => "true or false",
            Schema::List(..) => "a list",
            Schema::Struct { .. } | Schema::Map(_) | Schema::Free => "an object",
        };
        problems.push(format!("{path} must be {expected}, and is {}.", Type::of(value).noun()));
        Json::Null
    })
}
