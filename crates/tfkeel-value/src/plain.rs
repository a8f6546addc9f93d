//! Values as the plain JSON that services speak, which has neither types nor unknowns.

use serde_json::Value as Json;

use crate::{Number, Type, Value, nfc};

impl Value {
    /// This value as plain JSON. An unknown becomes null, as does a number beyond a float's range.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null | Self::Unknown => Json::Null,
            Self::Bool(flag) => Json::Bool(*flag),
            Self::Number(number) => match number.as_i64() {
                Some(integer) => integer.into(),
                None => number.to_string().parse().map_or(Json::Null, Json::Number),
            },
            Self::String(text) => Json::String(text.clone()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => entries.iter().map(|(key, value)| (key.as_ref(), value.to_json())).collect(),
            Self::Typed(typed) => typed.1.to_json(),
        }
    }

    /// Plain JSON as a value, with no conversion.
    pub fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Number::parse(&number.to_string()).map_or(Self::Null, Self::Number),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::from_json).collect(),
            Json::Object(entries) => Self::object(entries.iter().map(|(key, json)| (nfc(key), Self::from_json(json)))),
        }
    }

    /// This value as one of type `ty`, converting between strings, numbers and flags as Terraform does.
    ///
    /// `None` if it cannot be. Attributes that an object type lacks are dropped, and equal elements of a set merge.
    pub fn convert(self, ty: &Type) -> Option<Self> {
        Some(match (ty, self) {
            (_, value @ (Self::Null | Self::Unknown)) | (Type::Dynamic, value) => value,
            (_, Self::Typed(typed)) => typed.1.convert(ty)?,
            (Type::String, value @ Self::String(_))
            | (Type::Number, value @ Self::Number(_))
            | (Type::Bool, value @ Self::Bool(_)) => value,
            (Type::String, Self::Number(number)) => Self::String(number.to_string()),
            (Type::String, Self::Bool(flag)) => Self::String(flag.to_string()),
            (Type::Number, Self::String(text)) => Self::Number(Number::parse(&text)?),
            (Type::Bool, Self::String(text)) => Self::Bool(text.to_ascii_lowercase().parse().ok()?),
            (Type::List(element), Self::List(items)) => {
                Self::List(items.into_iter().map(|item| item.convert(element)).collect::<Option<_>>()?)
            }
            (Type::Set(element), Self::List(items)) => {
                let mut distinct = Vec::with_capacity(items.len());
                for item in items {
                    let item = item.convert(element)?;
                    if item.has_unknown() || !distinct.contains(&item) {
                        distinct.push(item);
                    }
                }
                Self::List(distinct)
            }
            (Type::Tuple(types), Self::List(items)) if types.len() == items.len() => Self::List(
                items.into_iter().zip(types.iter()).map(|(item, ty)| item.convert(ty)).collect::<Option<_>>()?,
            ),
            (Type::Map(element), Self::Map(entries)) => Self::Map(
                entries.into_iter().map(|(key, value)| Some((key, value.convert(element)?))).collect::<Option<_>>()?,
            ),
            (Type::Object(attributes), Self::Map(mut entries)) => Self::Map(
                attributes
                    .iter()
                    .map(|(name, ty)| Some((name.clone(), entries.remove(name).unwrap_or_default().convert(ty)?)))
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
}
