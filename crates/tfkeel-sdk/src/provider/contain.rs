//! One resource fails alone: a panic becomes an error on the call that caused it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures::FutureExt;

use crate::{Error, Result};

// The panic's own message is left out, since it may quote a secret.
fn bug() -> Error {
    let detail = "The provider met a bug while it worked on this resource; no other is affected. Please report it, with \
        the resource's configuration and the line that starts \"contained a panic\" in a run with TF_LOG=ERROR.";
    Error::new("Internal error", detail)
}

pub(super) fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(bug()))
}

pub(super) async fn contained_async<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| Err(bug()))
}
