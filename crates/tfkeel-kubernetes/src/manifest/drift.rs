//! Telling what others changed from what the cluster made of our own write.
//!
//! A value that differs from the manifest's is the cluster's doing (a default, a webhook, another spelling) as long as
//! we still own the field and it is what we last saw. Anything else is drift.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::prelude::*;

use super::{
    address::{NAMING, spelt},
    body::{has_aggregated_rules, is_secret},
    field_path::FieldPath,
    resource::{computed_paths, manager},
    sensitive,
    shape::SERVER_METADATA,
};
use crate::{
    client::{Pairing, Schema},
    shared::ownership::fields_of,
};

/// The state's manifest, with the values that others have put in place of ours.
pub(super) fn manifest_as_found(state: &Value, live: &Json, schema: &Schema) -> Value {
    let manifest = state.get("manifest");
    let mut ignored = computed_paths(state);
    ignored.extend(NAMING.into_iter().chain(["status"]).filter_map(FieldPath::parse));
    ignored.extend(SERVER_METADATA.map(|field| FieldPath::default().key("metadata").key(field)));
    ignored.extend(has_aggregated_rules(manifest).then(|| FieldPath::default().key("rules")));

    let mut fields = fields_of(live, manager(state).name);
    let (mut now, mut before) = (Value::from_json(live), state.get("object").untyped().clone());
    if is_secret(manifest) {
        [&mut now, &mut before].into_iter().for_each(add_string_data);
        fields.iter_mut().for_each(|fields| fields.put("f:stringData", fields.at("f:data").clone()));
    }
    let owned = match &fields {
        Some(fields) => Owned::Parts(fields),
        None if live.items("metadata.managedFields").is_empty() => Owned::Whole,
        None => Owned::Nothing,
    };
    let place = Place { path: FieldPath::default(), schema, now: &now, before: Some(&before), owned };
    let Some(found) = (Search { ignored, hidden: sensitive::paths(state) }).drift(manifest, &place) else {
        return manifest.clone();
    };
    // With its own type, the manifest equals the configuration again once the drift is undone.
    let ty = Type::of(manifest);
    match found.clone().convert(&ty) {
        Some(converted) if converted == found => Value::typed(ty, found),
        _ => Value::typed(Type::of(&found), found),
    }
}

fn add_string_data(secret: &mut Value) {
    let plain = secret.get("data").entries().filter_map(|(key, encoded)| {
        let bytes = STANDARD.decode(encoded.as_str()?).ok()?;
        Some((key.to_owned(), Value::from(String::from_utf8_lossy(&bytes).as_ref())))
    });
    let plain = Value::object(plain);
    secret.set("stringData", plain);
}

/// Our share of a value, by the object's `managedFields`.
#[derive(Clone, Copy)]
enum Owned<'a> {
    Nothing,
    Parts(&'a Json),
    Whole,
}

impl<'a> Owned<'a> {
    fn child(self, find: impl FnOnce(&'a serde_json::Map<String, Json>) -> Option<&'a Json>) -> Self {
        let Self::Parts(fields) = self else { return self };
        match fields.as_object().and_then(find) {
            Some(inner) if inner.as_object().is_some_and(|parts| !parts.is_empty()) => Self::Parts(inner),
            Some(Json::Object(_)) => Self::Whole,
            _ => Self::Nothing,
        }
    }

    fn entry(self, key: &str) -> Self {
        self.child(|parts| parts.get(&format!("f:{key}")))
    }

    /// The element that `k:{keys}` or `v:value` names.
    fn element(self, item: &Value, pairing: &Pairing) -> Self {
        let names_item = |name: &str| {
            let named = name.get(2..).and_then(|json| json.parse::<Json>().ok());
            named.is_some_and(|named| are_paired(item, &Value::from_json(&named), pairing))
        };
        self.child(|parts| parts.iter().find(|(name, _)| names_item(name)).map(|(_, inner)| inner))
    }
}

/// Whether two scalars are the same, but for the conversions that Terraform makes.
pub(super) fn is_same_scalar(a: &Value, b: &Value) -> bool {
    spelt(a) == spelt(b) && a.is_null() == b.is_null()
}

fn are_paired(a: &Value, b: &Value, pairing: &Pairing) -> bool {
    let Pairing::Keys(keys) = pairing else { return is_same_scalar(a, b) && (spelt(a).is_some() || a == b) };
    keys.iter().all(|(key, default)| {
        let default = Value::from_json(default);
        let [a, b] = [a, b].map(|item| if item.get(key).is_null() { &default } else { item.get(key) });
        is_same_scalar(a, b)
    })
}

/// One place in the object.
struct Place<'a> {
    path: FieldPath,
    schema: &'a Schema,
    now: &'a Value,
    /// What the last apply or read saw; `None` where the state does not tell.
    before: Option<&'a Value>,
    owned: Owned<'a>,
}

impl Place<'_> {
    fn is_ours(&self) -> bool {
        !matches!(self.owned, Owned::Nothing)
    }

    /// Whether the field is still ours, and `same` holds of what it was and is.
    fn is_untouched(&self, same: impl FnOnce(&Value, &Value) -> bool) -> bool {
        self.is_ours() && self.before.is_none_or(|before| same(before, self.now))
    }
}

struct Search {
    ignored: Vec<FieldPath>,
    hidden: Vec<FieldPath>,
}

