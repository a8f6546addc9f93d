//! Configurations and states as JSON.

use tfkeel_sdk::{
    Block, Json, Value,
    declare::{Nesting, Shape, Syntax},
    json,
};

/// Stands for an unknown value in a configuration.
pub const UNKNOWN: &str = "(known after apply)";

/// `json` as a value, with an unknown for each [`UNKNOWN`].
pub fn with_unknowns(json: &Json) -> Value {
    match json {
        Json::Array(items) => items.iter().map(with_unknowns).collect(),
        Json::Object(entries) => Value::object(entries.iter().map(|(key, item)| (key.clone(), with_unknowns(item)))),
        _ if json == UNKNOWN => Value::Unknown,
        _ => Value::from_json(json),
    }
}

/// The configuration that Terraform would make of `json`, in which a block is an object or an array of them.
///
/// The error names what Terraform itself would refuse.
pub fn configuration(block: &Block, json: &Json) -> Result<Value, String> {
    let mut given = json.as_object().into_iter().flatten();
    if let Some((name, _)) = given.find(|(name, _)| block.field(name).is_none_or(|field| !field.is_settable())) {
        return Err(format!("{name} cannot be set"));
    }
    let entries = block.fields.iter().map(|field| {
        let json = json.get(field.name).unwrap_or(&Json::Null);
        let value = match (&field.shape, json) {
            _ if json == UNKNOWN => Value::Unknown,
            (Shape::Leaf(ty), _) => {
                with_unknowns(json).convert(ty).ok_or(format!("{} is not {}", field.name, ty.noun()))?
            }
            (Shape::Nested(nested), Json::Null) if nested.syntax != Syntax::Block => Value::Null,
            (Shape::Nested(nested), _) => {
                let single = if json.is_object() { std::slice::from_ref(json) } else { &[] };
                let elements = json.as_array().map_or(single, Vec::as_slice).iter();
                let elements = elements.map(|element| configuration(&nested.block, element));
                let elements = nested.holding(elements.collect::<Result<_, _>>()?);
                match nested.nesting {
                    // Equal elements merge.
                    Nesting::Set => {
                        elements.convert(&field.value_type()).ok_or(format!("{} does not fit its type", field.name))?
                    }
                    _ => elements,
                }
            }
        };
        Ok((field.name, value))
    });
    entries.collect::<Result<Vec<_>, String>>().map(Value::object)
}

/// `value` as a state file holds it.
pub fn stored(value: &Value) -> Json {
    match value {
        Value::Typed(typed) => json!({"value": stored(&typed.1), "type": typed.0}),
        Value::List(items) => items.iter().map(stored).collect(),
        Value::Map(_) => value.entries().map(|(key, item)| (key, stored(item))).collect(),
        _ => value.to_json(),
    }
}
