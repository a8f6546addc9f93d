use std::fmt;

use crate::Key;

/// One step into a value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// An attribute of an object.
    Attribute(Key),
    /// An element of a map.
    Key(String),
    /// An element of a list or tuple.
    Index(usize),
}

/// The way from a resource to one of its values.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// The resource itself.
    pub const fn root() -> Self {
        Self(Vec::new())
    }

    /// Whether this is the root.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This path, one step further.
    pub fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// This path, followed by a dotted one such as `kubeconfig.0.kube_config`.
    pub fn join_dotted(&self, dotted: &str) -> Self {
        let step = |word: &str| word.parse().map_or_else(|_| Step::Attribute(word.to_owned().into()), Step::Index);
        Self(self.0.iter().cloned().chain(dotted.split('.').filter(|word| !word.is_empty()).map(step)).collect())
    }
}

impl From<&str> for Path {
    fn from(dotted: &str) -> Self {
        Self::root().join_dotted(dotted)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Attribute(name) if position == 0 => write!(out, "{name}"),
            Step::Attribute(name) => write!(out, ".{name}"),
            Step::Key(key) => write!(out, "[{key:?}]"),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}
