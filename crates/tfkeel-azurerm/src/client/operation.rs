//! Long-running operations: by `Azure-AsyncOperation`, else by `Location`, else by the object's own state.

use std::time::Duration;

use tfkeel_azure::{Reply, Request, Url};
use tfkeel_sdk::{
    prelude::*,
    transport::http::{Method, StatusCode},
    wait::Backoff,
};

use super::{Client, Plane, Refusal, refusal::reasons, requests::object_in};

/// How long an operation or its object may be unknown after Azure has accepted it.
const LAG: Duration = Duration::from_mins(1);
const STATE: &str = "properties.provisioningState";

/// How far an operation is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// It is under way.
    Running,
    /// It has ended well.
    Succeeded,
    /// It has failed, or was cancelled.
    Failed,
}

impl Progress {
    /// That of the last write to `object`. One that does not say is at rest.
    pub fn of(object: &Json) -> Self {
        object.text(STATE).map_or(Self::Succeeded, Self::named)
    }

    fn named(state: &str) -> Self {
        match state.to_ascii_lowercase().as_str() {
            "succeeded" => Self::Succeeded,
            "failed" | "canceled" | "cancelled" => Self::Failed,
            _ => Self::Running,
        }
    }
}

/// A write that Azure has accepted.
#[must_use]
pub struct Operation<'a> {
    pub(super) client: &'a Client,
    pub(super) request: Request,
    pub(super) reply: Reply,
}

fn read(url: Url) -> Request {
    Request::new(Method::GET, url)
}

fn failed(what: &str, reason: &str) -> Error {
    Error::new("The operation failed in Azure", format!("{what} was accepted, and then failed. {reason}"))
}

impl Operation<'_> {
    /// Waits until it has ended. Gives the result of an action; for any other write, null.
    pub async fn finish(self) -> Result<Json> {
        let is_accepted = self.reply.status == StatusCode::ACCEPTED;
        let is_followed = match (self.link("azure-asyncoperation"), self.link("location")) {
            (Some(status), _) => self.follow_status(status).await?,
            (None, Some(result)) if is_accepted && self.request.method != Method::POST => {
                self.follow_result(result).await?.is_some()
            }
            _ => false,
        };
        match self.request.method {
            Method::POST => return self.result(is_followed).await,
            Method::DELETE if is_accepted || is_followed => self.until_gone().await?,
            Method::DELETE => {}
            _ if is_followed => {}
            _ => {
                let is_done = self.reply.json().is_ok_and(|object| Progress::of(&object) == Progress::Succeeded);
                if is_accepted || !is_done {
                    self.client.until_provisioned(read(self.request.url.clone())).await?;
                }
            }
        }
        if self.request.method == Method::PUT {
            self.client.recent.note_object(self.request.url.path());
        }
        Ok(Json::Null)
    }

    /// The URL in a header, unless it leads to another host.
    fn link(&self, header: &str) -> Option<Url> {
        let url = self.request.url.join(self.reply.header(header)?).ok()?;
        self.client.is_within(Plane::Management, &url).then_some(url)
    }

    /// Polls `url` until `is_running` is false of its reply. `None` if the caller may not see the operation, as with a
    /// role on one group only, or if it is unknown.
    async fn poll(&self, url: Url, is_running: fn(&Reply) -> bool) -> Result<Option<Reply>, Refusal> {
        let mut backoff = Backoff::default();
        loop {
            let asked = match self.client.send(read(url.clone())).await {
                Ok(reply) if is_running(&reply) => reply.retry_after(),
                Ok(reply) => return Ok(Some(reply)),
                Err(refusal)
                    if refusal.status == 404 && self.request.method == Method::POST && backoff.elapsed() < LAG =>
                {
                    None
                }
                Err(refusal) if refusal.status == 404 || refusal.is(&["AuthorizationFailed"]) => return Ok(None),
                Err(refusal) => return Err(refusal),
            };
            backoff.pause_as_asked(asked, &format!("Azure to finish {}", self.reply.request)).await?;
        }
    }

    /// Whether the operation was seen to succeed.
    async fn follow_status(&self, url: Url) -> Result<bool> {
        fn progress(reply: &Reply) -> Option<Progress> {
            let stated = reply.json().ok().and_then(|body| body.text("status").map(Progress::named));
            stated.or((reply.status == StatusCode::ACCEPTED).then_some(Progress::Running))
        }
        let Some(last) = self.poll(url, |reply| progress(reply) == Some(Progress::Running)).await? else {
            return Ok(false);
        };
        match progress(&last) {
            Some(Progress::Failed) => Err(failed(&self.reply.request, &reasons(&last.json()?))),
            seen => Ok(seen.is_some()),
        }
    }

    async fn follow_result(&self, url: Url) -> Result<Option<Reply>> {
        self.poll(url, |reply| reply.status == StatusCode::ACCEPTED).await.map_err(|refusal| match refusal.status {
            0 | 401 => refusal.error,
            _ => failed(&self.reply.request, &refusal.error.detail),
        })
    }

    async fn result(&self, is_followed: bool) -> Result<Json> {
        let body = |reply: &Reply| if reply.body.is_empty() { Ok(Json::Null) } else { object_in(reply) };
        if self.reply.status != StatusCode::ACCEPTED {
            return body(&self.reply);
        }
        let last = match self.link("location") {
            Some(url) => self.follow_result(url).await?,
            None => None,
        };
        match last {
            Some(reply) => body(&reply),
            None if is_followed => Ok(Json::Null),
            None => {
                let detail = format!("{} was accepted, but its progress cannot be read.", self.reply.request);
                Err(Error::new("Cannot follow the operation", format!("{detail} Check its outcome in Azure.")))
            }
        }
    }

    async fn until_gone(&self) -> Result<()> {
        let (mut backoff, mut was_running) = (Backoff::default(), false);
        while let Some(object) = self.client.find(read(self.request.url.clone())).await? {
            let is_running = Progress::of(&object) == Progress::Running;
            if was_running && Progress::of(&object) == Progress::Failed {
                return Err(failed(&self.reply.request, "The object is still there; its activity log has the reason."));
            }
            was_running |= is_running;
            backoff.pause(&format!("Azure to finish {}", self.reply.request)).await?;
        }
        Ok(())
    }
}

impl Client {
    /// Waits until the last write to `id` has ended, and fails if that has.
    pub async fn provisioned(&self, id: &str, version: &str) -> Result<()> {
        self.until_provisioned(self.request(Method::GET, id, version)?).await
    }

    async fn until_provisioned(&self, read: Request) -> Result<()> {
        let (mut backoff, what) = (Backoff::default(), format!("The write to {}", read.url.path()));
        loop {
            let object = self.find(read.clone()).await?;
            match object.as_ref().map(Progress::of) {
                Some(Progress::Succeeded) => return Ok(()),
                Some(Progress::Failed) => return Err(failed(&what, "The object's activity log has the reason.")),
                None if backoff.elapsed() > LAG => return Err(failed(&what, "The object is not there.")),
                _ => backoff.pause(&format!("{} to be provisioned", read.url.path())).await?,
            }
        }
    }
}
