//! One runtime for the whole process, so that synchronous tests can use asynchronous servers and clients.

use std::sync::{LazyLock, mpsc};

use anyhow::{Context, Result, anyhow};
use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(2).thread_name("testkit").enable_all().build());

pub(crate) fn runtime() -> Result<&'static Runtime> {
    RUNTIME.as_ref().map_err(|error| anyhow!("could not start the background runtime: {error}"))
}

/// Runs `work` on the background runtime. Unlike `block_on`, this may be called from an asynchronous test too.
pub(crate) fn wait<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    runtime()?.spawn(async move { sender.send(work.await).is_ok() });
    receiver.recv().context("a background task panicked")
}
