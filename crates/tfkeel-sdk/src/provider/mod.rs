//! A provider: its settings, its types, and the operations that Terraform asks of them.

mod apply;
mod connection;
mod contain;
mod lookup;
mod plan;
mod refresh;
mod server;
mod upgrade;

use std::{
    collections::BTreeMap,
    process::ExitCode,
    sync::{Arc, OnceLock, PoisonError, RwLock},
};

pub(crate) use connection::Connection;
pub use connection::Settings;
use tfkeel_plugin::{Subject, schema::IdentitySchema};
use tokio_util::sync::CancellationToken;

use crate::{Block, DataSource, Ephemeral, Error, Function, Resource, Result, Surroundings};

/// A declaration that is built when it is first needed: a launch uses few of a provider's types.
struct Lazy<T> {
    declare: Box<dyn Fn() -> T + Send + Sync>,
    built: OnceLock<T>,
}

/// Types of one kind, by name.
struct Types<T>(BTreeMap<&'static str, Lazy<T>>);

impl<T> Types<T> {
    fn add(&mut self, name: &'static str, declare: impl Fn() -> T + Send + Sync + 'static) {
        self.0.insert(name, Lazy { declare: Box::new(declare), built: OnceLock::new() });
    }

    fn get(&self, name: &str) -> Result<&T> {
        let unknown =
            || Error::new("Unsupported type", format!("This provider has no type {name:?}. Check its spelling."));
        self.0.get(name).map(|lazy| lazy.built.get_or_init(&lazy.declare)).ok_or_else(unknown)
    }

    fn all(&self) -> impl Iterator<Item = (&'static str, &T)> {
        self.0.iter().map(|(name, lazy)| (*name, lazy.built.get_or_init(&lazy.declare)))
    }

    /// As [`all`](Self::all), but none is kept: the launch that is asked for the schema uses no type.
    fn passing(&self) -> impl Iterator<Item = (&'static str, T)> {
        self.0.iter().map(|(name, lazy)| (*name, (lazy.declare)()))
    }
}

/// A provider whose types share a client of type `C`.
#[must_use]
pub struct Provider<C> {
    source: &'static str,
    settings: Block,
    connect: connection::Connect<C>,
    resources: Types<Resource<C>>,
    data_sources: Types<DataSource<C>>,
    ephemerals: Types<Ephemeral<C>>,
    functions: Vec<Function>,
    /// Noted while the schema is made, since Terraform asks for them next.
    identities: OnceLock<Vec<(&'static str, IdentitySchema)>>,
    surroundings: Surroundings,
    session: RwLock<Session<C>>,
}

/// What lasts from one `ConfigureProvider` to the next. A process that Terraform reattaches to has many.
struct Session<C> {
    connection: Arc<Connection<C>>,
    stop: CancellationToken,
}

impl<C: Send + Sync + 'static> Provider<C> {
    /// A provider at `source`, such as `hashicorp/kubernetes`.
    ///
    /// `connect` makes the client when one is first needed, and only from settings that are wholly known.
    pub fn new<F>(source: &'static str, settings: Block, connect: fn(Settings) -> F) -> Self
    where
        F: Future<Output = Result<C>> + Send + 'static,
    {
        let connect: connection::Connect<C> = Arc::new(move |settings| Box::pin(connect(settings)));
        let session =
            Session { connection: Arc::new(Connection::new(connect.clone(), None)), stop: CancellationToken::new() };
        Self {
            source,
            settings,
            connect,
            resources: Types(BTreeMap::new()),
            data_sources: Types(BTreeMap::new()),
            ephemerals: Types(BTreeMap::new()),
            functions: Vec::new(),
            identities: OnceLock::new(),
            surroundings: Surroundings::of_process(),
            session: RwLock::new(session),
        }
    }

    /// Adds a resource type.
    pub fn resource(mut self, name: &'static str, declare: impl Fn() -> Resource<C> + Send + Sync + 'static) -> Self {
        self.resources.add(name, declare);
        self.identities.take();
        self
    }

    /// Adds a data source type.
    pub fn data_source(
        mut self,
        name: &'static str,
        declare: impl Fn() -> DataSource<C> + Send + Sync + 'static,
    ) -> Self {
        self.data_sources.add(name, declare);
        self
    }

    /// Adds an ephemeral resource type.
    pub fn ephemeral(mut self, name: &'static str, declare: impl Fn() -> Ephemeral<C> + Send + Sync + 'static) -> Self {
        self.ephemerals.add(name, declare);
        self
    }

    /// Adds a function.
    pub fn function(mut self, function: Function) -> Self {
        self.functions.push(function);
        self
    }

    /// Replaces the process's variables and network, for a test.
    pub fn within(self, surroundings: Surroundings) -> Self {
        Self { surroundings, ..self }
    }

    /// Serves Terraform until it is done: the whole of a provider's `main`.
    pub fn serve(self) -> ExitCode {
        tfkeel_plugin::serve(self.source, Arc::new(tfkeel_plugin::Dispatcher(Arc::new(self))))
    }

    /// The address, such as `hashicorp/kubernetes`.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// The declaration of the provider block.
    pub fn settings(&self) -> &Block {
        &self.settings
    }

    /// The declaration of one type's fields.
    pub fn block(&self, subject: Subject<'_>) -> Option<&Block> {
        Some(match subject {
            Subject::Provider => &self.settings,
            Subject::Resource(name) | Subject::Identity(name) => &self.resources.get(name).ok()?.block,
            Subject::DataSource(name) => &self.data_sources.get(name).ok()?.block,
            Subject::Ephemeral(name) => &self.ephemerals.get(name).ok()?.block,
        })
    }

    /// The resource types, in the order of their names.
    pub fn resources(&self) -> impl Iterator<Item = (&'static str, &Resource<C>)> {
        self.resources.all()
    }

    /// The data source types, in the order of their names.
    pub fn data_sources(&self) -> impl Iterator<Item = (&'static str, &DataSource<C>)> {
        self.data_sources.all()
    }

    /// The ephemeral resource types, in the order of their names.
    pub fn ephemerals(&self) -> impl Iterator<Item = (&'static str, &Ephemeral<C>)> {
        self.ephemerals.all()
    }

    fn session(&self) -> Session<C> {
        let session = self.session.read().unwrap_or_else(PoisonError::into_inner);
        Session { connection: session.connection.clone(), stop: session.stop.clone() }
    }
}
