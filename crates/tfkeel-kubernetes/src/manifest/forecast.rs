//! What a plan can promise of `object`, and keeping that promise.
//!
//! The cluster may rewrite anything that it is sent, so whatever is new or changed is unknown, but for the object's
//! address. The rest keeps its prior value. No schema is consulted for an update, since the cluster or a definition
//! may be upgraded between the two plans; and an unknown counts as a change, so the second plan only knows more.

use tfkeel_sdk::prelude::*;

use super::{
    address::{NAMING, name_at},
    drift::is_same_scalar,
    field_path::FieldPath,
    kinds::is_built_in,
    resource::computed_paths,
    shape::{dynamic, gathered, lined_up},
};

/// An object with the attributes of `example`, and of its metadata, of which only the manifest's address is known.
pub(super) fn address_only(example: &Value, manifest: &Value) -> Value {
    let has_room = |example: &Value, manifest: &Value| {
        let attributes = example.as_map();
        attributes.is_some_and(|known| manifest.entries().all(|(key, _)| key == "status" || known.contains_key(key)))
    };
    if manifest.is_unknown() || !has_room(example, manifest) {
        return Value::Unknown;
    }
    let attribute = |path: &str| match name_at(manifest, path) {
        Some(name) if NAMING.contains(&path) => (Type::String, name.into()),
        _ => (Type::Dynamic, Value::Unknown),
    };
    let metadata = example.get("metadata");
    dynamic(gathered(example.entries().map(|(key, _)| {
        let inner = metadata.entries().map(|(key, _)| (key.to_owned(), attribute(&format!("metadata.{key}"))));
        // Without a schema, the metadata has only the attributes that are set.
        let is_declared = key == "metadata" && metadata.entries().any(|(_, value)| value.is_null());
        (key.to_owned(), if is_declared { gathered(inner) } else { attribute(key) })
    })))
}

/// The `object` after an update from the state `prior` to `config`, whose manifest has changed.
pub(super) fn updated(prior: &Value, config: &Value) -> Value {
    let (object, was, wanted) = (prior.get("object"), prior.get("manifest"), config.get("manifest"));
    let open = address_only(object, wanted);
    let hides_the_same = prior.get("sensitive_fields") == config.get("sensitive_fields");
    let Type::Object(types) = Type::of(object) else { return open };
    if open.is_unknown() || was.is_null() || !hides_the_same || config.get("computed_fields").has_unknown() {
        return open;
    }
    let built_in = object.text("apiVersion").is_some_and(is_built_in);
    let forecast = Forecast { computed: computed_paths(config) };
    let root = Field { path: FieldPath::default(), held: object, was, wanted, stirred: false, fixed_type: false };
    dynamic(gathered(types.iter().map(|(key, ty)| {
        let section = match &**key {
            "apiVersion" | "kind" | "metadata" => forecast.field(ty, &root.entry(key)),
            // A Secret's `stringData` comes back as `data`.
            "data" if was.get("stringData") != wanted.get("stringData") => (Type::Dynamic, Value::Unknown),
            _ if built_in => forecast.field(ty, &root.entry(key)),
            _ => (Type::Dynamic, Value::Unknown),
        };
        (key.to_string(), section)
    })))
}

/// One field of the object, and of the manifests before and after.
#[derive(Clone)]
struct Field<'a> {
    path: FieldPath,
    held: &'a Value,
    was: &'a Value,
    wanted: &'a Value,
    /// A change beside or above it may give it a default, as a service's type does to its node ports.
    stirred: bool,
    /// It is within a list or map, whose elements all have one type.
    fixed_type: bool,
}

impl<'a> Field<'a> {
    fn entry(&self, key: &str) -> Self {
        let [held, was, wanted] = [self.held, self.was, self.wanted].map(|value| value.get(key));
        Self { path: self.path.key(key), held, was, wanted, ..*self }
    }

    fn element(&self, index: usize) -> Self {
        let [held, was, wanted] =
            [self.held, self.was, self.wanted].map(|list| list.items().get(index).unwrap_or(&Value::Null));
        Self { path: self.path.index(index), held, was, wanted, ..*self }
    }

    fn is_changed(&self) -> bool {
        self.was != self.wanted
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.was.entries().chain(self.wanted.entries()).map(|(key, _)| key)
    }

    fn keeps_its_keys(&self) -> bool {
        self.keys()
            .map(|key| self.entry(key))
            .all(|entry| !entry.wanted.is_unknown() && entry.was.is_null() == entry.wanted.is_null())
    }

    /// Whether every element stays where it is. One that changes is told by its name.
    fn keeps_its_elements(&self) -> bool {
        let count = self.held.items().len();
        let stays = |element: Self| {
            let name = element.held.text("name");
            !element.is_changed()
                || name.is_some() && element.was.text("name") == name && element.wanted.text("name") == name
        };
        [self.was, self.wanted].iter().all(|list| list.items().len() == count)
            && (0..count).all(|index| stays(self.element(index)))
    }
}

struct Forecast {
    computed: Vec<FieldPath>,
}

impl Forecast {
    fn field(&self, ty: &Type, field: &Field<'_>) -> (Type, Value) {
        self.known(ty, field)
            .unwrap_or_else(|| (if field.fixed_type { ty.clone() } else { Type::Dynamic }, Value::Unknown))
    }

