//! An object of the cluster as a Terraform value, typed as upstream types it.
//!
//! Every declared field is present, null if it is unset, and an unset object is an object of nulls. An array with
//! anything free-form in it is a tuple.

use tfkeel_sdk::prelude::*;

use crate::client::Schema;

/// Removes the status, and the metadata that only the server writes.
pub(super) fn without_server_fields(object: &mut Json) {
    object.take_at("status");
    for field in SERVER_METADATA {
        object.at_mut("metadata").map(|metadata| metadata.take_at(field));
    }
}

pub(super) const SERVER_METADATA: [&str; 6] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"];

/// The `object` of a `kubernetes_manifest`.
pub(super) fn managed(mut object: Json, schema: &Schema) -> Value {
    without_server_fields(&mut object);
    match schema {
        Schema::Struct { fields, .. } => {
            let kept = fields.iter().filter(|(name, _)| *name != "status");
            dynamic(of_fields(&object, kept.map(|(name, field)| (name, &**field))))
        }
        _ => dynamic(typed(&object, schema)),
    }
}

/// An object for a data source: whole, and for a custom kind with only the metadata that it has.
pub(super) fn whole(object: &Json, schema: &Schema, built_in: bool) -> Value {
    let Schema::Struct { fields, .. } = schema else { return dynamic(typed(object, schema)) };
    let loose = |name| name == "metadata" && !built_in;
    dynamic(of_fields(
        object,
        fields.iter().map(|(name, field)| (name, if loose(name) { &Schema::Free } else { &**field })),
    ))
}

pub(super) fn dynamic((ty, value): (Type, Value)) -> Value {
    if ty == Type::Dynamic { value } else { Value::typed(ty, value) }
}

/// An object of these attributes.
pub(super) fn gathered(attributes: impl Iterator<Item = (String, (Type, Value))>) -> (Type, Value) {
    let (types, values): (Vec<_>, Vec<_>) =
        attributes.map(|(name, (ty, value))| ((name.clone(), ty), (name, value))).unzip();
    (Type::object(types), Value::object(values))
}

/// A tuple of these elements.
pub(super) fn lined_up(elements: impl Iterator<Item = (Type, Value)>) -> (Type, Value) {
    let (types, values): (Vec<_>, Vec<_>) = elements.unzip();
    (Type::Tuple(types.into()), Value::List(values))
}

fn of_fields<'a>(json: &Json, fields: impl Iterator<Item = (&'a String, &'a Schema)>) -> (Type, Value) {
    gathered(fields.map(|(name, field)| (name.clone(), typed(json.get(name).unwrap_or(&Json::Null), field))))
}

fn typed(json: &Json, schema: &Schema) -> (Type, Value) {
    match (schema, json) {
        (Schema::Free, _) => {
            let value = Value::from_json(json);
            (Type::of(&value), value)
        }
        (Schema::Struct { fields, .. }, _) => of_fields(json, fields.iter().map(|(name, field)| (name, &**field))),
        (Schema::List(element, _), Json::Array(items)) => {
            let items = items.iter().map(|item| typed(item, element));
            if is_fixed(element) { (declared(schema), items.map(|(_, item)| item).collect()) } else { lined_up(items) }
        }
        (Schema::Map(element), Json::Object(entries)) => {
            let (ty, value) = gathered(entries.iter().map(|(key, entry)| (key.clone(), typed(entry, element))));
            let Type::Object(types) = &ty else { return (ty, value) };
            match types.values().next() {
                None => (declared(schema), value),
                Some(first) if types.values().all(|other| other == first) => (Type::map(first.clone()), value),
                Some(_) => (ty, value),
            }
        }
        (Schema::List(..) | Schema::Map(_), _) => (declared(schema), Value::Null),
        _ => (declared(schema), Value::from_json(json).convert(&declared(schema)).unwrap_or_default()),
    }
}

/// Whether every value of this schema has the same type.
fn is_fixed(schema: &Schema) -> bool {
    match schema {
        Schema::Free => false,
        Schema::List(element, _) | Schema::Map(element) => is_fixed(element),
        Schema::Struct { fields, .. } => fields.values().all(|field| is_fixed(field)),
        _ => true,
    }
}

fn declared(schema: &Schema) -> Type {
    match schema {
        Schema::Text | Schema::IntOrText => Type::String,
        Schema::Number => Type::Number,
        Schema::Flag => Type::Bool,
        Schema::Free => Type::Dynamic,
        Schema::List(element, _) if is_fixed(element) => Type::list(declared(element)),
        Schema::List(element, _) => Type::Tuple([declared(element)].into()),
        Schema::Map(element) => Type::map(declared(element)),
        Schema::Struct { fields, .. } => {
            Type::object(fields.iter().map(|(name, field)| (name.clone(), declared(field))))
        }
    }
}
