use std::{borrow::Cow, collections::BTreeMap};

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Number, Type};

/// An attribute name or map key. Declared names are borrowed, so that copying a value does not copy them.
pub type Key = Cow<'static, str>;

/// The attributes of an object, or the elements of a map.
pub type Map = BTreeMap<Key, Value>;

/// A Terraform value. Its [`Type`] tells lists from sets and tuples, and maps from objects.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Value {
    /// Not set.
    #[default]
    Null,
    /// Not known until the apply.
    Unknown,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(Number),
    /// Text in Unicode NFC, as Terraform holds it.
    String(String),
    /// A list, set or tuple.
    List(Vec<Value>),
    /// A map or object. An attribute that an object lacks is null.
    Map(Map),
    /// The contents of a `dynamic` attribute, with their type. The accessors look through it.
    Typed(Box<(Type, Value)>),
}

/// `text` in Unicode NFC. Terraform normalises every string, so text from elsewhere needs this before it is compared.
pub fn nfc(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) { text.to_owned() } else { text.nfc().collect() }
}

impl Value {
    /// An object or map with these entries.
    pub fn object<K: Into<Key>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The contents of a `dynamic` attribute.
    pub fn typed(ty: Type, value: Self) -> Self {
        Self::Typed(Box::new((ty, value)))
    }

    /// The value without the type that a `dynamic` attribute gives it.
    pub fn untyped(&self) -> &Self {
        match self {
            Self::Typed(typed) => typed.1.untyped(),
            other => other,
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.untyped(), Self::Null)
    }

    /// Whether this is unknown as a whole.
    pub fn is_unknown(&self) -> bool {
        matches!(self.untyped(), Self::Unknown)
    }

    /// Whether this or anything within it is unknown.
    pub fn has_unknown(&self) -> bool {
        match self.untyped() {
            Self::Unknown => true,
            Self::List(items) => items.iter().any(Self::has_unknown),
            Self::Map(entries) => entries.values().any(Self::has_unknown),
            _ => false,
        }
    }

    /// Whether this is null, `""`, or a collection of nothing but nulls.
    pub fn is_empty(&self) -> bool {
        match self.untyped() {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.iter().all(Self::is_null),
            Self::Map(entries) => entries.values().all(Self::is_null),
            _ => false,
        }
    }

    /// Whether this is [empty](Self::is_empty), `0` or `false`.
    pub fn is_zero(&self) -> bool {
        self.is_empty() || self.as_bool() == Some(false) || self.as_i64() == Some(0)
    }

    /// The text, if this is a known string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self.untyped() { Some(text) } else { None }
    }

    /// The flag, if this is a known one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self.untyped() { Some(*flag) } else { None }
    }

    /// The number, if this is a known one.
    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self.untyped() { Some(number) } else { None }
    }

    /// The number, if this is a known whole one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    /// The entries, if this is a known map or object.
    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(entries) = self.untyped() { Some(entries) } else { None }
    }

    /// The elements of a list, set or tuple; none for anything else.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self.untyped() { items } else { &[] }
    }

    /// The entries of a map or object; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_map().into_iter().flatten().map(|(key, value)| (key.as_ref(), value))
    }

    /// One attribute or map element: null if it is absent, unknown if `self` is.
    pub fn get(&self, key: &str) -> &Self {
        match self.untyped() {
            Self::Map(entries) => entries.get(key).unwrap_or(&Self::Null),
            Self::Unknown => &Self::Unknown,
            _ => &Self::Null,
        }
    }

    /// The value at a dotted path. A name steps into a list's first element, so `metadata.name` is `metadata.0.name`.
    pub fn at(&self, path: &str) -> &Self {
        path.split('.').filter(|word| !word.is_empty()).fold(self, |value, word| match value.untyped() {
            Self::List(items) => match word.parse::<usize>() {
                Ok(index) => items.get(index).unwrap_or(&Self::Null),
                Err(_) => items.first().map_or(&Self::Null, |first| first.get(word)),
            },
            other => other.get(word),
        })
    }

    /// The text [at](Self::at) `path`, unless it is null, unknown or empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty())
    }

    /// The known strings in the list or set [at](Self::at) `path`.
    pub fn texts(&self, path: &str) -> impl Iterator<Item = &str> {
        self.at(path).items().iter().filter_map(Self::as_str)
    }

    /// Whether the value [at](Self::at) `path` is known to be true.
    pub fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool() == Some(true)
    }

    /// Whether the value [at](Self::at) `path` is known and not [empty](Self::is_empty).
    pub fn has(&self, path: &str) -> bool {
        let value = self.at(path);
        !value.is_unknown() && !value.is_empty()
    }

    /// Sets the value [at](Self::at) `path`. A block on the way that is absent is added, as a list of one.
    pub fn set(&mut self, path: &str, value: impl Into<Self>) {
        let (word, rest) = path.split_once('.').unwrap_or((path, ""));
        match self {
            _ if word.is_empty() => *self = value.into(),
            Self::List(items) => {
                if items.is_empty() {
                    items.push(Self::Null);
                }
                let (index, rest) = word.parse().map_or((0, path), |index| (index, rest));
                if let Some(item) = items.get_mut(index) {
                    item.set(rest, value);
                }
            }
            Self::Map(entries) => {
                let entry = entries.entry(word.to_owned().into()).or_default();
                if !rest.is_empty() && (entry.is_null() || entry.is_unknown()) {
                    *entry = Self::List(Vec::new());
                }
                entry.set(rest, value);
            }
            _ => {
                *self = Self::Map(Map::new());
                self.set(path, value);
            }
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(nfc(text))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        if text.is_ascii() { Self::String(text) } else { text.as_str().into() }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
