//! Comparing what we send with what Azure holds.

use tfkeel_sdk::{Json, json, merge_patch};

use super::{fields::squeezed, id};

/// The PATCH that turns `live` into `wanted`; `{}` if they are equal.
///
/// Some services merge a nested object and others replace it. So each setting that changed is sent whole, with a null
/// for what has gone from it. Tags are always replaced.
pub fn patch_between(live: &Json, wanted: &Json) -> Json {
    let Json::Object(changes) = merge_patch(live, wanted) else { return wanted.clone() };
    let entry = |(key, change): (String, Json)| {
        let [old, new] = [live, wanted].map(|side| side.get(&key).unwrap_or(&Json::Null));
        let sent = match key.as_str() {
            "properties" if old.is_object() => patch_between(old, new),
            "tags" if new.is_null() => json!({}),
            "tags" => new.clone(),
            _ => completed(change, new),
        };
        (key, sent)
    };
    changes.into_iter().map(entry).collect()
}

/// `change`, with the unchanged parts of `whole` too.
fn completed(change: Json, whole: &Json) -> Json {
    let (Json::Object(mut entries), Some(all)) = (change, whole.as_object()) else { return whole.clone() };
    for (key, part) in all {
        let changed = entries.remove(key).unwrap_or_default();
        entries.insert(key.clone(), completed(changed, part));
    }
    entries.into()
}

/// Whether `live` could be what `sent` made: it contradicts nothing. Azure respells, reorders, adds and withholds.
pub(super) fn resembles(sent: &Json, live: &Json) -> bool {
    match (sent, live) {
        (Json::Null, _) | (_, Json::Null) => true,
        (Json::Object(sent), Json::Object(live)) => {
            sent.iter().all(|(key, part)| live.get(key).is_none_or(|held| resembles(part, held)))
        }
        (Json::Array(sent), Json::Array(live)) => sent.iter().all(|item| live.iter().any(|held| resembles(item, held))),
        // A role's ID comes back with another scope.
        (Json::String(sent), Json::String(live)) if sent.starts_with('/') => id::same(id::name(sent), id::name(live)),
        (Json::String(sent), Json::String(live)) => sent.is_empty() || squeezed(sent) == squeezed(live),
        _ => sent == live,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_setting_is_sent_whole() {
        let live = json!({"tags": {"a": "1", "b": "2"}, "properties": {"same": 1, "rules": {"x": 1, "y": 2, "z": 3}}});
        let wanted = json!({"tags": {"a": "1"}, "properties": {"same": 1, "rules": {"x": 1, "y": 5}}});
        assert_eq!(
            patch_between(&live, &wanted),
            json!({"tags": {"a": "1"}, "properties": {"rules": {"x": 1, "y": 5, "z": null}}})
        );
        assert_eq!(patch_between(&live, &live), json!({}));
    }

    #[test]
    fn only_a_contradiction_tells_objects_apart() {
        let sent = json!({"location": "West Europe", "zones": ["2", "1"], "secret": "s"});
        assert!(resembles(&sent, &json!({"location": "westeurope", "zones": ["1", "2"], "etag": "e"})));
        assert!(!resembles(&sent, &json!({"location": "northeurope"})));
    }
}
