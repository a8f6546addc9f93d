//! Calls to upstream, which is started on first use and again after it dies.
//!
//! When it dies, every call in flight fails with it. Reads and plans are then repeated one at a time in a second
//! process, so that only the guilty one fails, and cannot take a write down again. A write is never repeated.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use tfkeel_plugin::{
    Calls, Status,
    relay::{Bytes, Request},
};
use tfkeel_sdk::{Error, Result};
use tokio::sync::Mutex as Turn;

use crate::process::Process;

/// A process, and the number of the settings that it has been given.
#[derive(Default)]
struct Slot {
    process: Option<Arc<Process>>,
    configured: usize,
}

pub(crate) struct Remote {
    binary: PathBuf,
    must_be_asked_first: bool,
    /// The latest `ConfigureProvider`, and how many there have been.
    settings: Mutex<(Option<Request>, usize)>,
    main: Turn<Slot>,
    quarantine: Turn<Slot>,
    /// Every process that was started, to pass a stop on to without waiting for a slot.
    started: Mutex<Vec<std::sync::Weak<Process>>>,
}

enum Outcome {
    Answered(Result<Vec<Bytes>, Status>),
    Died(String),
}

async fn ask(process: &Process, request: &Request) -> Outcome {
    match process.peer.call(&request.method, request.bytes.clone()).await {
        Err(status) if status.code() != Status::unimplemented("").code() => {
            process.last_words().await.map_or(Outcome::Answered(Err(status)), Outcome::Died)
        }
        answered => Outcome::Answered(answered),
    }
}

fn crashed(advice: &str, last_words: &str) -> Error {
    let said = if last_words.is_empty() { "It said nothing." } else { last_words };
    Error::new("The upstream provider died", format!("{advice}\n\n{said}"))
}

impl Remote {
    pub(crate) fn new(binary: PathBuf, must_be_asked_first: bool) -> Self {
        Self {
            binary,
            must_be_asked_first,
            settings: Mutex::default(),
            main: Turn::default(),
            quarantine: Turn::default(),
            started: Mutex::default(),
        }
    }

    /// Keeps the provider's settings until a forwarded type needs them.
    pub(crate) fn configure(&self, request: Request) {
        let mut settings = self.settings.lock().unwrap_or_else(PoisonError::into_inner);
        *settings = (Some(request), settings.1 + 1);
    }

    pub(crate) async fn stop(&self) {
        let started = self.started.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for process in started.iter().filter_map(std::sync::Weak::upgrade) {
            _ = process.peer.call("StopProvider", Bytes::new()).await;
        }
    }

    /// The slot's process, alive and configured.
    async fn ready(&self, slot: &mut Slot) -> Result<Arc<Process>> {
        let process = match slot.process.clone().filter(|process| !process.has_ended()) {
            Some(process) => process,
            None => {
                let process = Arc::new(Process::start(&self.binary).await?);
                self.started.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::downgrade(&process));
                if self.must_be_asked_first {
                    _ = process.peer.call("GetProviderSchema", Bytes::new()).await;
                }
                *slot = Slot { process: Some(process.clone()), configured: 0 };
                process
            }
        };
        let (settings, number) = self.settings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(request) = settings.filter(|_| slot.configured != number) {
            match ask(&process, &request).await {
                Outcome::Answered(Ok(replies)) => {
                    replies.iter().find_map(|reply| request.error_in(reply)).map_or(Ok(()), Err)?
                }
                Outcome::Answered(Err(status)) => {
                    return Err(Error::new("The upstream provider refused its settings", status.message()));
                }
                Outcome::Died(words) => return Err(crashed("It died on the provider's settings.", &words)),
            }
            slot.configured = number;
        }
        Ok(process)
    }

    pub(crate) async fn call(&self, request: &Request) -> Result<Vec<Bytes>, Status> {
        self.attempts(request).await.unwrap_or_else(|error| Ok(vec![request.failure(error)]))
    }

    async fn attempts(&self, request: &Request) -> Result<Result<Vec<Bytes>, Status>> {
        let process = self.ready(&mut *self.main.lock().await).await?;
        match ask(&process, request).await {
            Outcome::Answered(answer) => return Ok(answer),
            Outcome::Died(words) if request.is_write() => {
                let advice = "It died while this change was under way, perhaps because of another resource. Whether the \
                    change took effect is unknown, so it was not repeated and the state is as before. Run a plan to see \
                    what is there now; if this was a create and the object exists, import it.";
                return Err(crashed(advice, &words));
            }
            Outcome::Died(_) => {}
        }
        let mut alone = self.quarantine.lock().await;
        match ask(&*self.ready(&mut alone).await?, request).await {
            Outcome::Answered(answer) => Ok(answer),
            Outcome::Died(words) => Err(crashed(
                "It dies on this resource, also when it works on nothing else. No other is affected.",
                &words,
            )),
        }
    }
}
