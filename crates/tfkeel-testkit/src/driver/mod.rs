//! Terraform's part, played in the test's own process: no binary, no socket, and a clock that can be paused.
//!
//! It is stricter than Terraform, which lets a provider with the legacy flag break its plan.

mod managed;
mod values;

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

pub use managed::{Action, Managed, Planned};
use tfkeel_plugin::{Answer, Server, Subject};
use tfkeel_sdk::{Block, Diagnostic, Json, Provider, Value};
use tfkeel_value::msgpack;
pub use values::{UNKNOWN, configuration, stored, with_unknowns};

/// The title of an error with which Terraform would blame the provider.
pub const BROKEN_CONTRACT: &str = "Broken contract";

/// The errors of a step that failed.
#[derive(Debug, Clone)]
pub struct Refusal(pub Vec<Diagnostic>);

impl Refusal {
    fn of(summary: &str, detail: impl Into<String>) -> Self {
        Self(vec![Diagnostic::new(summary, detail)])
    }

    /// Whether any of the errors has `phrase`.
    pub fn mentions(&self, phrase: &str) -> bool {
        self.to_string().contains(phrase)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for Refusal {}

/// A configured provider. Configurations are JSON, with [`UNKNOWN`] for what is not known yet.
#[derive(Clone)]
pub struct Driver {
    server: Arc<dyn Server>,
    block_of: Arc<dyn Fn(Subject<'_>) -> Option<Block> + Send + Sync>,
    heard: Arc<Mutex<Vec<Diagnostic>>>,
}

impl Driver {
    /// Configures `provider` with `settings`. Give it its variables and transport first, with `Provider::within`.
    pub fn new<C: Send + Sync + 'static>(provider: Provider<C>, settings: &Json) -> Result<Self, Refusal> {
        let provider = Arc::new(provider);
        let declared = provider.clone();
        let block_of = move |subject: Subject<'_>| declared.block(subject).cloned();
        let driver = Self { server: provider, block_of: Arc::new(block_of), heard: Arc::default() };
        driver.configure(settings).map(|()| driver)
    }

    /// Starts a new run with these settings, and so with a new client.
    pub fn configure(&self, settings: &Json) -> Result<(), Refusal> {
        let config = self.validated(Subject::Provider, settings)?;
        self.hear(self.server.configure(config))
    }

    /// A resource of type `name` that does not exist yet.
    pub fn resource(&self, name: &str) -> Managed {
        Managed::new(self.clone(), name)
    }

    /// Reads a data source.
    pub async fn read_data(&self, name: &str, config: &Json) -> Result<Value, Refusal> {
        let subject = Subject::DataSource(name);
        let state = self.take(self.server.read_data(name, self.validated(subject, config)?).await)?;
        self.received_known(subject, &state)
    }

    /// Opens an ephemeral resource, and closes it again.
    pub async fn open(&self, name: &str, config: &Json) -> Result<Value, Refusal> {
        let subject = Subject::Ephemeral(name);
        let opened = self.take(self.server.open(name, self.validated(subject, config)?).await)?;
        self.hear(self.server.close(name, opened.private).await)?;
        self.received(subject, &opened.result)
    }

    /// Presses Ctrl-C. The run is then over, until the provider is [configured](Self::configure) again.
    pub fn stop(&self) {
        self.server.stop();
    }

    /// Every error and warning since this was last asked.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.heard.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn hear(&self, diagnostics: Vec<Diagnostic>) -> Result<(), Refusal> {
        let errors: Vec<Diagnostic> = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect();
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).extend(diagnostics);
        if errors.is_empty() { Ok(()) } else { Err(Refusal(errors)) }
    }

    fn take<T>(&self, answer: Answer<T>) -> Result<T, Refusal> {
        self.hear(answer.diagnostics).map(|()| answer.value)
    }

    fn require(&self, holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Refusal> {
        self.hear((!holds).then(|| Diagnostic::new(BROKEN_CONTRACT, otherwise())).into_iter().collect())
    }

    fn validated(&self, subject: Subject<'_>, json: &Json) -> Result<Value, Refusal> {
        let block = (self.block_of)(subject).ok_or_else(|| Refusal::of("No such type", format!("{subject:?}")))?;
        let config = configuration(&block, json).map_err(|problem| Refusal::of("Not a configuration", problem))?;
        let config = self.received(subject, &config)?;
        self.hear(self.server.validate(subject, &config, true)).map(|()| config)
    }

    /// `value` as it would be after crossing the wire.
    fn received(&self, subject: Subject<'_>, value: &Value) -> Result<Value, Refusal> {
        let ty = self.server.value_type(subject).ok_or_else(|| Refusal::of("No such type", format!("{subject:?}")))?;
        let crossed = msgpack::encode(value, &ty).and_then(|bytes| msgpack::decode(&bytes, &ty));
        self.require(crossed.is_ok(), || format!("a value does not fit its type: {crossed:?}"))?;
        Ok(crossed.unwrap_or_default())
    }

    fn received_known(&self, subject: Subject<'_>, value: &Value) -> Result<Value, Refusal> {
        self.require(!value.has_unknown(), || "a state holds an unknown".into())?;
        self.received(subject, value)
    }
}
