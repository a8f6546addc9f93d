//! Making a field, and saying what users may write in it.

use std::{borrow::Cow, ops::Deref};

use super::{Block, Law, Nested, Nesting, Presence, Shape, Spec, Syntax};
use crate::{Json, Type, Value};

/// One attribute or nested block. It starts out optional, and at its name in camelCase in the service's JSON.
#[derive(Clone)]
#[must_use]
pub struct Field(pub(super) Box<Spec>);

impl Deref for Field {
    type Target = Spec;

    fn deref(&self) -> &Spec {
        &self.0
    }
}

/// An attribute of any type.
pub fn attribute(name: &'static str, ty: Type) -> Field {
    Field(Box::new(Spec::new(name, Shape::Leaf(ty))))
}

/// A string.
pub fn string(name: &'static str) -> Field {
    attribute(name, Type::String)
}

/// True or false.
pub fn boolean(name: &'static str) -> Field {
    attribute(name, Type::Bool)
}

/// Any number.
pub fn float(name: &'static str) -> Field {
    attribute(name, Type::Number)
}

/// A whole number.
pub fn integer(name: &'static str) -> Field {
    float(name).with(|spec| spec.whole_numbers = true)
}

/// A list of strings.
pub fn string_list(name: &'static str) -> Field {
    attribute(name, Type::list(Type::String))
}

/// A set of strings.
pub fn string_set(name: &'static str) -> Field {
    attribute(name, Type::set(Type::String))
}

/// A map of strings. An update leaves alone the keys that are in neither the prior state nor the plan.
pub fn string_map(name: &'static str) -> Field {
    attribute(name, Type::map(Type::String))
}

/// A list of whole numbers.
pub fn integer_list(name: &'static str) -> Field {
    attribute(name, Type::list(Type::Number)).with(|spec| spec.whole_numbers = true)
}

/// A set of whole numbers.
pub fn integer_set(name: &'static str) -> Field {
    attribute(name, Type::set(Type::Number)).with(|spec| spec.whole_numbers = true)
}

fn nested(name: &'static str, block: Block, nesting: Nesting, single: bool) -> Field {
    let nested = Nested { block, nesting, syntax: Syntax::Block, single, key: &[], left_out_if_empty: false };
    Field(Box::new(Spec::new(name, Shape::Nested(nested)))).with(|spec| spec.at_most = single.then_some(1))
}

/// At most one block: a list of one in Terraform, an object at the service.
pub fn block(name: &'static str, block: Block) -> Field {
    nested(name, block, Nesting::List, true)
}

/// At most one block that is an object in Terraform too, as `timeouts` is.
pub fn object(name: &'static str, block: Block) -> Field {
    nested(name, block, Nesting::Single, true)
}

/// Any number of blocks in order: an array at the service.
pub fn blocks(name: &'static str, block: Block) -> Field {
    nested(name, block, Nesting::List, false)
}

/// Any number of blocks in no order: an array at the service.
pub fn block_set(name: &'static str, block: Block) -> Field {
    nested(name, block, Nesting::Set, false).unordered()
}

impl Field {
    pub(super) fn with(mut self, change: impl FnOnce(&mut Spec)) -> Self {
        change(&mut self.0);
        self
    }

    pub(super) fn with_nested(self, change: impl FnOnce(&mut Nested)) -> Self {
        self.with(|spec| {
            if let Shape::Nested(nested) = &mut spec.shape {
                change(nested);
            }
        })
    }

    /// The description, for the schema and the reference page.
    pub fn doc(self, doc: &'static str) -> Self {
        self.with(|spec| spec.doc = doc)
    }

    /// Users must set it.
    pub fn required(self) -> Self {
        self.with(|spec| spec.presence = Presence::Required)
    }

    /// Users may set it. This is how a field starts; use it to loosen a shared one.
    pub fn optional(self) -> Self {
        self.with(|spec| spec.presence = Presence::Optional)
    }

    /// Users may set it; if they do not, the service chooses, and removing it keeps the service's value.
    pub fn optional_computed(self) -> Self {
        self.with(|spec| spec.presence = Presence::OptionalComputed)
    }

    /// Only the service sets it. An update keeps its value, unless it [follows](Self::follows) something.
    pub fn computed(self) -> Self {
        self.with(|spec| (spec.presence, spec.sent, spec.default) = (Presence::Computed, false, None)).as_attribute()
    }

