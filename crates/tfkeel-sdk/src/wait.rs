//! Waiting on evidence, within the time that an operation has.
//!
//! A timeout or Ctrl-C ends a wait at once, but gives a write that is under way some time to be answered, so that what
//! it made gets into the state. No other write starts.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How long a write may still wait for its reply.
const REPLY_GRACE: Duration = Duration::from_secs(10);
/// How long a lifecycle has in all to find out what it made.
pub(crate) const WRITE_GRACE: Duration = Duration::from_secs(30);
/// Far enough to mean never, and near enough to add to any instant.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

tokio::task_local! {
    static LIMIT: Limit;
}

/// When an operation must end.
#[derive(Clone)]
pub(crate) struct Limit {
    operation: &'static str,
    timeout: Duration,
    deadline: Instant,
    stop: CancellationToken,
}

impl Limit {
    pub(crate) fn new(operation: &'static str, timeout: Duration, stop: &CancellationToken) -> Self {
        Self { operation, timeout, deadline: Instant::now() + timeout.min(LONGEST_TIMEOUT), stop: stop.clone() }
    }

    async fn reached(&self) {
        self.stop.run_until_cancelled(sleep_until(self.deadline)).await;
    }

    fn error(&self, awaited: &str) -> Error {
        if self.stop.is_cancelled() {
            return Error::new("Interrupted", format!("Stopped while waiting for {awaited}."));
        }
        let (timeout, operation) = (jiff::SignedDuration::try_from(self.timeout).unwrap_or_default(), self.operation);
        let detail = format!(
            "Gave up after {timeout:#} while waiting for {awaited}. If it needs longer, raise `timeouts.{operation}`."
        );
        Error::new("Timed out", detail)
    }

    /// Runs `work` under this limit, and drops it if it has not ended `grace` later.
    pub(crate) async fn run<T>(self, grace: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
        if self.stop.is_cancelled() {
            return Err(Error::new("Interrupted", "Stopped before anything was sent."));
        }
        tokio::select! {
            biased;
            result = LIMIT.scope(self.clone(), work) => result,
            () = async { self.reached().await; sleep(grace).await } => Err(self.error("the service")),
        }
    }
}

async fn until_limit<T>(awaited: &str, grace: Duration, work: impl Future<Output = T>) -> Result<T> {
    let Ok(limit) = LIMIT.try_with(Limit::clone) else { return Ok(work.await) };
    let started = Instant::now();
    tokio::select! {
        biased;
        result = work => Ok(result),
        () = async {
            limit.reached().await;
            if !grace.is_zero() {
                sleep_until(Instant::now().max(started) + grace).await;
            }
        } => Err(limit.error(awaited)),
    }
}

/// Whether the operation has timed out or been interrupted.
pub fn is_over() -> bool {
    LIMIT.try_with(|limit| limit.stop.is_cancelled() || Instant::now() >= limit.deadline).unwrap_or(false)
}

/// Refuses to let a write start once the operation has timed out or been interrupted. A clean-up runs [`in_grace`].
pub fn before_write(write: &str) -> Result<()> {
    let refusal = LIMIT.try_with(|limit| is_over().then(|| limit.error(&format!("its turn to {write}"))));
    refusal.ok().flatten().map_or(Ok(()), Err)
}

/// Awaits `work`, unless the operation times out or is interrupted first. `awaited` completes "waiting for ...".
pub async fn interruptible<T>(awaited: &str, work: impl Future<Output = T>) -> Result<T> {
    until_limit(awaited, Duration::ZERO, work).await
}

/// Awaits the reply to a request, for a little while even after a timeout or Ctrl-C.
pub async fn for_reply<T>(work: impl Future<Output = T>) -> Result<T> {
    until_limit("the service's reply", REPLY_GRACE, work).await
}

/// Runs `work` for a little while, even after a timeout or Ctrl-C: to find out what a write made, or why a wait failed.
pub async fn in_grace<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    Limit::new("read", REPLY_GRACE, &CancellationToken::new()).run(Duration::ZERO, work).await
}

/// Pauses that grow, between one look at the service and the next.
#[derive(Debug, Clone)]
pub struct Backoff {
    started: Instant,
    next: Duration,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { started: Instant::now(), next: FIRST_PAUSE }
    }
}

impl Backoff {
    /// The time since this was made, for retries that are bounded more tightly than the operation.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Pauses. `awaited` completes "waiting for ..." in the error of a timeout, so it should say what was last seen.
    pub async fn pause(&mut self, awaited: &str) -> Result<()> {
        self.pause_as_asked(None, awaited).await
    }

    /// Pauses for at least the time that the service `asked` for.
    pub async fn pause_as_asked(&mut self, asked: Option<Duration>, awaited: &str) -> Result<()> {
        let pause = self.next.max(asked.unwrap_or_default()).min(LONGEST_TIMEOUT);
        self.next = self.next.mul_f32(1.5).min(LONGEST_PAUSE);
        interruptible(awaited, sleep(pause)).await
    }
}
