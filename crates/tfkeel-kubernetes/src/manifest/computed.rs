//! Leaving to others what they have put at the paths of `computed_fields`, such as an autoscaler's replicas.

use tfkeel_sdk::prelude::*;

use super::field_path::FieldPath;

/// Puts the `live` value in `body` wherever a `computed` field is as it was in the `former` body.
///
/// Ours would conflict with it or undo it, and leaving the field out would remove one that nobody else has set.
pub(super) fn keep_live(body: &mut Json, former: &Json, live: &Json, computed: &[FieldPath], path: &FieldPath) {
    let is_computed = FieldPath::any_covers(computed, path);
    match body {
        Json::Object(entries) => {
            for (key, entry) in entries {
                let [former, live] = [former, live].map(|object| object.get(key).unwrap_or(&Json::Null));
                keep_live(entry, former, live, computed, &path.key(key));
            }
        }
        _ if is_computed && body == former && !live.is_null() => body.clone_from(live),
        Json::Array(items) if !is_computed => {
            for (index, item) in items.iter_mut().enumerate() {
                let [former, live] = [former, live].map(|list| partner(item, index, list).unwrap_or(&Json::Null));
                keep_live(item, former, live, computed, &path.index(index));
            }
        }
        _ => {}
    }
}

/// An element that has a name may have moved.
fn partner<'a>(item: &Json, index: usize, list: &'a Json) -> Option<&'a Json> {
    let (items, is_namesake) = (list.as_array()?, |other: &&Json| other.text("name") == item.text("name"));
    items.get(index).filter(is_namesake).or_else(|| item.text("name").and(items.iter().find(is_namesake)))
}
