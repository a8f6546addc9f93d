//! Sending a request until it is answered, or until trying again cannot help.

use std::time::Duration;

use http::{Method, Response, StatusCode, header};
use tfkeel_sdk::{
    Document, Error, Json,
    transport::{Bytes, NoReply},
    wait::{self, Backoff},
};

use super::{Failure, link::Link};

/// How long a cluster may fail or be out of reach. Throttling is borne for as long as the operation may take.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Request {
    pub method: Method,
    pub route: String,
    pub body: Option<(&'static str, Bytes)>,
    /// Whether it is harmless for this to take effect twice.
    pub repeatable: bool,
    /// Whether its reply is still awaited for a while after a timeout or Ctrl-C.
    pub outlasts_limit: bool,
    /// Completes "Cannot ...".
    action: String,
    /// A key that tells the real reply from other JSON.
    expected: &'static str,
}

impl Request {
    pub fn new(method: Method, route: String, action: String) -> Self {
        Self {
            outlasts_limit: method != Method::GET,
            method,
            route,
            body: None,
            repeatable: true,
            action,
            expected: "",
        }
    }

    pub fn body(self, content_type: &'static str, body: &Json) -> Self {
        Self { body: Some((content_type, yaml_safe(body).into())), ..self }
    }

    pub fn expecting(self, expected: &'static str) -> Self {
        Self { expected, ..self }
    }

    fn read_reply(&self, reply: &Response<Bytes>) -> Result<Json, Failure> {
        let parsed = reply.status().is_success().then(|| serde_json::from_slice::<Json>(reply.body()).ok()).flatten();
        parsed.filter(|json| json.at(self.expected).is_object()).ok_or_else(|| Failure::of_reply(&self.action, reply))
    }
}

/// The server reads an apply patch as YAML, which refuses or folds some characters that JSON leaves unescaped.
fn yaml_safe(body: &Json) -> String {
    let mut text = String::new();
    for letter in body.to_string().chars() {
        match letter {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                text.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => text.push(letter),
        }
    }
    text
}

/// What one failed try says about the next.
struct Setback {
    failure: Failure,
    passing: bool,
    may_have_applied: bool,
    retry_after: Option<Duration>,
}

impl Setback {
    fn of_reply(failure: Failure, reply: &Response<Bytes>) -> Self {
        let code = reply.status();
        // The server reports an apply patch that does not fit the schema as an error of its own.
        let server_fault = code.is_server_error() && !failure.message().starts_with("failed to create typed");
        let seconds = reply.headers().get(header::RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        Self {
            failure,
            passing: server_fault || code == StatusCode::TOO_MANY_REQUESTS,
            may_have_applied: server_fault || code.is_success(),
            retry_after: seconds.map(Duration::from_secs),
        }
    }

    fn of_silence(action: &str, server: &str, silence: &NoReply) -> Self {
        let (NoReply::NotSent(cause) | NoReply::Lost(cause) | NoReply::Refused(cause)) = silence;
        let detail = format!("No reply from {server}: {cause}. Check the provider's settings and the network.");
        Self {
            failure: Error::new(format!("Cannot {action}"), detail).into(),
            passing: !matches!(silence, NoReply::Refused(_)),
            may_have_applied: matches!(silence, NoReply::Lost(_)),
            retry_after: None,
        }
    }
}

impl Link {
    pub(super) async fn send(&self, request: &Request) -> Result<Json, Failure> {
        let mut may_have_applied = false;
        self.persist(request, &mut may_have_applied).await.map_err(|mut failure| {
            failure.may_have_applied = may_have_applied;
            failure
        })
    }

    async fn persist(&self, request: &Request, may_have_applied: &mut bool) -> Result<Json, Failure> {
        let (mut backoff, mut renewed, writes) = (Backoff::default(), false, request.method != Method::GET);
        let mut give_up_after = PATIENCE;
        loop {
            let session = wait::interruptible("the provider's credentials", self.session()).await??;
            if writes {
                wait::before_write(&request.action)?;
            }
            let exchange = self.exchange(&session, request);
            let outcome = match request.outlasts_limit {
                true => wait::for_reply(exchange).await.inspect_err(|_| *may_have_applied |= writes)?,
                false => wait::interruptible(&format!("the cluster, to {}", request.action), exchange).await?,
            };
            let setback = match outcome {
                Ok(reply) => match request.read_reply(&reply) {
                    Ok(json) => return Ok(json),
                    Err(failure) => Setback::of_reply(failure, &reply),
                },
                Err(silence) => Setback::of_silence(&request.action, self.server(), &silence),
            };
            *may_have_applied |= writes && setback.may_have_applied;
            match setback.failure.code {
                Some(StatusCode::UNAUTHORIZED) if !renewed && self.renew(&session).await => {
                    renewed = true;
                    continue;
                }
                Some(StatusCode::TOO_MANY_REQUESTS) => give_up_after = backoff.elapsed() + PATIENCE,
                _ => {}
            }
            if !setback.passing || backoff.elapsed() > give_up_after || *may_have_applied && !request.repeatable {
                return Err(setback.failure);
            }
            let awaited = format!("the cluster, to {} (last: {})", request.action, setback.failure.message());
            backoff.pause_as_asked(setback.retry_after, &awaited).await?;
        }
    }
}
