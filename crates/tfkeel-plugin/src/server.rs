use std::time::SystemTime;

use async_trait::async_trait;
use tfkeel_value::{Path, Type, Value};

use crate::{
    Diagnostic,
    schema::{Block, Function, IdentitySchema, ProviderSchema},
};

/// What a value describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject<'a> {
    /// The provider's settings.
    Provider,
    /// A managed resource of this type.
    Resource(&'a str),
    /// The identity of a managed resource of this type.
    Identity(&'a str),
    /// A data source of this type.
    DataSource(&'a str),
    /// An ephemeral resource of this type.
    Ephemeral(&'a str),
}

/// A result, with the messages that go with it. Unlike `Result`, it can hold both a value and an error.
#[derive(Debug, Clone, Default)]
pub struct Answer<T> {
    /// The result, as far as the operation got.
    pub value: T,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Answer<T> {
    /// Whether any message is an error.
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl<T: Default> From<Result<T, Diagnostic>> for Answer<T> {
    fn from(result: Result<T, Diagnostic>) -> Self {
        match result {
            Ok(value) => Self { value, diagnostics: Vec::new() },
            Err(error) => Self { value: T::default(), diagnostics: vec![error] },
        }
    }
}

/// One resource as Terraform keeps it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Instance {
    /// Its attributes; null if it does not exist.
    pub state: Value,
    /// Its identity; null if its type has none.
    pub identity: Value,
    /// Bytes that only providers read.
    pub private: Vec<u8>,
}

/// What is to be applied.
#[derive(Debug, Clone, Default)]
pub struct Change {
    /// The state before; null for a create.
    pub prior: Value,
    /// What the plan promised; its state is null for a delete.
    pub planned: Instance,
    /// The configuration, wholly known by now.
    pub config: Value,
}

/// What an apply would do.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The resource after it.
    pub planned: Instance,
    /// The attributes whose change needs a new object.
    pub requires_replace: Vec<Path>,
}

/// JSON from a state file, with the version of the schema that wrote it.
#[derive(Debug, Clone, Copy)]
pub struct Stored<'a> {
    /// The schema's version.
    pub version: i64,
    /// The attributes.
    pub json: &'a [u8],
}

/// An ephemeral resource that is open.
#[derive(Debug, Clone, Default)]
pub struct Opened {
    /// Its attributes. A renewal cannot change them.
    pub result: Value,
    /// What the provider needs to renew or close it. Terraform never stores this.
    pub private: Vec<u8>,
    /// When Terraform should ask to renew it.
    pub renew_at: Option<SystemTime>,
}

/// Why a function has no result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionError {
    /// The message.
    pub text: String,
    /// The position of the argument at fault, from 0.
    pub argument: Option<usize>,
}

/// A provider as Terraform sees it, one method for each call.
#[async_trait]
pub trait Server: Send + Sync + 'static {
    /// Every type and function.
    fn schema(&self) -> ProviderSchema;

    /// The provider's settings alone, for which no type need be built.
    fn settings_schema(&self) -> Block;

    /// The schema version of a resource type; `None` if this provider does not serve it.
    fn schema_version(&self, name: &str) -> Option<i64>;

    /// The identities of the resource types that have one.
    fn identity_schemas(&self) -> Vec<(&'static str, IdentitySchema)>;

    /// The type of a subject's values; `None` if this provider does not serve it.
    fn value_type(&self, subject: Subject<'_>) -> Option<Type>;

    /// The signature of one function.
    fn function(&self, name: &str) -> Option<Function>;

    /// Checks a configuration, as far as it is known.
    fn validate(&self, subject: Subject<'_>, config: &Value, write_only_allowed: bool) -> Vec<Diagnostic>;

    /// Takes the provider's settings, which may be unknown during a plan.
    fn configure(&self, config: Value) -> Vec<Diagnostic>;

    /// Opens a stored state or identity.
    fn upgrade(&self, subject: Subject<'_>, stored: Stored<'_>) -> Answer<Value>;

    /// Takes over the state of a resource of type `source`, for a `moved` block.
    fn move_state(&self, target: &str, source: &str, stored: Stored<'_>, private: Vec<u8>) -> Answer<Instance>;

    /// Refreshes a resource.
    async fn read(&self, name: &str, current: Instance) -> Answer<Instance>;

    /// Plans a create, update or delete. For a delete, `config` is null.
    async fn plan(&self, name: &str, prior: Instance, config: Value) -> Answer<Plan>;

    /// Carries out a plan.
    async fn apply(&self, name: &str, change: Change) -> Answer<Instance>;

    /// Starts an import, by `id` or else by `identity`. Terraform refreshes the result.
    async fn import(&self, name: &str, id: &str, identity: Value) -> Answer<Instance>;

    /// Reads a data source.
    async fn read_data(&self, name: &str, config: Value) -> Answer<Value>;

    /// Opens an ephemeral resource.
    async fn open(&self, name: &str, config: Value) -> Answer<Opened>;

    /// Extends the life of an ephemeral resource.
    async fn renew(&self, name: &str, private: Vec<u8>) -> Answer<Opened>;

    /// Ends the life of an ephemeral resource.
    async fn close(&self, name: &str, private: Vec<u8>) -> Vec<Diagnostic>;

    /// Calls a function.
    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value, FunctionError>;

    /// Asks every operation in flight to end soon, keeping what it has made.
    fn stop(&self);
}
