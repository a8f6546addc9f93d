//! Faults on order: what goes wrong, for which requests, and how often.

use std::fmt;
use std::sync::Arc;

use http::Method;
use serde_json::Value;

use crate::call::{Call, Service};
use crate::json::unset_each;
use crate::reply::{Body, Refusal, Reply};

/// Something that goes wrong on order. Give it to [`Simulator::inject`](crate::Simulator::inject).
///
/// A fault strikes the first matching request once, unless [`nth`](Self::nth),
/// [`times`](Self::times) or [`always`](Self::always) say otherwise.
#[derive(Clone)]
#[must_use = "a fault does nothing until it is injected"]
pub struct Fault {
    effect: Effect,
    headers: Vec<(String, String)>,
    service: Option<Service>,
    method: Option<Method>,
    path: Option<String>,
    to_pass: usize,
    to_strike: usize,
}

#[derive(Clone)]
enum Effect {
    Refuse(Refusal),
    Answer(Reply),
    CutConnection,
    LoseReply,
    EditReply(Arc<dyn Fn(&mut Value) + Send + Sync>),
    FailOperation(String),
    FailEndpointSetup(String),
}

impl Fault {
    fn new(effect: Effect) -> Self {
        Self { effect, headers: Vec::new(), service: None, method: None, path: None, to_pass: 0, to_strike: 1 }
    }

    /// Answers `status` in the service's error envelope. The request has no effect.
    pub fn status(status: u16) -> Self {
        let reason = http::StatusCode::from_u16(status).ok().and_then(|known| known.canonical_reason());
        let code = reason.unwrap_or("Error").replace(' ', "");
        Self::error(status, &code, &format!("The simulator was told to answer {status}."))
    }

    /// Like [`status`](Self::status), with the error's code (or `typeKey`) and message.
    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::new(Effect::Refuse(Refusal::new(status, code, message)))
    }

    /// Answers exactly this, such as an HTML page or an empty body. The request has no effect.
    pub fn reply(status: u16, content_type: &str, body: &str) -> Self {
        Self::new(Effect::Answer(Reply::text(status, content_type, body)))
    }

    /// Cuts the connection before the request has any effect.
    pub fn cut_connection() -> Self {
        Self::new(Effect::CutConnection)
    }

    /// Carries the request out, then cuts the connection in place of the reply.
    pub fn lose_reply() -> Self {
        Self::new(Effect::LoseReply)
    }

    /// Answers a `GET` with 404, as a service does that lags behind its writes.
    pub fn lagging_404() -> Self {
        Self::error(404, "ResourceNotFound", "The resource was not found.").method(Method::GET)
    }

    /// Ends the long-running operation that the next matching request starts as failed.
    pub fn fail_operation(reason: &str) -> Self {
        Self::new(Effect::FailOperation(reason.to_owned()))
    }

    /// Ends the set-up of the next service endpoint that needs one as failed.
    pub fn fail_endpoint_setup(message: &str) -> Self {
        Self::new(Effect::FailEndpointSetup(message.to_owned()))
    }

    /// Leaves a field out of every matching reply, such as `properties.securityProfile`.
    /// In the path, a number picks an item of a list, and `*` all of them.
    pub fn drop_field(path: &str) -> Self {
        let path = path.to_owned();
        Self::edit_reply(move |body| unset_each(body, &path))
    }

    /// Changes every matching, successful JSON reply; what is stored stays as it is.
    /// `edit` must not call the simulator.
    pub fn edit_reply(edit: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        Self::new(Effect::EditReply(Arc::new(edit))).always()
    }

    /// Adds `Retry-After` to the reply.
    pub fn retry_after(self, seconds: u32) -> Self {
        self.header("retry-after", &seconds.to_string())
    }

    /// Adds a header to the reply, or replaces one.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Matches only requests to this service.
    pub fn service(self, service: Service) -> Self {
        Self { service: Some(service), ..self }
    }

    /// Matches only requests with this method.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Matches only requests whose path has this text in it, in any case.
    pub fn path_contains(self, text: &str) -> Self {
        Self { path: Some(text.to_lowercase()), ..self }
    }

    /// Starts at the `n`th matching request from now on, counting from 1.
    pub fn nth(self, n: usize) -> Self {
        Self { to_pass: n.saturating_sub(1), ..self }
    }

    /// Strikes this many matching requests in a row.
    pub fn times(self, times: usize) -> Self {
        Self { to_strike: times, ..self }
    }

    /// Strikes every matching request, until the faults are cleared.
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// Counts `call` if it matches, and says whether the fault strikes it.
    fn strikes(&mut self, call: &Call) -> bool {
        let matches = self.to_strike > 0
            && self.service.is_none_or(|service| service == call.service())
            && self.method.as_ref().is_none_or(|method| method == call.method)
            && self.path.as_ref().is_none_or(|text| call.path.to_lowercase().contains(text));
        if !matches {
            return false;
        }
        if self.to_pass > 0 {
            self.to_pass -= 1;
            return false;
        }
        self.to_strike -= 1;
        true
    }

    fn add_headers(&self, reply: Reply) -> Reply {
        self.headers.iter().fold(reply, |reply, (name, value)| reply.header(name, value))
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effect = match &self.effect {
            Effect::Refuse(Refusal { status, .. }) | Effect::Answer(Reply { status, .. }) => {
                &format!("answer {status}")
            }
            Effect::CutConnection => "cut the connection",
            Effect::LoseReply => "lose the reply",
            Effect::EditReply(_) => "edit the reply",
            Effect::FailOperation(_) => "fail the operation",
            Effect::FailEndpointSetup(_) => "fail the endpoint's set-up",
        };
        formatter
            .debug_struct("Fault")
            .field("effect", &effect)
            .field("method", &self.method)
            .field("path", &self.path)
            .field("nth", &self.to_pass.saturating_add(1))
            .finish_non_exhaustive()
    }
}

