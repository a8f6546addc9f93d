//! Keeping what `sensitive_fields` names out of `object`, and out of the cluster's messages.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::prelude::*;

use super::{
    body::is_secret,
    field_path::{FieldPath, Step},
};

/// kubectl leaves a copy of the whole manifest here.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// Hiding shorter text would garble a message, and so show what it is.
const SHORTEST_HIDDEN: usize = 4;

/// The paths that `sensitive_fields` names, and those at which the same values turn up.
pub(super) fn paths(values: &Value) -> Vec<FieldPath> {
    let mut paths = FieldPath::listed(values, "sensitive_fields");
    if is_secret(values.get("manifest")) {
        let twins: Vec<_> = paths.iter().filter_map(twin).collect();
        paths.extend(twins);
    }
    if !paths.is_empty() {
        paths.push(FieldPath::default().key("metadata").key("annotations").key(LAST_APPLIED));
    }
    paths
}

/// A Secret's `stringData` comes back as `data`.
fn twin(path: &FieldPath) -> Option<FieldPath> {
    let (Step::Key(first), rest) = path.0.split_first()? else { return None };
    let other = [("data", "stringData"), ("stringData", "data")].into_iter().find(|pair| pair.0 == first)?.1;
    Some(FieldPath([&[Step::Key(other.to_owned())], rest].concat()))
}

pub(super) fn blank(object: &mut Json, paths: &[FieldPath]) {
    for path in paths {
        path.find(object).into_iter().for_each(|found| *found = Json::Null);
    }
}

/// The server quotes the values that it refuses.
pub(super) fn hide(mut error: Error, values: &Value) -> Error {
    let (mut manifest, mut paths) = (values.get("manifest").to_json(), paths(values));
    if is_secret(values.get("manifest")) {
        paths.extend(["data", "stringData"].map(|key| FieldPath::default().key(key)));
    }
    let mut secrets = Vec::new();
    for path in paths {
        path.find(&mut manifest).into_iter().for_each(|found| spellings(found, &mut secrets));
    }
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    for secret in secrets.iter().filter(|secret| secret.len() >= SHORTEST_HIDDEN) {
        error.detail = error.detail.replace(secret, "(sensitive)");
    }
    error
}

fn spellings(json: &Json, found: &mut Vec<String>) {
    match json {
        Json::String(text) => {
            found.extend([text.clone(), json.to_string().trim_matches('"').to_owned(), STANDARD.encode(text)]);
            found.extend(STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok()));
        }
        Json::Number(number) => found.push(number.to_string()),
        Json::Array(items) => items.iter().for_each(|item| spellings(item, found)),
        Json::Object(entries) => entries.values().for_each(|entry| spellings(entry, found)),
        Json::Null | Json::Bool(_) => {}
    }
}
