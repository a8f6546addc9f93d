//! The part of an object that one manager has applied, as its `managedFields` record it.

use tfkeel_sdk::prelude::*;

/// What `manager` must apply again to keep all that it has.
pub fn applied_by(object: &Json, manager: &str) -> Json {
    let fields = fields_of(object, manager).filter(|fields| members(fields).next().is_some());
    fields.map_or(json!({}), |fields| part(&fields, object))
}

/// Whether `fields` name this key of the map at the dotted `path`.
pub fn has_key(fields: &Json, path: &str, key: &str) -> bool {
    path.split('.').chain([key]).try_fold(fields, |fields, name| fields.get(format!("f:{name}"))).is_some()
}

/// The fields that `manager` has applied to the object.
pub fn fields_of(live: &Json, manager: &str) -> Option<Json> {
    let ours = |entry: &&Json| {
        entry.text("manager") == Some(manager)
            && entry.text("operation") == Some("Apply")
            && entry.text("subresource").is_none()
    };
    let entries = live.items("metadata.managedFields");
    let mut fields = entries.iter().find(ours)?.at("fieldsV1").clone();
    entries.iter().for_each(|entry| mark_shells(&mut fields, entry.at("fieldsV1")));
    Some(fields)
}

/// `{}` stands both for all of a value and for an object that was applied empty or whose fields were all taken. It is
/// the latter if another manager has fields in it.
fn mark_shells(ours: &mut Json, theirs: &Json) {
    let (Json::Object(ours), Json::Object(theirs)) = (ours, theirs) else { return };
    for (name, inner) in ours.iter_mut() {
        theirs.get(name).into_iter().for_each(|theirs| mark_shells(inner, theirs));
    }
    if ours.is_empty() && !theirs.is_empty() {
        ours.insert(".".to_owned(), json!({}));
    }
}

/// `.` stands for the value itself, and is no member.
fn members(fields: &Json) -> impl Iterator<Item = (&str, &str, &Json)> {
    let entries = fields.as_object().into_iter().flatten();
    entries.filter_map(|(step, inner)| step.split_once(':').map(|(form, name)| (form, name, inner)))
}

fn part(fields: &Json, value: &Json) -> Json {
    match value {
        _ if *fields == json!({}) => value.clone(),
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

    #[test]
    fn what_was_applied_empty_does_not_take_in_what_others_put_there() {
        let entry = |manager, fields| json!({"manager": manager, "operation": "Apply", "fieldsV1": fields});
        let ours = entry("us", json!({"f:data": {}, "f:env": {}}));
        let theirs = entry("them", json!({"f:data": {"f:a": {}}, "f:env": {"k:{\"name\":\"A\"}": {}}}));
        let object = json!({"metadata": {"managedFields": [ours, theirs]}, "data": {"a": "1"}, "env": [{"name": "A"}]});
        assert_eq!(applied_by(&object, "us"), json!({"data": {}, "env": []}));
    }
}
