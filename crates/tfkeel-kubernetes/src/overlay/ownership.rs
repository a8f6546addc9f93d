//! The part of an object that one manager has applied, as its `managedFields` record it.

use tfkeel_sdk::prelude::*;

/// What `manager` must apply again to keep all that it has.
pub fn applied_by(object: &Json, manager: &str) -> Json {
    let is_own = |entry: &&Json| {
        entry.text("manager") == Some(manager)
            && entry.text("operation") == Some("Apply")
            && entry.text("subresource").is_none()
    };
    let fields = object.items("metadata.managedFields").iter().find(is_own).map(|entry| entry.at("fieldsV1"));
    fields.filter(|fields| members(fields).next().is_some()).map_or(json!({}), |fields| part(fields, object))
}

/// `.` stands for the value itself, and is no member.
fn members(fields: &Json) -> impl Iterator<Item = (&str, &str, &Json)> {
    let entries = fields.as_object().into_iter().flatten();
    entries.filter_map(|(step, inner)| step.split_once(':').map(|(form, name)| (form, name, inner)))
}

fn part(fields: &Json, value: &Json) -> Json {
    match value {
        _ if members(fields).next().is_none() => value.clone(),
        Json::Object(entries) => {
            members(fields).filter_map(|(_, name, inner)| Some((name, part(inner, entries.get(name)?)))).collect()
        }
        Json::Array(items) => items.iter().filter_map(|item| element(fields, item)).collect(),
        _ => value.clone(),
    }
}

/// An element of a set is named by its value, and one of a list by its keys.
fn element(fields: &Json, item: &Json) -> Option<Json> {
    members(fields).find_map(|(form, name, inner)| match (form, name.parse::<Json>().ok()?) {
        ("v", value) => (value == *item).then_some(value),
        ("k", Json::Object(mut keys)) if keys.iter().all(|(key, value)| item.get(key) == Some(value)) => {
            keys.extend(part(inner, item).as_object()?.clone());
            Some(keys.into())
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_manager_applied_is_taken() {
        let fields = json!({
            "f:metadata": {"f:labels": {"f:a.io/b": {}}, "f:finalizers": {"v:\"ours\"": {}}},
            "f:ports": {"k:{\"port\":80,\"protocol\":\"TCP\"}": {".": {}, "f:port": {}, "f:name": {}}},
            "f:atomic": {},
        });
        let entry = |operation, fields| json!({"manager": "us", "operation": operation, "fieldsV1": fields});
        let object = json!({
            "metadata": {
                "labels": {"a.io/b": "1", "theirs": "2"},
                "finalizers": ["theirs", "ours"],
                "managedFields": [entry("Update", json!({"f:other": {}})), entry("Apply", fields)],
            },
            "ports": [{"port": 81, "protocol": "TCP"}, {"port": 80, "protocol": "TCP", "name": "web", "nodePort": 1}],
            "atomic": [1, 2],
            "other": true,
        });
        let expected = json!({
            "metadata": {"labels": {"a.io/b": "1"}, "finalizers": ["ours"]},
            "ports": [{"port": 80, "protocol": "TCP", "name": "web"}],
            "atomic": [1, 2],
        });
        assert_eq!(applied_by(&object, "us"), expected);
        assert_eq!(applied_by(&object, "nobody"), json!({}));
    }
}
