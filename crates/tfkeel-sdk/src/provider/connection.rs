//! The client, made when it is first needed. While any setting is unknown there is none, and nothing is contacted.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use futures::future::BoxFuture;
use tokio::sync::OnceCell;

use crate::{Diagnostic, Error, Result, Surroundings, Value};

/// What a client is made from.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The provider block, with its variables and defaults. Nothing in it is unknown.
    pub values: Value,
    /// Other variables, and the transport of a test.
    pub surroundings: Surroundings,
}

pub(super) type Connect<C> = Arc<dyn Fn(Settings) -> BoxFuture<'static, Result<C>> + Send + Sync>;

pub(crate) struct Connection<C> {
    connect: Connect<C>,
    settings: Option<Settings>,
    client: OnceCell<C>,
    warned: AtomicBool,
}

impl<C> Connection<C> {
    pub(super) fn new(connect: Connect<C>, settings: Option<Settings>) -> Self {
        Self { connect, settings, client: OnceCell::new(), warned: AtomicBool::new(false) }
    }

    pub(super) fn settings(&self) -> &Value {
        self.settings.as_ref().map_or(&Value::Unknown, |settings| &settings.values)
    }

    pub(crate) async fn client_if_known(&self) -> Result<Option<&C>> {
        match self.settings.as_ref().filter(|settings| !settings.values.has_unknown()) {
            Some(settings) => self.client.get_or_try_init(|| (self.connect)(settings.clone())).await.map(Some),
            None => Ok(None),
        }
    }

    pub(super) async fn client(&self) -> Result<&C> {
        self.client_if_known().await?.ok_or_else(|| {
            let detail = "The provider's settings depend on something that is not applied yet, so it cannot read anything now. \
                Give a data source `depends_on` for what the settings come from, so that it is read during the apply. \
                Run an import after that apply.";
            Error::new("The provider's settings are not known yet", detail)
        })
    }

    /// The warning that existing objects were not refreshed, the first time that it is asked for.
    pub(super) fn unrefreshed_warning(&self) -> Option<Diagnostic> {
        let detail = "The provider's settings depend on something that is not applied yet, so its existing objects keep \
            their state. If what they live in is being replaced, apply a second time to make them again.";
        (!self.warned.swap(true, Ordering::Relaxed)).then(|| Diagnostic::warning("Objects were not refreshed", detail))
    }
}
