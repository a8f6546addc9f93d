//! Reading and editing a service's JSON by path, with no step that can panic.

use std::borrow::Cow;

use serde_json::{Map, Value as Json};

/// Paths into JSON.
///
/// A path is keys joined by dots; `\.` is a dot within a key. `list[0]` is an element by position, and
/// `list[kind=Job]` the first whose `kind` is `Job`. A key that is not there as written matches in any case, because
/// Azure does not keep it. Paths are the programmer's: never put a user's text into one.
pub trait Document {
    /// The value at `path`; null if there is none.
    fn at(&self, path: &str) -> &Json;

    /// The value at `path`, if there is one, to change.
    fn at_mut(&mut self, path: &str) -> Option<&mut Json>;

    /// Sets the value at `path`, making what leads to it.
    fn put(&mut self, path: &str, value: impl Into<Json>);

    /// Removes and returns the value at `path`; null if there was none.
    fn take_at(&mut self, path: &str) -> Json;

    /// The text at `path`, unless it is missing or empty.
    fn text(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty())
    }

    /// Whether the value at `path` is `true`.
    fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool() == Some(true)
    }

    /// The elements of the array at `path`; none if it is anything else.
    fn items(&self, path: &str) -> &[Json] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }
}

enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
    Where(&'a str, &'a str),
}

fn first_step(path: &str) -> Option<(Step<'_>, &str)> {
    let path = path.strip_prefix('.').unwrap_or(path);
    if let Some((selector, rest)) = path.strip_prefix('[').and_then(|inner| inner.split_once(']')) {
        let step = match selector.split_once('=') {
            Some((key, value)) => Step::Where(key, value),
            None => Step::Index(selector.parse().ok()?),
        };
        return Some((step, rest));
    }
    let mut previous = 0;
    let end =
        path.bytes().position(|byte| matches!(byte, b'.' | b'[') & (std::mem::replace(&mut previous, byte) != b'\\'));
    let (key, rest) = path.split_at_checked(end.unwrap_or(path.len()))?;
    let key: Cow<'_, str> = if key.contains('\\') { key.replace('\\', "").into() } else { key.into() };
    (!key.is_empty()).then_some((Step::Key(key), rest))
}

fn spelling<'a>(entries: &'a Map<String, Json>, key: &'a str) -> &'a str {
    match entries.contains_key(key) {
        true => key,
        false => entries.keys().find(|held| held.eq_ignore_ascii_case(key)).map_or(key, String::as_str),
    }
}

/// Whether `json` is the scalar that `text` spells, in any case.
pub(crate) fn spells(json: &Json, text: &str) -> bool {
    match json {
        Json::String(own) => own.eq_ignore_ascii_case(text),
        Json::Bool(flag) => text.parse() == Ok(*flag),
        Json::Number(number) => number.to_string() == text,
        _ => false,
    }
}

impl Step<'_> {
    fn position(&self, items: &[Json]) -> Option<usize> {
        match self {
            Self::Key(_) => None,
            Self::Index(index) => (*index < items.len()).then_some(*index),
            Self::Where(key, value) => items.iter().position(|item| spells(item.at(key), value)),
        }
    }

    fn find_mut<'j>(&self, json: &'j mut Json) -> Option<&'j mut Json> {
        match (self, json) {
            (Self::Key(key), Json::Object(entries)) => {
                let key = spelling(entries, key).to_owned();
                entries.get_mut(&key)
            }
            (_, Json::Array(items)) => self.position(items).and_then(|index| items.get_mut(index)),
            _ => None,
        }
    }

    fn make(&self, json: &mut Json) {
        match (self, &mut *json) {
            (Self::Key(key), Json::Object(entries)) => _ = entries.insert(key.to_string(), Json::Null),
            (Self::Key(key), _) => *json = [(key.as_ref(), Json::Null)].into_iter().collect(),
            (Self::Index(index), Json::Array(items)) => items.resize(index + 1, Json::Null),
            (Self::Where(key, value), Json::Array(items)) => items.push([(*key, *value)].into_iter().collect()),
            _ => {
                *json = Json::Array(Vec::new());
                self.make(json);
            }
        }
    }
}

impl Document for Json {
    fn at(&self, path: &str) -> &Json {
        let Some((step, rest)) = first_step(path) else { return self };
        let inner = match (&step, self) {
            (Step::Key(key), Json::Object(entries)) => {
                entries.get(&**key).or_else(|| entries.get(spelling(entries, key)))
            }
            (_, Json::Array(items)) => step.position(items).and_then(|index| items.get(index)),
            _ => None,
        };
        inner.map_or(&Json::Null, |inner| inner.at(rest))
    }

    fn at_mut(&mut self, path: &str) -> Option<&mut Json> {
        match first_step(path) {
            Some((step, rest)) => step.find_mut(self)?.at_mut(rest),
            None => Some(self),
        }
    }

    fn put(&mut self, path: &str, value: impl Into<Json>) {
        let Some((step, rest)) = first_step(path) else { return *self = value.into() };
        if step.find_mut(self).is_none() {
            step.make(self);
        }
        if let Some(inner) = step.find_mut(self) {
            inner.put(rest, value);
        }
    }

    fn take_at(&mut self, path: &str) -> Json {
        let Some((step, rest)) = first_step(path) else { return self.take() };
        let taken = match (&step, self) {
            (_, json) if !rest.is_empty() => step.find_mut(json).map(|inner| inner.take_at(rest)),
            (Step::Key(key), Json::Object(entries)) => {
                let key = spelling(entries, key).to_owned();
                entries.remove(&key)
            }
            (_, Json::Array(items)) => step.position(items).map(|index| items.remove(index)),
            _ => None,
        };
        taken.unwrap_or_default()
    }
}

/// The JSON merge patch (RFC 7386) that turns `before` into `after`: `{}` if they are equal objects.
pub fn merge_patch(before: &Json, after: &Json) -> Json {
    let (Json::Object(before), Json::Object(after)) = (before, after) else { return after.clone() };
    let removed = before.keys().filter(|key| !after.contains_key(*key)).map(|key| (key, Json::Null));
    let changed = after.iter().filter_map(|(key, new)| {
        let old = before.get(key).unwrap_or(&Json::Null);
        (old != new).then(|| (key, merge_patch(old, new)))
    });
    removed.chain(changed).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn paths_make_find_and_remove() {
        let mut document = Json::Null;
        document.put("triggers[kind=push].branch", "main");
        document.put("pools[0].labels.app\\.io/name", "web");
        assert_eq!(
            document,
            json!({"triggers": [{"kind": "push", "branch": "main"}], "pools": [{"labels": {"app.io/name": "web"}}]})
        );
        assert_eq!(document.text("Triggers[kind=PUSH].branch"), Some("main"));
        assert_eq!(document.take_at("triggers[kind=push]"), json!({"kind": "push", "branch": "main"}));
        assert_eq!(document.at("triggers"), &json!([]));
        assert_eq!(document.at("pools.labels[3].x"), &Json::Null);
    }

    #[test]
    fn a_patch_has_only_the_difference() {
        let before = json!({"a": {"kept": 1, "gone": 2}, "list": [1], "same": {}});
        let after = json!({"a": {"kept": 1, "new": 3}, "list": [1, 2], "same": {}});
        assert_eq!(merge_patch(&before, &after), json!({"a": {"gone": null, "new": 3}, "list": [1, 2]}));
    }
}