/// The faults on order.
#[derive(Default)]
pub(crate) struct Faults(Vec<Fault>);

/// The faults that strike one request on its way in or out.
pub(crate) struct Strikes(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        self.0.push(fault);
    }

    pub fn pending(&self) -> usize {
        self.0.iter().filter(|fault| fault.to_strike > 0).count()
    }

    /// Of the faults that keep a request from the service, only the first strikes; the rest wait.
    pub fn for_request(&mut self, call: &Call) -> Strikes {
        let mut strikes = Vec::new();
        for fault in &mut self.0 {
            let inside_the_service = matches!(fault.effect, Effect::FailOperation(_) | Effect::FailEndpointSetup(_));
            if !inside_the_service && fault.strikes(call) {
                strikes.push(fault.clone());
                if matches!(fault.effect, Effect::Refuse(_) | Effect::Answer(_) | Effect::CutConnection) {
                    break;
                }
            }
        }
        Strikes(strikes)
    }

    /// Why the operation that `call` starts is to fail, if it is.
    pub fn operation_failure(&mut self, call: &Call) -> Option<String> {
        self.0.iter_mut().find_map(|fault| match fault.effect.clone() {
            Effect::FailOperation(reason) if fault.strikes(call) => Some(reason),
            _ => None,
        })
    }

    /// Why the endpoint set-up that `call` starts is to fail, if it is.
    pub fn setup_failure(&mut self, call: &Call) -> Option<String> {
        self.0.iter_mut().find_map(|fault| match fault.effect.clone() {
            Effect::FailEndpointSetup(message) if fault.strikes(call) => Some(message),
            _ => None,
        })
    }
}

impl Strikes {
    /// Runs `serve` unless a fault answers in its place. `None` is a cut connection.
    pub fn around(&self, envelope: fn(&Refusal) -> Reply, serve: impl FnOnce() -> Reply) -> Option<Reply> {
        let mut reply = match self.0.last().map(|fault| &fault.effect) {
            Some(Effect::CutConnection) => return None,
            Some(Effect::Refuse(refusal)) => envelope(refusal),
            Some(Effect::Answer(reply)) => reply.clone(),
            _ => serve(),
        };
        for fault in &self.0 {
            match (&fault.effect, &mut reply.body) {
                (Effect::LoseReply, _) => return None,
                (Effect::EditReply(edit), Body::Json(body)) if reply.status < 300 => edit(body),
                _ => {}
            }
            reply = fault.add_headers(reply);
        }
        Some(reply)
    }
}
