use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{
    Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};

use crate::{Error, Key, MAX_DEPTH, Value};

/// A Terraform type. Cloning one is cheap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// Unicode text.
    String,
    /// A number of any size.
    Number,
    /// True or false.
    Bool,
    /// Any type: the value carries its own.
    Dynamic,
    /// Elements of one type, in order.
    List(Arc<Type>),
    /// Distinct elements of one type, in no order.
    Set(Arc<Type>),
    /// Elements of one type, by key.
    Map(Arc<Type>),
    /// Named attributes, each of its own type.
    Object(Arc<BTreeMap<Key, Type>>),
    /// A fixed number of elements, each of its own type.
    Tuple(Arc<[Type]>),
}

impl Type {
    /// A list of `element`.
    pub fn list(element: Self) -> Self {
        Self::List(Arc::new(element))
    }

    /// A set of `element`.
    pub fn set(element: Self) -> Self {
        Self::Set(Arc::new(element))
    }

    /// A map of `element`.
    pub fn map(element: Self) -> Self {
        Self::Map(Arc::new(element))
    }

    /// An object with these attributes.
    pub fn object<K: Into<Key>>(attributes: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Object(Arc::new(attributes.into_iter().map(|(name, ty)| (name.into(), ty)).collect()))
    }

    /// The type that Terraform gives the same value written as a literal: tuples and objects.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null | Value::Unknown => Self::Dynamic,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::List(items) => Self::Tuple(items.iter().map(Self::of).collect()),
            Value::Map(entries) => Self::object(entries.iter().map(|(key, value)| (key.clone(), Self::of(value)))),
            Value::Typed(typed) => typed.0.clone(),
        }
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// `""`, `0`, `false` or an empty collection; null for the types that have no such value.
    pub fn zero(&self) -> Value {
        match self {
            Self::String => "".into(),
            Self::Number => 0.into(),
            Self::Bool => false.into(),
            Self::List(_) | Self::Set(_) => Value::List(Vec::new()),
            Self::Map(_) => Value::Map(BTreeMap::new()),
            Self::Dynamic | Self::Object(_) | Self::Tuple(_) => Value::Null,
        }
    }

    /// What a message calls a value of this type, such as "a list".
    pub fn noun(&self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Bool => "true or false",
            Self::Dynamic => "a value with its type",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Object(_) => "an object",
            Self::Tuple(_) => "a tuple",
        }
    }

    /// The JSON form that the protocol and the state use, such as `["list","string"]`.
    pub fn to_json(&self) -> Vec<u8> {
        // Serialising fails only for keys that are not strings.
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// Reads the form of [`Type::to_json`].
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let mut reader = serde_json::Deserializer::from_slice(json);
        reader.disable_recursion_limit();
        TypeAt(0).deserialize(&mut reader).map_err(|error| Error::new(format!("not a type: {error}")))
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::String => "string".serialize(out),
            Self::Number => "number".serialize(out),
            Self::Bool => "bool".serialize(out),
            Self::Dynamic => "dynamic".serialize(out),
            Self::List(element) => ("list", &**element).serialize(out),
            Self::Set(element) => ("set", &**element).serialize(out),
            Self::Map(element) => ("map", &**element).serialize(out),
            Self::Object(attributes) => ("object", &**attributes).serialize(out),
            Self::Tuple(elements) => ("tuple", &**elements).serialize(out),
        }
    }
}

/// Reads a type at this depth.
#[derive(Clone, Copy)]
struct TypeAt(usize);

/// Reads the attributes of an object type, or the elements of a tuple type.
struct Members(TypeAt);

impl<'de> DeserializeSeed<'de> for TypeAt {
    type Value = Type;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Type, D::Error> {
        if self.0 > MAX_DEPTH {
            return Err(de::Error::custom(Error::too_deep()));
        }
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for TypeAt {
    type Value = Type;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the name of a type, or a kind and its contents")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Type, E> {
        match name {
            "string" => Ok(Type::String),
            "number" => Ok(Type::Number),
            "bool" => Ok(Type::Bool),
            "dynamic" => Ok(Type::Dynamic),
            _ => Err(E::custom("unknown type name")),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Type, A::Error> {
        let inner = Self(self.0 + 1);
        let ty = match parts.next_element::<&str>()? {
            Some("list") => parts.next_element_seed(inner)?.map(Type::list),
            Some("set") => parts.next_element_seed(inner)?.map(Type::set),
            Some("map") => parts.next_element_seed(inner)?.map(Type::map),
            Some("object" | "tuple") => parts.next_element_seed(Members(inner))?,
            _ => None,
        };
        // An object type may go on to list its optional attributes, which values do not need.
        parts.next_element::<Vec<String>>()?;
        ty.ok_or_else(|| de::Error::custom("unknown kind of type"))
    }
}

impl<'de> DeserializeSeed<'de> for Members {
    type Value = Type;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Type, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Type;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("attribute types or element types")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Type, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = items.next_element_seed(self.0)? {
            elements.push(element);
        }
        Ok(Type::Tuple(elements.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Type, A::Error> {
        let mut attributes = Vec::new();
        while let Some(name) = entries.next_key::<String>()? {
            attributes.push((name, entries.next_value_seed(self.0)?));
        }
        Ok(Type::object(attributes))
    }
}
