//! The four kinds of thing that a provider serves: each a declaration and its code.

use std::{borrow::Cow, sync::OnceLock, time::Duration};

use tfkeel_plugin::schema::{self, IdentityAttribute, IdentitySchema, Parameter};

use crate::{
    Block, FunctionError, Json, Lease, Lifecycle, Lookup, Result, Timeouts, Type, Value,
    declare::{Law, string},
    timeouts,
};

fn with_id(block: Block) -> Block {
    // Optional too, as upstream has it, so that `ignore_changes = [id]` stays valid. Setting it is refused.
    let id = string("id").optional_computed().local().doc("The ID.");
    if block.field("id").is_some() { block } else { block.and([id]) }
}

/// A managed resource type. Its members are documented at the methods that set them.
#[non_exhaustive]
#[must_use]
#[expect(missing_docs, reason = "documented at the methods")]
pub struct Resource<C> {
    pub doc: &'static str,
    pub block: Block,
    pub timeouts: Timeouts,
    pub deprecation: Option<Cow<'static, str>>,
    /// The state upgrades; their number is the schema's version.
    pub upgrades: Vec<fn(&mut Json)>,
    pub identity: Option<Identity>,
    pub moved_from: Vec<&'static str>,
    pub omits_empty: bool,
    /// Why it cannot be imported, if it cannot.
    pub no_import: Option<&'static str>,
    pub replacing_loses: Option<&'static str>,
    pub import_form: Option<&'static str>,
    pub import_id: Option<fn(&Value) -> Option<String>>,
    pub exemptions: Vec<(Law, &'static str)>,
    pub tried_with: Vec<(&'static str, Json)>,
    /// The name of the lifecycle's Rust type, by which quick tests try each lifecycle once.
    pub lifecycle_name: &'static str,
    pub(crate) lifecycle: Box<dyn Lifecycle<C>>,
    pub(crate) ty: OnceLock<Type>,
}

impl<C: Send + Sync + 'static> Resource<C> {
    /// A type with the fields of `block`, an `id` and a `timeouts` block.
    pub fn new(doc: &'static str, block: Block, lifecycle: impl Lifecycle<C>) -> Self {
        Self {
            doc,
            block: timeouts::with_block(with_id(block), &["create", "read", "update", "delete"]),
            timeouts: Timeouts::default(),
            deprecation: None,
            upgrades: Vec::new(),
            identity: None,
            moved_from: Vec::new(),
            omits_empty: false,
            no_import: None,
            replacing_loses: None,
            import_form: None,
            import_id: None,
            exemptions: Vec::new(),
            tried_with: Vec::new(),
            lifecycle_name: std::any::type_name_of_val(&lifecycle),
            lifecycle: Box::new(lifecycle),
            ty: OnceLock::new(),
        }
    }

    /// The type has no `id`. During an import, [`Call::id`](crate::Call::id) still gives what the user wrote.
    pub fn without_id(mut self) -> Self {
        self.block = self.block.without(&["id"]);
        self
    }

    /// The default time for each operation.
    pub fn timeouts(self, timeouts: Timeouts) -> Self {
        Self { timeouts, ..self }
    }

    /// Using the type gives a warning with this advice.
    pub fn deprecated(self, advice: impl Into<Cow<'static, str>>) -> Self {
        Self { deprecation: Some(advice.into()), ..self }
    }

    /// Raises the schema's version by one: `upgrade` turns the JSON of the version before into that of the next.
    ///
    /// It need not add or drop attributes, nor move the value of an [earlier name](Block::formerly).
    pub fn upgrade(mut self, upgrade: fn(&mut Json)) -> Self {
        self.upgrades.push(upgrade);
        self
    }

    /// The type has an identity, by which it can also be imported.
    pub fn identity(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// A `moved` block may bring it the state of type `name`, which has the same schema.
    pub fn moved_from(mut self, name: &'static str) -> Self {
        self.moved_from.push(name);
        self
    }

    /// The service leaves out whatever is empty, so a missing field is unset even if it is required or computed.
    pub fn omits_empty(self) -> Self {
        Self { omits_empty: true, ..self }
    }

    /// A plan that replaces the object warns of it, naming the arguments. `loss` completes "It will lose ...".
    pub fn replacing_loses(self, loss: &'static str) -> Self {
        Self { replacing_loses: Some(loss), ..self }
    }

    /// The type cannot be imported, for this reason.
    pub fn no_import(self, reason: &'static str) -> Self {
        Self { no_import: Some(reason), ..self }
    }

    /// For the reference page: the form of an import's ID, such as `PROJECT/NUMBER`, where that is not the `id`.
    pub fn import_form(self, form: &'static str) -> Self {
        Self { import_form: Some(form), ..self }
    }

    /// For generated tests: the ID by which a state's object is imported, where that is not its `id`.
    pub fn import_id(self, of_state: fn(&Value) -> Option<String>) -> Self {
        Self { import_id: Some(of_state), ..self }
    }

    /// For generated tests: the service accepts no object of this type without `value` at this dotted path.
    pub fn tried_with(mut self, path: &'static str, value: impl Into<Json>) -> Self {
        self.tried_with.push((path, value.into()));
        self
    }

    /// The type cannot obey `law`, for this reason.
    pub fn exempt(mut self, law: Law, reason: &'static str) -> Self {
        self.exemptions.push((law, reason));
        self
    }

    /// The schema's version.
    pub fn version(&self) -> i64 {
        i64::try_from(self.upgrades.len()).unwrap_or(i64::MAX)
    }
}

type OfState = dyn Fn(&Value) -> Option<Value> + Send + Sync;
type ToId = dyn Fn(&Value) -> Result<String> + Send + Sync;

/// The strings that identify an object, and how they relate to its state and import ID.
#[must_use]
pub struct Identity {
    pub(crate) schema: IdentitySchema,
    pub(crate) of_state: Box<OfState>,
    pub(crate) to_id: Box<ToId>,
}

impl Identity {
    /// `of_state` gives the identity, as an object, of a state; `to_id` gives the import ID of an identity.
    pub fn new(
        version: i64,
        of_state: impl Fn(&Value) -> Option<Value> + Send + Sync + 'static,
        to_id: impl Fn(&Value) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            schema: IdentitySchema { version, attributes: Vec::new() },
            of_state: Box::new(of_state),
            to_id: Box::new(to_id),
        }
    }

    /// An attribute that an import must give.
    pub fn required(mut self, name: &'static str, description: &'static str) -> Self {
        self.schema.attributes.push(IdentityAttribute { name, description, required_for_import: true });
        self
    }

    /// An attribute that an import may leave out.
    pub fn optional(mut self, name: &'static str, description: &'static str) -> Self {
        self.schema.attributes.push(IdentityAttribute { name, description, required_for_import: false });
        self
    }

    pub(crate) fn value_type(&self) -> Type {
        Type::object(self.schema.attributes.iter().map(|attribute| (attribute.name, Type::String)))
    }
}

/// A data source type. Its members are documented at the methods that set them.
#[non_exhaustive]
#[must_use]
#[expect(missing_docs, reason = "documented at the methods")]
pub struct DataSource<C> {
    pub doc: &'static str,
    pub block: Block,
    pub timeout: Duration,
    pub deprecation: Option<Cow<'static, str>>,
    pub tried_with: Vec<(&'static str, Json)>,
    pub(crate) lookup: Box<dyn Lookup<C>>,
    pub(crate) ty: OnceLock<Type>,
}

impl<C: Send + Sync + 'static> DataSource<C> {
    /// A type with the fields of `block`, an `id` and a `timeouts` block.
    ///
    /// Declare as computed whatever the read fills in: Terraform takes anything else as known before a deferred read.
    pub fn new(doc: &'static str, block: Block, lookup: impl Lookup<C>) -> Self {
        let block = timeouts::with_block(with_id(block), &["read"]);
        Self {
            doc,
            block,
            timeout: Duration::from_mins(5),
            deprecation: None,
            tried_with: Vec::new(),
            lookup: Box::new(lookup),
            ty: OnceLock::new(),
        }
    }