    /// The value when it is not set. It is planned and sent, and is what a reply without the field means.
    pub fn default(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.with(|spec| spec.default = Some(value))
    }

    /// Undoes [`default`](Self::default), for a variant of a shared field.
    pub fn without_default(self) -> Self {
        self.with(|spec| spec.default = None)
    }

    /// Environment variables, of which the first that is set gives the value when the configuration does not.
    ///
    /// With [`required`](Self::required), one of the two must give it.
    pub fn env(self, variables: &'static [&'static str]) -> Self {
        self.with(|spec| spec.env = variables)
    }

    /// Terraform hides it, and it is removed from every message.
    pub fn sensitive(self) -> Self {
        self.with(|spec| spec.sensitive = true)
    }

    /// It never enters a plan or state. It is sent on create, and again when the sibling `version` changes.
    pub fn write_only(self, version: &'static str) -> Self {
        self.with(|spec| (spec.write_only, spec.read) = (Some(version), false))
    }

    /// Setting it gives a warning with this advice.
    pub fn deprecated(self, advice: impl Into<Cow<'static, str>>) -> Self {
        let advice = advice.into();
        self.with(|spec| spec.deprecation = Some(advice))
    }

    /// This is an earlier spelling of the sibling at `target`, and `convert` gives that one's value from its own.
    ///
    /// It is deprecated, giving both is an error, and it is read like any field but never sent.
    /// [`Block::formerly`] covers a plain rename.
    pub fn stands_for(self, target: &'static str, convert: fn(&Value) -> Value) -> Self {
        let former =
            self.with(|spec| (spec.stands_for, spec.sent, spec.local) = (Some((target, convert)), false, true));
        former.optional_computed().follows(&[target]).deprecated(format!("Use `{target}` instead."))
    }

    /// Declares nested objects as an attribute, which takes both block syntax and `name = []`.
    pub fn as_attribute(self) -> Self {
        self.with_nested(|nested| nested.syntax = Syntax::Attribute)
    }

    /// Declares nested objects as an attribute with a nested type, written `name = { ... }`.
    pub fn as_nested_type(self) -> Self {
        self.with_nested(|nested| nested.syntax = Syntax::NestedType)
    }

    /// Makes a single [`block`] a set in Terraform.
    pub fn as_set(self) -> Self {
        self.with_nested(|nested| nested.nesting = Nesting::Set)
    }

    /// Changes the nested block, for a variant of a shared one.
    pub fn map_block(self, change: impl FnOnce(Block) -> Block) -> Self {
        self.with_nested(|nested| nested.block = change(nested.block.clone()))
    }

    /// A value that the service accepts, for generated tests. Give two where the checks do not suggest any.
    ///
    /// In its text, `${n}` stands for six lower-case letters and digits that no other test uses, and
    /// `${TYPE.attribute}` or `${data.TYPE.attribute}` for a value of an object that the test makes first.
    pub fn example(self, value: impl Into<Json>) -> Self {
        let value = value.into();
        self.with(|spec| spec.examples.push(value))
    }

    /// For generated tests: the value is this `attribute` of an object of type `resource`, which must exist.
    pub fn refers_to(self, resource: &str, attribute: &str) -> Self {
        self.example(format!("${{{resource}.{attribute}}}")).example(format!("${{{resource}[1].{attribute}}}"))
    }

    /// For generated tests: the service refuses the enclosing block without this field, though the schema does not.
    pub fn needed(self) -> Self {
        self.with(|spec| spec.needed = true)
    }

    /// Forgets the examples of a shared field, so that others can be given.
    pub fn without_examples(self) -> Self {
        self.with(|spec| spec.examples.clear())
    }

    /// For generated tests: the service accepts this field only while the one at `path` has `value`.
    ///
    /// A path is a sibling's, or starts with `/` at the resource or with `../` at the enclosing block's siblings.
    /// Null means unset, and `{}` any valid block.
    pub fn tried_with(self, path: &'static str, value: impl Into<Json>) -> Self {
        let value = value.into();
        self.with(|spec| spec.tried_with.push((path, value)))
    }

    /// This field cannot obey `law`, for this reason.
    pub fn exempt(self, law: Law, reason: &'static str) -> Self {
        self.with(|spec| spec.exemptions.push((law, reason)))
    }
}
