use crate::{MAX_DEPTH, Path, Step};

/// A value that could not be encoded or decoded. It never quotes the value, which may be a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if .path.is_empty() { String::new() } else { format!("{}: ", .path) })]
pub struct Error {
    /// Where in the value the problem is.
    pub path: Path,
    /// What is wrong there.
    pub problem: String,
}

impl Error {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self { path: Path::root(), problem: problem.into() }
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format!("nested more than {MAX_DEPTH} levels deep"))
    }

    pub(crate) fn within(mut self, step: Step) -> Self {
        self.path.0.insert(0, step);
        self
    }
}
