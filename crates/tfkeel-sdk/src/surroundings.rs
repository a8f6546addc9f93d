use std::{collections::BTreeMap, sync::Arc};

use crate::{lock::Locks, transport::Transport};

/// What a provider takes from outside its configuration. Tests replace it; the clock is tokio's, which they can pause.
#[derive(Clone, Default)]
pub struct Surroundings {
    variables: BTreeMap<String, String>,
    transport: Option<Arc<dyn Transport>>,
    locks: Locks,
    root: String,
}

impl Surroundings {
    /// The variables of this process, and the real network.
    pub fn of_process() -> Self {
        let unicode =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Self::with_variables(unicode)
    }

    /// These variables and no others.
    pub fn with_variables(variables: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self {
            variables: variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            ..Self::default()
        }
    }

    /// Sends every request to `transport`, instead of to the network.
    #[must_use]
    pub fn with_transport(self, transport: Arc<dyn Transport>) -> Self {
        Self { transport: Some(transport), ..self }
    }

    /// Looks for [the system's files](Self::system_path) under the folder `root`, instead of under `/`.
    #[must_use]
    pub fn with_root(self, root: impl Into<String>) -> Self {
        Self { root: root.into(), ..self }
    }

    /// Where the file is that the system keeps at the absolute `path`.
    pub fn system_path(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    /// An environment variable, unless it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The queues that a client's writes share with those of a forwarded provider.
    pub fn locks(&self) -> Locks {
        self.locks.clone()
    }

    /// The transport that stands in for the network, if there is one.
    pub fn transport(&self) -> Option<Arc<dyn Transport>> {
        self.transport.clone()
    }
}
