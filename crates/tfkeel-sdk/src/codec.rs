//! Conversions between a value's plain JSON and the form that a service wants, for [`Field::sent_as`](crate::Field::sent_as).
//!
//! Replies need none to turn a string into a number or flag, or back: the engine does that by the field's type.

use std::sync::Arc;

use ::base64::{Engine, engine::general_purpose::STANDARD};

use crate::{Document, Json, document::spells};

type Encode = dyn Fn(Json) -> Result<Json, String> + Send + Sync;
type Decode = dyn Fn(&Json) -> Option<Json> + Send + Sync;

/// A conversion in both directions. Neither is given null.
#[derive(Clone)]
pub struct Codec {
    encode: Arc<Encode>,
    decode: Arc<Decode>,
}

impl Codec {
    /// An error of `encode` completes "It must be ...", and never quotes the value.
    ///
    /// `decode` gives `None` for what it cannot understand, which keeps the prior value, and null for "absent".
    pub fn new(
        encode: impl Fn(Json) -> Result<Json, String> + Send + Sync + 'static,
        decode: impl Fn(&Json) -> Option<Json> + Send + Sync + 'static,
    ) -> Self {
        Self { encode: Arc::new(encode), decode: Arc::new(decode) }
    }

    /// This conversion on the way out, and then `outer`.
    pub fn then(self, outer: Self) -> Self {
        let (inner_back, outer_back) = (self.clone(), outer.clone());
        Self::new(
            move |plain| outer.encode(self.encode(plain)?),
            move |sent| inner_back.decode(&outer_back.decode(sent)?),
        )
    }

    /// The service's form of `plain`.
    pub fn encode(&self, plain: Json) -> Result<Json, String> {
        if plain.is_null() { Ok(plain) } else { (self.encode)(plain) }
    }

    /// The plain form of what the service sent.
    pub fn decode(&self, sent: &Json) -> Option<Json> {
        if sent.is_null() { Some(Json::Null) } else { (self.decode)(sent) }
    }
}

/// A string as it is, and anything else as JSON spells it.
fn spelling(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

fn one_way(encode: impl Fn(Json) -> Result<Json, String> + Send + Sync + 'static) -> Codec {
    Codec::new(encode, |sent| Some(sent.clone()))
}

/// A string in Terraform, a whole number at the service. Pair it with [`format::INTEGER`](crate::format::INTEGER).
pub fn integer() -> Codec {
    one_way(|plain| spelling(&plain).parse::<i64>().map(Json::from).map_err(|_| "a whole number".to_owned()))
}

/// A string in Terraform; at the service a number if it spells one, as with a port or its name.
pub fn integer_or_text() -> Codec {
    one_way(|plain| Ok(spelling(&plain).parse::<i32>().map_or(plain, Json::from)))
}

/// A number or flag in Terraform, a string at the service.
pub fn text() -> Codec {
    one_way(|plain| Ok(spelling(&plain).into()))
}

/// A flag in Terraform, one of two words at the service.
pub fn flag(on: &'static str, off: &'static str) -> Codec {
    Codec::new(
        move |plain| Ok(if plain == true { on } else { off }.into()),
        move |sent| sent.as_str().map(|word| word.eq_ignore_ascii_case(on).into()),
    )
}

/// A flag that the service has the other way round.
pub fn negated() -> Codec {
    Codec::new(|plain| Ok((plain != true).into()), |sent| sent.as_bool().map(|flag| (!flag).into()))
}

/// Words that the service has other words for, as (ours, theirs). Any other passes unchanged.
pub fn renamed(pairs: &'static [(&'static str, &'static str)]) -> Codec {
    Codec::new(
        move |plain| Ok(pairs.iter().find(|pair| spells(&plain, pair.0)).map_or(plain, |pair| pair.1.into())),
        move |sent| {
            Some(pairs.iter().find(|pair| spells(sent, pair.1)).map_or_else(|| sent.clone(), |pair| pair.0.into()))
        },
    )
}

/// Text in Terraform, base64 at the service. Bytes that are not UTF-8 read as U+FFFD.
pub fn base64() -> Codec {
    Codec::new(
        |plain| Ok(STANDARD.encode(spelling(&plain)).into()),
        |sent| Some(String::from_utf8_lossy(&STANDARD.decode(sent.as_str()?).ok()?).into()),
    )
}

/// The value inside an object, as an ID is in `{"id": ...}`.
pub fn wrapped(path: &'static str) -> Codec {
    let wrap = move |plain| {
        let mut wrapper = Json::Null;
        wrapper.put(path, plain);
        Ok(wrapper)
    };
    Codec::new(wrap, move |sent| Some(sent.at(path).clone()))
}

/// `inner` on each element of a list, set or map.
pub fn each(inner: Codec) -> Codec {
    let back = inner.clone();
    Codec::new(
        move |plain| match plain {
            Json::Array(items) => items.into_iter().map(|item| inner.encode(item)).collect(),
            Json::Object(entries) => entries.into_iter().map(|(key, item)| Ok((key, inner.encode(item)?))).collect(),
            other => Ok(other),
        },
        move |sent| match sent {
            Json::Array(items) => items.iter().map(|item| back.decode(item)).collect(),
            Json::Object(entries) => entries.iter().map(|(key, item)| Some((key, back.decode(item)?))).collect(),
            _ => None,
        },
    )
}

/// A list or set in Terraform; at the service one string, with `separator` between the elements.
pub fn joined(separator: &'static str) -> Codec {
    let mark = if separator.trim().is_empty() { separator } else { separator.trim() };
    Codec::new(
        move |plain| {
            let words: Vec<String> = plain.items("").iter().map(spelling).collect();
            match words.iter().any(|word| word.contains(mark)) {
                true => Err(format!("free of {mark:?}, which separates the elements at the service")),
                false => Ok(words.join(separator).into()),
            }
        },
        move |sent| Some(sent.as_str()?.split(mark).map(str::trim).filter(|word| !word.is_empty()).collect()),
    )
}

/// A list or set in Terraform; at the service the keys of an object whose values are `{}`.
pub fn keys() -> Codec {
    Codec::new(
        |plain| Ok(plain.items("").iter().map(|item| (spelling(item), serde_json::json!({}))).collect()),
        |sent| Some(sent.as_object()?.keys().map(String::as_str).collect()),
    )
}

/// Blocks in Terraform; at the service an object, with each under the value of its field at `key`.
pub fn keyed_by(key: &'static str) -> Codec {
    Codec::new(
        move |mut plain| {
            let items = plain.as_array_mut().map(std::mem::take).unwrap_or_default();
            Ok(items.into_iter().map(|mut item| (spelling(&item.take_at(key)), item)).collect())
        },
        move |sent| {
            let named = |(name, item): (&String, &Json)| {
                let mut item = item.clone();
                item.put(key, name.as_str());
                item
            };
            Some(sent.as_object()?.iter().map(named).collect())
        },
    )
}