    /// The type has no `id`.
    pub fn without_id(mut self) -> Self {
        self.block = self.block.without(&["id"]);
        self
    }

    /// For generated tests: the read finds nothing without `value` at this dotted path.
    pub fn tried_with(mut self, path: &'static str, value: impl Into<Json>) -> Self {
        self.tried_with.push((path, value.into()));
        self
    }

    /// The default time for the read.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Using the type gives a warning with this advice.
    pub fn deprecated(self, advice: impl Into<Cow<'static, str>>) -> Self {
        Self { deprecation: Some(advice.into()), ..self }
    }
}

/// An ephemeral resource type.
#[non_exhaustive]
#[must_use]
pub struct Ephemeral<C> {
    /// The description.
    pub doc: &'static str,
    /// The fields. Terraform refuses a result that differs from the configuration, so any with a default is computed.
    pub block: Block,
    pub(crate) lease: Box<dyn Lease<C>>,
}

impl<C: Send + Sync + 'static> Ephemeral<C> {
    /// A type with the fields of `block`.
    pub fn new(doc: &'static str, block: Block, lease: impl Lease<C>) -> Self {
        Self { doc, block, lease: Box::new(lease) }
    }
}

type Body = fn(&[Value]) -> Result<Value, FunctionError>;

/// A function, called as `provider::NAME::function(...)`.
#[must_use]
pub struct Function {
    pub(crate) signature: schema::Function,
    pub(crate) body: Body,
}

impl Function {
    /// `body` is given one argument for each [parameter](Self::parameter), wholly known and not null.
    pub fn new(name: &'static str, description: &'static str, returns: Type, body: Body) -> Self {
        Self { signature: schema::Function { name, description, parameters: Vec::new(), returns }, body }
    }

    /// Adds a parameter.
    pub fn parameter(mut self, name: &'static str, ty: Type, description: &'static str) -> Self {
        self.signature.parameters.push(Parameter { name, description, ty });
        self
    }
}
