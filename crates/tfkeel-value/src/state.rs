//! The JSON of a state file, read by the schema's type.
//!
//! A state may come from any earlier release, so attributes that it lacks are null, surplus ones are dropped, and
//! strings, numbers and flags convert to one another.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::{Error, MAX_DEPTH, Map, Number, Path, Step, Type, Value, nfc};

/// Decodes a value of type `ty`.
pub fn decode(json: &[u8], ty: &Type) -> Result<Value, Error> {
    let mut failure = None;
    parse(json, Slot { ty, depth: 0, failure: &mut failure }).map_err(|error| {
        // serde's own message may quote the value.
        let problem = format!("not the expected JSON, at line {} column {}", error.line(), error.column());
        failure.unwrap_or(Error { path: Path::root(), problem })
    })
}

fn parse(json: &[u8], slot: Slot<'_>) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    let value = slot.deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

/// A place for a value of one type. `failure` carries our error past serde's.
struct Slot<'a> {
    ty: &'a Type,
    depth: usize,
    failure: &'a mut Option<Error>,
}

#[derive(Deserialize)]
struct Typed<'a> {
    #[serde(borrow)]
    value: &'a RawValue,
    #[serde(borrow, rename = "type")]
    ty: &'a RawValue,
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl Slot<'_> {
    fn fail<T, E: de::Error>(&mut self, error: Error) -> Result<T, E> {
        *self.failure = Some(error);
        Err(E::custom("refused"))
    }

    fn mismatch<T, E: de::Error>(&mut self) -> Result<T, E> {
        self.fail(Error::new(format!("expected {}", self.ty.noun())))
    }

    fn inner<'b>(&'b mut self, ty: &'b Type) -> Slot<'b> {
        Slot { ty, depth: self.depth + 1, failure: self.failure }
    }

    fn locate<E>(&mut self, step: Step, ty: &Type, error: E) -> E {
        let inner = self.failure.take().unwrap_or_else(|| Error::new(format!("expected {}", ty.noun())));
        *self.failure = Some(inner.within(step));
        error
    }

    // Read as raw text, so that a number keeps all its digits.
    fn scalar<E: de::Error>(&mut self, raw: &str) -> Result<Value, E> {
        let value = match raw {
            "null" => Some(Value::Null),
            "true" | "false" => Some(Value::Bool(raw == "true")),
            // Older providers stored "" for a number or flag that was not set.
            "\"\"" if *self.ty != Type::String => Some(Value::Null),
            _ if raw.starts_with('"') => serde_json::from_str::<String>(raw).ok().map(Value::from),
            _ => Number::parse(raw).map(Value::Number),
        };
        value.and_then(|value| value.convert(self.ty)).map_or_else(|| self.mismatch(), Ok)
    }

    fn typed<E: de::Error>(&mut self, typed: &Typed<'_>) -> Result<Value, E> {
        let ty = Type::from_json(typed.ty.get().as_bytes()).or_else(|error| self.fail(error))?;
        let value = parse(typed.value.get().as_bytes(), self.inner(&ty)).map_err(E::custom)?;
        Ok(if ty == Type::Dynamic { value } else { Value::typed(ty, value) })
    }
}

impl<'de> DeserializeSeed<'de> for Slot<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(mut self, input: D) -> Result<Value, D::Error> {
        match self.ty {
            _ if self.depth > MAX_DEPTH => self.fail(Error::too_deep()),
            Type::String | Type::Number | Type::Bool => self.scalar(<&RawValue>::deserialize(input)?.get()),
            Type::Dynamic => {
                Option::<Typed<'_>>::deserialize(input)?.map_or(Ok(Value::Null), |typed| self.typed(&typed))
            }
            _ => input.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Slot<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.ty.noun())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        loop {
            let ty = match self.ty {
                Type::List(element) | Type::Set(element) => element,
                Type::Tuple(types) => match types.get(items.len()) {
                    Some(ty) => ty,
                    None => return Ok(Value::List(items)),
                },
                _ => return self.mismatch(),
            };
            match input.next_element_seed(self.inner(ty)) {
                Ok(Some(item)) => items.push(item),
                Ok(None) if matches!(self.ty, Type::Tuple(_)) => return self.mismatch(),
                Ok(None) => return Ok(Value::List(items)),
                Err(error) => return Err(self.locate(Step::Index(items.len()), ty, error)),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut input: A) -> Result<Value, A::Error> {
        let mut entries: Map = match self.ty {
            Type::Object(attributes) => attributes.keys().map(|name| (name.clone(), Value::Null)).collect(),
            Type::Map(_) => Map::new(),
            _ => return self.mismatch(),
        };
        while let Some(Name(name)) = input.next_key()? {
            match self.ty {
                Type::Map(ty) => {
                    let value = input.next_value_seed(self.inner(ty));
                    let value = value.map_err(|error| self.locate(Step::Key(name.to_string()), ty, error))?;
                    entries.insert(nfc(&name).into(), value);
                }
                Type::Object(attributes) if let Some((name, ty)) = attributes.get_key_value(&*name) => {
                    let value = input.next_value_seed(self.inner(ty));
                    let value = value.map_err(|error| self.locate(Step::Attribute(name.clone()), ty, error))?;
                    entries.insert(name.clone(), value);
                }
                _ => _ = input.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Value::Map(entries))
    }
}
