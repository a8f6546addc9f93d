//! From the parser's nodes to the JSON that kubectl makes of them.
//!
//! The parser takes more words for booleans and numbers than kubectl does, so those are checked against their spelling.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};
use tfkeel_sdk::Json;

pub(super) enum Node {
    Scalar(Json),
    /// Infinite, too large, or not a number.
    NonFinite,
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<Node>, Spanned<Node>)>),
}

/// Where a node is that JSON cannot hold, and why it cannot.
type Flaw = (Location, &'static str);

/// `source` is the text that `node` was parsed from.
pub(super) fn to_json(node: Spanned<Node>, source: &str) -> Result<Json, Flaw> {
    let spelling = spelling(node.defined, source).unwrap_or_default();
    match node.value {
        Node::Scalar(Json::Bool(_)) if has_mixed_case(spelling) => Ok(spelling.into()),
        Node::Scalar(scalar) => Ok(scalar),
        Node::NonFinite if spelling.contains(|letter: char| letter.is_ascii_digit()) => Ok(spelling.into()),
        Node::NonFinite => Err((node.defined, "JSON has no such number; put it in quotes")),
        Node::List(items) => items.into_iter().map(|item| to_json(item, source)).collect(),
        Node::Map(entries) => {
            entries.into_iter().map(|(name, value)| Ok((key(name, source)?, to_json(value, source)?))).collect()
        }
    }
}

fn key(node: Spanned<Node>, source: &str) -> Result<String, Flaw> {
    let place = node.defined;
    match to_json(node, source)? {
        Json::String(text) => Ok(text),
        Json::Bool(flag) => Ok(flag.to_string()),
        Json::Number(number) => {
            Ok(number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), |real| real.to_string()))
        }
        _ => Err((place, "a key is null, a list or a mapping; put it in quotes")),
    }
}

fn spelling(place: Location, source: &str) -> Option<&str> {
    let (start, length) = (place.span().byte_offset()?, place.span().byte_len()?);
    source.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// Whether it is spelt in none of the ways `yes`, `Yes` and `YES`.
fn has_mixed_case(word: &str) -> bool {
    word.chars().any(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase)
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyNode)
    }
}

struct AnyNode;

impl<'de> Visitor<'de> for AnyNode {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Scalar(flag.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Scalar(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Scalar(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(if number.is_finite() { Node::Scalar(number.into()) } else { Node::NonFinite })
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