impl Search {
    /// `wanted` with what others changed in it; `None` if they changed nothing.
    fn drift(&self, wanted: &Value, place: &Place<'_>) -> Option<Value> {
        if wanted.is_null() || FieldPath::any_covers(&self.ignored, &place.path) {
            return None;
        }
        let before = place.before.filter(|_| !FieldPath::any_covers(&self.hidden, &place.path));
        let place = &Place { path: place.path.clone(), before, ..*place };
        match (wanted.untyped(), place.schema) {
            (Value::Map(_), _) => self.in_entries(wanted, place),
            (Value::List(items), Schema::List(_, pairing @ (Pairing::Keys(_) | Pairing::Set))) => {
                self.in_shared_list(items, pairing, place)
            }
            (Value::List(items), _) => self.in_whole_list(items, place),
            (scalar, _) => {
                let is_dropped_zero = scalar.is_zero() && place.now.is_null() && before.is_some_and(Value::is_null);
                let holds = is_same_scalar(scalar, place.now) || is_dropped_zero || place.is_untouched(is_same_scalar);
                (!holds).then(|| self.shown(place.now, &place.path))
            }
        }
    }

    fn in_entries(&self, wanted: &Value, place: &Place<'_>) -> Option<Value> {
        // An empty object can be a choice, as `emptyDir` is.
        if wanted.is_empty() && place.now.is_null() && matches!(place.schema, Schema::Struct { .. }) && !place.is_ours()
        {
            return Some(Value::Null);
        }
        let changed = wanted.entries().filter_map(|(key, entry)| {
            let is_stored = !matches!(place.schema, Schema::Struct { fields, .. } if !fields.contains_key(key));
            let inner = Place {
                path: place.path.key(key),
                schema: place.schema.entry(key).unwrap_or(&Schema::Free),
                now: place.now.get(key),
                before: place.before.filter(|_| is_stored).map(|before| before.get(key)),
                owned: place.owned.entry(key),
            };
            Some((key.to_owned(), self.drift(entry, &inner)?))
        });
        let changed: Vec<_> = changed.collect();
        let unchanged = wanted.entries().map(|(key, entry)| (key.to_owned(), entry.clone()));
        (!changed.is_empty()).then(|| Value::object(unchanged.chain(changed)))
    }

    /// Others may add to and reorder such a list.
    fn in_shared_list(&self, wanted: &[Value], pairing: &Pairing, place: &Place<'_>) -> Option<Value> {
        let mut found = Vec::new();
        for (index, item) in wanted.iter().enumerate() {
            let partner = |list| Value::items(list).iter().find(|other| are_paired(item, other, pairing));
            let (owned, before) = (place.owned.element(item, pairing), place.before.map(partner));
            match partner(place.now) {
                _ if item.is_null() || FieldPath::any_covers(&self.ignored, &place.path.index(index)) => {
                    found.push(item.clone())
                }
                Some(now) => {
                    let (path, schema) = (place.path.index(index), place.schema.element());
                    let before = before.map(|before| before.unwrap_or(&Value::Null));
                    found.push(
                        self.drift(item, &Place { path, schema, now, before, owned }).unwrap_or_else(|| item.clone()),
                    );
                }
                // The cluster itself took it out.
                None if !matches!(owned, Owned::Nothing) && before.flatten().is_none() => found.push(item.clone()),
                None => {}
            }
        }
        (found != wanted).then_some(Value::List(found))
    }

    /// Whoever changes anything in such a list becomes the owner of all of it.
    fn in_whole_list(&self, wanted: &[Value], place: &Place<'_>) -> Option<Value> {
        let sent: Vec<_> = wanted.iter().filter(|item| !item.is_null()).collect();
        let now = place.now.items();
        if sent.len() != now.len() {
            let holds = place.is_untouched(|before, _| before.items().len() == now.len());
            return (!holds).then(|| self.shown(place.now, &place.path));
        }
        let has_exceptions = self.ignored.iter().any(|path| place.path.covers(path));
        if !place.is_ours() && !has_exceptions {
            let found = self.shown(place.now, &place.path);
            let is_same = sent.iter().zip(now).all(|(sent, now)| says_the_same(sent, now));
            return (!is_same).then_some(found);
        }
        let changes = sent.iter().zip(now).enumerate().map(|(index, (item, now))| {
            let before = place.before.map(|before| before.items().get(index).unwrap_or(&Value::Null));
            self.drift(
                item,
                &Place { path: place.path.index(index), schema: place.schema.element(), now, before, ..*place },
            )
        });
        let changes: Vec<_> = changes.collect();
        let any = changes.iter().any(Option::is_some);
        any.then(|| {
            changes.into_iter().zip(sent).map(|(change, item)| change.unwrap_or_else(|| item.clone())).collect()
        })
    }

    /// `value`, without the sensitive fields in it.
    fn shown(&self, value: &Value, path: &FieldPath) -> Value {
        match value {
            _ if FieldPath::any_covers(&self.hidden, path) => Value::Null,
            Value::List(items) => {
                items.iter().enumerate().map(|(index, item)| self.shown(item, &path.index(index))).collect()
            }
            Value::Map(_) => {
                Value::object(value.entries().map(|(key, entry)| (key.to_owned(), self.shown(entry, &path.key(key)))))
            }
            scalar => scalar.clone(),
        }
    }
}

/// Whether two values differ at most in the zeros that one of them leaves out.
fn says_the_same(a: &Value, b: &Value) -> bool {
    match (a.untyped(), b.untyped()) {
        (Value::Map(_), Value::Map(_)) => {
            a.entries().chain(b.entries()).all(|(key, _)| says_the_same(a.get(key), b.get(key)))
        }
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| says_the_same(a, b)),
        (Value::Null, other) | (other, Value::Null) => other.is_zero(),
        _ => is_same_scalar(a, b),
    }
}
