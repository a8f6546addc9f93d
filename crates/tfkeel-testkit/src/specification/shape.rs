//! One type of the specification: an entry in a file's list, which refers to others by their position.

use std::rc::Rc;

use tfkeel_sdk::{Document, Json};

/// The step into each element of a list.
pub(super) const EACH: &str = "[]";
const READ_ONLY: u64 = 2;

#[derive(Clone)]
pub(super) struct Shape {
    types: Rc<[Json]>,
    position: usize,
    /// Whether it was reached through a property that only the service sets.
    pub is_read_only: bool,
}

impl Shape {
    pub fn referred(types: &Rc<[Json]>, reference: &Json) -> Option<Self> {
        let position = reference.text("$ref")?.strip_prefix("#/")?.parse().ok()?;
        Some(Self { types: types.clone(), position, is_read_only: false })
    }

    fn entry(&self) -> &Json {
        self.types.get(self.position).unwrap_or(&Json::Null)
    }

    fn kind(&self) -> &str {
        self.entry().text("$type").unwrap_or_default()
    }

    fn follow(&self, reference: &Json, flags: u64) -> Option<Self> {
        let is_read_only = self.is_read_only || flags & READ_ONLY != 0;
        Some(Self { is_read_only, ..Self::referred(&self.types, reference)? })
    }

    /// The members of a union, or the variants of an object.
    fn alternatives(&self) -> Vec<Self> {
        let elements = self.entry().at("elements");
        let references =
            elements.items("").iter().chain(elements.as_object().into_iter().flat_map(|named| named.values()));
        references.filter_map(|reference| self.follow(reference, 0)).collect()
    }

    /// What is at `step`: a property's name, in any case as Resource Manager takes it, or [`EACH`].
    pub fn child(&self, step: &str) -> Option<Self> {
        let entry = self.entry();
        let property = |group: &str| {
            let (_, found) = entry.get(group)?.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(step))?;
            self.follow(found.at("type"), found.at("flags").as_u64().unwrap_or_default())
        };
        match self.kind() {
            "AnyType" => Some(self.clone()),
            "ArrayType" if step == EACH => self.follow(entry.at("itemType"), 0),
            "ObjectType" if step != EACH => {
                property("properties").or_else(|| self.follow(entry.at("additionalProperties"), 0))
            }
            _ => property("baseProperties").or_else(|| self.alternatives().iter().find_map(|other| other.child(step))),
        }
    }

    /// Those of its properties that are objects with properties of their own.
    pub fn sections(&self) -> Vec<Self> {
        let names = self.entry().at("properties").as_object().into_iter().flat_map(|properties| properties.keys());
        let is_section =
            |shape: &Self| shape.kind() == "ObjectType" && shape.entry().at("additionalProperties").is_null();
        names.filter_map(|name| self.child(name)).filter(is_section).collect()
    }

    /// What is at `path`; or how many of its steps lead anywhere.
    pub fn descend(&self, path: &[String]) -> Result<Self, usize> {
        path.iter().enumerate().try_fold(self.clone(), |shape, (depth, step)| shape.child(step).ok_or(depth))
    }

    /// The words that it names. A type that has some may take others too.
    pub fn words(&self) -> Vec<String> {
        match self.kind() {
            "StringLiteralType" => self.entry().text("value").map(str::to_owned).into_iter().collect(),
            "UnionType" => self.alternatives().iter().flat_map(Self::words).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a value of this kind belongs here, whatever it holds. The compact form calls every number an integer.
    pub fn admits(&self, value: &Json) -> bool {
        match (self.kind(), value) {
            ("UnionType", _) => self.alternatives().iter().any(|other| other.admits(value)),
            ("StringLiteralType", Json::String(word)) => {
                word.is_empty() || self.words().iter().any(|own| own.eq_ignore_ascii_case(word))
            }
            ("AnyType", _)
            | (_, Json::Null)
            | ("StringType", Json::String(_))
            | ("IntegerType", Json::Number(_))
            | ("BooleanType", Json::Bool(_))
            | ("ArrayType", Json::Array(_))
            | ("ObjectType" | "DiscriminatedObjectType", Json::Object(_)) => true,
            _ => false,
        }
    }
}

/// A path as people write it.
pub(super) fn spelt(path: &[String]) -> String {
    path.join(".").replace(".[]", EACH)
}
