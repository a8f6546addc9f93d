//! Sending a request until the service gives an answer that is worth having.

use std::{sync::Arc, time::Duration};

use http::StatusCode;
use tfkeel_sdk::{
    Error, Result, Surroundings, async_trait,
    transport::{Bytes, NoReply, Transport},
    wait::{self, Backoff},
};

use crate::{Reply, Request, network::Network};

/// How long server errors and lost replies are retried. Throttling is retried for as long as the operation may take.
const FAULT_PATIENCE: Duration = Duration::from_secs(90);
/// A host that cannot be reached at all is more often a mistake than an outage.
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

/// Signs requests.
#[async_trait]
pub trait Authorize: Send + Sync {
    /// Adds credentials to one attempt, or refuses it if its host is not the service's.
    async fn authorize(&self, request: Request) -> Result<Request>;
}

/// Adds no credentials.
pub struct Anonymous;

#[async_trait]
impl Authorize for Anonymous {
    async fn authorize(&self, request: Request) -> Result<Request> {
        Ok(request)
    }
}

/// A request that got no reply.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What to tell the user.
    pub error: Error,
    /// The service may have acted on it, so a create must look for its object before it gives up.
    pub may_have_taken_effect: bool,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

/// One pool of connections. Cloning it is cheap.
#[derive(Clone)]
pub struct Http {
    transport: Arc<dyn Transport>,
    user_agent: Arc<str>,
}

impl Http {
    /// `product` is the provider's name, and `extra` what else belongs in its user agent.
    pub fn new(surroundings: &Surroundings, product: &str, extra: Option<&str>) -> Result<Self> {
        let own = format!("tfkeel-{product}/{}", env!("CARGO_PKG_VERSION"));
        let appended = ["TF_APPEND_USER_AGENT", "AZURE_HTTP_USER_AGENT"].map(|name| surroundings.variable(name));
        let parts: Vec<&str> =
            [Some(own.as_str()), extra].into_iter().chain(appended).flatten().map(str::trim).collect();
        let transport = match surroundings.transport() {
            Some(replaced) => replaced,
            None => Arc::new(Network::new()?),
        };
        Ok(Self { transport, user_agent: parts.join(" ").into() })
    }

    /// The same, but for what only this machine can reach, and so past any proxy.
    pub(crate) fn without_proxy(self, surroundings: &Surroundings) -> Result<Self> {
        match surroundings.transport() {
            Some(_) => Ok(self),
            None => Ok(Self { transport: Arc::new(Network::without_proxy()?), ..self }),
        }
    }

    /// Sends `request`, and again after throttling or a failed connection. One that is
    /// [repeatable](Request::repeatable) is also sent again after a server error or a lost reply.
    pub async fn send(&self, request: Request, signer: &dyn Authorize) -> Result<Reply, Failure> {
        let mut may_have_taken_effect = false;
        let reply = self.attempts(request, signer, &mut may_have_taken_effect).await;
        reply.map_err(|error| Failure { error, may_have_taken_effect })
    }

    async fn attempts(&self, request: Request, signer: &dyn Authorize, uncertain: &mut bool) -> Result<Reply> {
        let request = request.header("user-agent", &self.user_agent)?;
        let described = request.describe();
        let failed = |cause: &str| {
            Error::new(
                "No reply from the service",
                format!("{described}: {cause}. Check the address, the network and any proxy."),
            )
        };
        let mut backoff = Backoff::default();
        loop {
            let attempt = on_the_wire(signer.authorize(request.clone()).await?)?;
            if request.writes {
                wait::before_write(&format!("send {described}"))?;
            }
            let outcome = wait::for_reply(self.transport.send(attempt)).await.inspect_err(|_| *uncertain = true)?;
            let is_patient = request.repeatable && backoff.elapsed() < FAULT_PATIENCE;
            let (asked, last_seen) = match outcome {
                Ok(response) => {
                    let (head, body) = response.into_parts();
                    tracing::debug!("{described}: {}", head.status);
                    let is_fault = is_fault(head.status);
                    *uncertain |= is_fault;
                    let reply = Reply {
                        status: head.status,
                        headers: head.headers,
                        body,
                        request: described.clone(),
                        may_have_taken_effect: *uncertain,
                    };
                    if !(reply.status == StatusCode::TOO_MANY_REQUESTS || is_fault && is_patient) {
                        return Ok(reply);
                    }
                    (reply.retry_after(), format!("status {}", reply.status))
                }
                Err(NoReply::NotSent(cause)) if backoff.elapsed() < CONNECT_PATIENCE => (None, cause),
                Err(NoReply::Lost(cause)) => {
                    *uncertain = true;
                    if !is_patient {
                        return Err(failed(&cause));
                    }
                    (None, cause)
                }
                Err(NoReply::NotSent(cause) | NoReply::Refused(cause)) => return Err(failed(&cause)),
            };
            backoff.pause_as_asked(asked, &format!("{described} to succeed (last: {last_seen})")).await?;
        }
    }
}

fn is_fault(status: StatusCode) -> bool {
    status == StatusCode::REQUEST_TIMEOUT || status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED
}

fn on_the_wire(request: Request) -> Result<http::Request<Bytes>> {
    let uri = request
        .url
        .as_str()
        .parse()
        .map_err(|_| Error::new("Invalid address", format!("{} is not a valid URL.", request.describe())))?;
    let is_empty_write = request.body.is_empty() && !request.method.is_safe();
    let mut sent = http::Request::new(request.body);
    (*sent.method_mut(), *sent.uri_mut(), *sent.headers_mut()) = (request.method, uri, request.headers);
    if is_empty_write {
        // Azure answers 411 without it.
        sent.headers_mut().insert(http::header::CONTENT_LENGTH, 0.into());
    }
    Ok(sent)
}