    /// `None` if nothing of it is known.
    fn known(&self, ty: &Type, field: &Field<'_>) -> Option<(Type, Value)> {
        let kept = || (ty.clone(), field.held.clone());
        if field.wanted.is_unknown() || field.is_changed() && FieldPath::any_covers(&self.computed, &field.path) {
            return None;
        }
        if field.wanted.is_null() {
            return (field.was.is_null() && !(field.stirred && field.held.is_null() && is_plain(ty))).then(kept);
        }
        if field.was.is_null() {
            return None;
        }
        let within_collection = Field { fixed_type: true, ..field.clone() };
        match (ty, field.held.untyped(), field.wanted.untyped()) {
            (Type::Object(types), Value::Map(held), Value::Map(_)) => {
                // A free-form object has no unset attributes: it gains and loses them.
                let is_declared = held.values().any(is_vacant) && field.keys().all(|key| held.contains_key(key));
                let stirs =
                    |entry: Field<'_>| entry.is_changed() && (spelt_alone(entry.was) || spelt_alone(entry.wanted));
                let stirred = field.stirred || field.keys().any(|key| stirs(field.entry(key)));
                let inner = Field { stirred, ..field.clone() };
                let attributes = types.iter().map(|(key, ty)| (key.to_string(), self.field(ty, &inner.entry(key))));
                (is_declared || field.keeps_its_keys()).then(|| gathered(attributes))
            }
            (Type::Map(element), Value::Map(held), Value::Map(_)) if field.keeps_its_keys() && is_plain(element) => {
                let entries =
                    held.keys().map(|key| (key.clone(), self.field(element, &within_collection.entry(key)).1));
                let has_all = field.wanted.entries().all(|(key, wanted)| wanted.is_null() || held.contains_key(key));
                has_all.then(|| (ty.clone(), Value::object(entries)))
            }
            (Type::List(element), Value::List(held), Value::List(_)) if field.keeps_its_elements() => Some((
                ty.clone(),
                (0..held.len()).map(|index| self.field(element, &within_collection.element(index)).1).collect(),
            )),
            (Type::Tuple(types), Value::List(_), Value::List(_)) if field.keeps_its_elements() => {
                Some(lined_up(types.iter().enumerate().map(|(index, ty)| self.field(ty, &field.element(index)))))
            }
            (_, Value::Null, wanted) => (!field.is_changed() && wanted.is_zero()).then(kept),
            (_, Value::Map(_) | Value::List(_), _) => None,
            // What the cluster rewrote last time, it may rewrite differently.
            (_, held, wanted) => (!field.is_changed() && is_same_scalar(held, wanted)).then(kept),
        }
    }
}

/// Whether this is no object or list, or may turn out not to be.
fn spelt_alone(value: &Value) -> bool {
    !matches!(value.untyped(), Value::Map(_) | Value::List(_))
}

fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::String | Type::Number | Type::Bool)
}

/// Whether this is null, or an object of nothing but nulls.
fn is_vacant(value: &Value) -> bool {
    value.is_null() || value.as_map().is_some_and(|entries| entries.values().all(is_vacant))
}

/// The plan, with each unknown taken from `observed`. What was known stays, until the next read.
pub(super) fn fulfilled(planned: &Value, observed: &Value) -> Value {
    dynamic(fill(&Type::of(planned), planned.untyped(), &Type::of(observed), observed.untyped()))
}

fn fill(ty: &Type, planned: &Value, seen_ty: &Type, seen: &Value) -> (Type, Value) {
    let seen_entry = |key: &str| match seen_ty {
        Type::Object(types) => types.get(key).unwrap_or(&Type::Dynamic),
        other => other.element().unwrap_or(&Type::Dynamic),
    };
    let element = |index: usize, ty: &Type, item: &Value| {
        let seen_ty = if let Type::Tuple(types) = seen_ty { types.get(index) } else { seen_ty.element() };
        fill(ty, item, seen_ty.unwrap_or(&Type::Dynamic), seen.items().get(index).unwrap_or(&Value::Null))
    };
    match (ty, planned) {
        _ if !planned.has_unknown() => (ty.clone(), planned.clone()),
        (Type::Dynamic, _) => (seen_ty.clone(), seen.clone()),
        (Type::Object(types), Value::Map(_)) => gathered(
            types.iter().map(|(key, ty)| (key.to_string(), fill(ty, planned.get(key), seen_entry(key), seen.get(key)))),
        ),
        (Type::Map(inner), Value::Map(entries)) => {
            let entries =
                entries.iter().map(|(key, entry)| (key.clone(), fill(inner, entry, seen_entry(key), seen.get(key)).1));
            (ty.clone(), Value::object(entries))
        }
        (Type::List(inner), Value::List(items)) => {
            (ty.clone(), items.iter().enumerate().map(|(index, item)| element(index, inner, item).1).collect())
        }
        (Type::Tuple(types), Value::List(items)) => {
            lined_up(types.iter().zip(items).enumerate().map(|(index, (ty, item))| element(index, ty, item)))
        }
        _ => (ty.clone(), seen.clone().convert(ty).unwrap_or_default()),
    }
}
