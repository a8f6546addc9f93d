//! Everything that is known about a field.

use std::borrow::Cow;

use super::{Block, Check, Nesting, Relation, Writing};
use crate::{Json, Type, Value, codec::Codec, format::Format};

/// What a [`Field`](super::Field)'s methods have declared; each member is documented at the method of its name.
#[derive(Clone)]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented at the methods")]
pub struct Spec {
    pub name: &'static str,
    pub doc: &'static str,
    pub shape: Shape,
    pub presence: Presence,
    pub default: Option<Value>,
    pub env: &'static [&'static str],
    pub sensitive: bool,
    pub deprecation: Option<Cow<'static, str>>,
    /// The sibling whose change sends a write-only value again.
    pub write_only: Option<&'static str>,
    pub stands_for: Option<(&'static str, Conversion)>,

    pub whole_numbers: bool,
    pub at_least: usize,
    pub at_most: Option<usize>,
    pub checks: Vec<Check>,
    pub format: Option<&'static Format>,
    pub relations: Vec<Relation>,

    pub replace: Replace,
    pub zero_differs: bool,
    pub unordered: bool,
    pub compared_as: Option<Conversion>,
    pub credential: bool,
    pub changes_on_update: bool,
    pub cleared_when_removed: bool,
    pub formerly_default: Option<Value>,
    pub follows: Vec<&'static str>,

    pub at: Cow<'static, str>,
    pub inline: bool,
    pub sent: bool,
    pub read: bool,
    pub local: bool,
    pub always_sent: bool,
    pub omitted_at_default: bool,
    pub when_removed: Option<Json>,
    pub absent: Absent,
    pub codec: Option<Codec>,
    pub written_by: Option<Writer>,
    pub read_by: Option<Reader>,

    pub examples: Vec<Json>,
    pub needed: bool,
    pub tried_with: Vec<(&'static str, Json)>,
    pub exemptions: Vec<(Law, &'static str)>,
}

pub(super) type Conversion = fn(&Value) -> Value;
pub(super) type Writer = fn(Writing<'_>, &mut Json) -> Result<(), String>;
pub(super) type Reader = fn(&Json, &Value) -> Option<Json>;

/// What a field holds.
#[derive(Clone)]
pub enum Shape {
    /// A string, number, flag or a collection of them.
    Leaf(Type),
    /// Objects with fields of their own.
    Nested(Nested),
}

/// The objects of a nested field.
#[derive(Clone)]
#[non_exhaustive]
pub struct Nested {
    /// Their fields.
    pub block: Block,
    /// What holds them in Terraform.
    pub nesting: Nesting,
    /// How users write them.
    pub syntax: Syntax,
    /// Whether the service has one object here, and not an array.
    pub single: bool,
    /// The fields that tell one element from another.
    pub key: &'static [&'static str],
    /// Whether an element with nothing set is kept from the service.
    pub left_out_if_empty: bool,
}

/// How users write nested objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `name { ... }`.
    Block,
    /// Either as blocks or as `name = [...]`; null and `[]` differ.
    Attribute,
    /// `name = { ... }`, with the flags of each attribute in the schema.
    NestedType,
}

/// Who gives a field its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// The user must.
    Required,
    /// The user may.
    Optional,
    /// The user may, and otherwise the service does.
    OptionalComputed,
    /// The service does.
    Computed,
}

/// Which changes need a new object.
#[derive(Clone, Copy)]
pub enum Replace {
    /// None.
    Never,
    /// All.
    Always,
    /// Those for which this holds of the old and new value.
    If(fn(&Value, &Value) -> bool),
    /// Those for which this holds of the resource's prior and planned state.
    When(fn(&Value, &Value) -> bool),
}

/// What it means when a reply lacks a field.
#[derive(Clone)]
pub enum Absent {
    /// What the field's presence suggests.
    ByPresence,
    /// Nothing: the prior value stays.
    Nothing,
    /// This value.
    Means(Value),
}

/// A promise that the testkit checks for every type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Any configuration gets a plan or an error.
    AnyConfiguration,
    /// A plan made with unknowns agrees with the final one.
    Unknowns,
    /// After a create, update or import the plan is empty.
    Settles,
    /// A change at the service shows in the plan.
    Drift,
    /// Every argument changes a request.
    NothingIgnored,
    /// A reply may lack anything.
    SparseReplies,
    /// A fault orphans nothing, and the next apply converges.
    Faults,
    /// A create never takes over an object that was there before.
    NothingStolen,
    /// No message shows a secret.
    Secrets,
    /// A user's text never becomes a route, query or header.
    TextStaysText,
    /// Every earlier state opens.
    OldState,
    /// Every path and word is in the service's published specification.
    Specification,
}

impl Spec {
    pub(super) fn new(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            doc: "",
            shape,
            presence: Presence::Optional,
            default: None,
            env: &[],
            sensitive: false,
            deprecation: None,
            write_only: None,
            stands_for: None,
            whole_numbers: false,
            at_least: 0,
            at_most: None,
            checks: Vec::new(),
            format: None,
            relations: Vec::new(),
            replace: Replace::Never,
            zero_differs: false,
            unordered: false,
            compared_as: None,
            credential: false,
            changes_on_update: false,
            cleared_when_removed: false,
            formerly_default: None,
            follows: Vec::new(),
            at: camel_case(name),
            inline: false,
            sent: true,
            read: true,
            local: false,
            always_sent: false,
            omitted_at_default: false,
            when_removed: None,
            absent: Absent::ByPresence,
            codec: None,
            written_by: None,
            read_by: None,
            examples: Vec::new(),
            needed: false,
            tried_with: Vec::new(),
            exemptions: Vec::new(),
        }
    }

    /// The nested objects, if the field has them.
    pub fn nested(&self) -> Option<&Nested> {
        match &self.shape {
            Shape::Nested(nested) => Some(nested),
            Shape::Leaf(_) => None,
        }
    }

    /// The field's Terraform type.
    pub fn value_type(&self) -> Type {
        match &self.shape {
            Shape::Leaf(ty) => ty.clone(),
            Shape::Nested(nested) => match nested.nesting {
                Nesting::Single => nested.block.value_type(),
                Nesting::List => Type::list(nested.block.value_type()),
                Nesting::Set => Type::set(nested.block.value_type()),
            },
        }
    }

    /// Whether users can set it.
    pub fn is_settable(&self) -> bool {
        self.presence != Presence::Computed
    }

    /// Whether the service can fill it in.
    pub fn is_computed(&self) -> bool {
        matches!(self.presence, Presence::Computed | Presence::OptionalComputed)
    }

    /// Whether users must set it.
    pub fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }

    /// Whether no message may quote it. Text that a service never returns is a secret, even if Terraform shows it.
    pub fn is_secret(&self) -> bool {
        let is_withheld = self.sent && !self.read && matches!(self.shape, Shape::Leaf(Type::String));
        self.sensitive || self.write_only.is_some() || is_withheld
    }

    /// Whether a change of it is a reason to call the service.
    pub fn reaches_service(&self) -> bool {
        self.is_settable() && !self.local && self.write_only.is_none()
    }

    /// Whether `""`, `0`, `false` or an empty collection is something other than leaving it out.
    pub fn zero_counts(&self) -> bool {
        self.zero_differs || self.default.as_ref().is_some_and(|default| !default.is_zero())
    }

    /// Whether this configured value leaves the field to its default or to the service.
    pub fn is_unset(&self, configured: &Value) -> bool {
        match (&self.shape, configured) {
            (Shape::Nested(nested), Value::List(items)) => items.is_empty() && nested.syntax == Syntax::Block,
            (_, Value::String(text)) => text.is_empty() && !self.zero_counts() && !self.is_required(),
            _ => configured.is_null(),
        }
    }

    /// `value`, or the default if it is null.
    pub fn or_default<'a>(&'a self, value: &'a Value) -> &'a Value {
        self.default.as_ref().filter(|_| value.is_null()).unwrap_or(value)
    }

    /// Whether one string, number or flag passes the field's checks.
    pub fn accepts(&self, scalar: &Value) -> bool {
        crate::engine::validate::check_scalar(self, scalar).is_ok()
    }

    /// Whether `test` holds for this field or any below it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.nested().is_some_and(|nested| nested.block.fields.iter().any(|field| field.any(test)))
    }
}

impl Nested {
    /// The objects in a value of this field.
    pub fn elements<'a>(&self, value: &'a Value) -> &'a [Value] {
        match value {
            Value::Map(_) => std::slice::from_ref(value),
            _ => value.items(),
        }
    }

    /// The value of this field that holds these objects.
    pub fn holding(&self, elements: Vec<Value>) -> Value {
        match self.nesting {
            Nesting::Single => elements.into_iter().next().unwrap_or_default(),
            Nesting::List | Nesting::Set => Value::List(elements),
        }
    }
}

fn camel_case(name: &'static str) -> Cow<'static, str> {
    let Some((first, rest)) = name.split_once('_') else { return name.into() };
    let mut camel = first.to_owned();
    for word in rest.split('_') {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|initial| initial.to_ascii_uppercase()).into_iter().chain(letters));
    }
    camel.into()
}
