//! The transport of the laws: it records every request, and spoils one on order.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tfkeel_sdk::{
    Json, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};

use super::world::World;
use crate::Driver;

/// One request, and the body of its reply.
#[derive(Clone)]
pub(super) struct Exchange {
    pub method: http::Method,
    pub uri: http::Uri,
    pub headers: http::HeaderMap,
    pub body: Bytes,
    pub status: u16,
    pub reply: Bytes,
}

impl Exchange {
    /// Whether it signs in, which says nothing about a type.
    pub(super) fn is_sign_in(&self) -> bool {
        self.uri.path().contains("/oauth2/") || self.uri.path().ends_with("/metadata/endpoints")
    }

    pub(super) fn is_write(&self) -> bool {
        !(self.method.is_safe() || self.is_sign_in() || self.method == http::Method::POST && self.body.is_empty())
    }
}

/// What becomes of one request.
#[derive(Clone)]
pub(super) enum Trap {
    /// Refused with this status, to no effect.
    Status(u16),
    /// Refused with a message that quotes its body.
    Echo,
    /// The connection is cut before it arrives.
    Cut,
    /// It takes effect, and its reply is lost.
    ReplyLost,
    /// It takes effect, and a gateway answers 503.
    ReplyReplaced,
    /// No reply ever comes; the flag says whether it takes effect.
    Silence(bool),
    /// Ctrl-C is pressed while it is under way.
    Interrupt(Driver),
    /// Its reply has this text for a body.
    Body(&'static str),
    /// Its reply has another value at this JSON pointer, or none.
    Field(String, Option<Json>),
}

impl Trap {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Status(status) => format!("status {status}"),
            Self::Echo => "an error that quotes the request".into(),
            Self::Cut => "a cut connection".into(),
            Self::ReplyLost => "a reply lost after it took effect".into(),
            Self::ReplyReplaced => "503 after it took effect".into(),
            Self::Silence(true) => "silence after it took effect".into(),
            Self::Silence(false) => "silence".into(),
            Self::Interrupt(_) => "Ctrl-C".into(),
            Self::Body(body) => format!("the body {body:?}"),
            Self::Field(pointer, Some(value)) => format!("{pointer} set to {value}"),
            Self::Field(pointer, None) => format!("{pointer} missing"),
        }
    }
}

#[derive(Default)]
struct State {
    world: Option<Arc<dyn World>>,
    log: Vec<Exchange>,
    trap: Option<(usize, Trap)>,
}

#[derive(Default)]
pub(super) struct Tap(Mutex<State>);

impl Tap {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn connect(&self, world: Arc<dyn World>) {
        *self.state() = State { world: Some(world), ..State::default() };
    }

    /// The exchanges since this was last asked. It also withdraws a trap that has not sprung.
    pub(super) fn take(&self) -> Vec<Exchange> {
        let mut state = self.state();
        state.trap = None;
        std::mem::take(&mut state.log)
    }

    /// Sets `trap` for the request at `position`, counted from now.
    pub(super) fn set(&self, position: usize, trap: Trap) {
        let mut state = self.state();
        state.log.clear();
        state.trap = Some((position, trap));
    }
}

/// An error in the envelopes of Kubernetes, Resource Manager and Azure DevOps at once.
fn refusal(status: u16, message: &str) -> http::Response<Bytes> {
    let reason = match status {
        404 => "ResourceNotFound",
        409 => "Conflict",
        _ => "Injected",
    };
    let body = json!({
        "kind": "Status", "apiVersion": "v1", "status": "Failure", "code": status, "reason": reason,
        "typeKey": reason, "message": message, "error": {"code": reason, "message": message},
    });
    let mut response = http::Response::new(Bytes::from(body.to_string()));
    *response.status_mut() = http::StatusCode::from_u16(status).unwrap_or_default();
    response.headers_mut().insert("content-type", http::HeaderValue::from_static("application/json"));
    response
}

fn edited(body: &Bytes, pointer: &str, value: Option<Json>) -> Option<Bytes> {
    let mut json: Json = serde_json::from_slice(body).ok()?;
    let (parent, key) = pointer.rsplit_once('/')?;
    let (entries, key) = (json.pointer_mut(parent)?.as_object_mut()?, key.replace("~1", "/").replace("~0", "~"));
    match value {
        Some(value) => entries.insert(key, value),
        None => entries.remove(&key),
    };
    Some(json.to_string().into())
}

#[async_trait]
impl Transport for Tap {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let (head, body) = (request.clone().into_parts().0, request.body().clone());
        let (world, trap, position) = {
            let mut state = self.state();
            let position = state.log.len();
            state.log.push(Exchange {
                method: head.method,
                uri: head.uri,
                headers: head.headers,
                body: body.clone(),
                status: 0,
                reply: Bytes::new(),
            });
            (state.world.clone(), state.trap.take_if(|trap| trap.0 == position).map(|trap| trap.1), position)
        };
        let world = world.ok_or(NoReply::Refused("no world".into()))?;
        let response = match trap {
            None => world.answer(request),
            Some(Trap::Status(status)) => Ok(refusal(status, "injected")),
            Some(Trap::Echo) => Ok(refusal(400, &format!("refused: {}", String::from_utf8_lossy(&body)))),
            Some(Trap::Cut) => Err(NoReply::Lost("the connection was cut".into())),
            Some(Trap::ReplyLost) => world.answer(request).and(Err(NoReply::Lost("the connection was cut".into()))),
            Some(Trap::ReplyReplaced) => world.answer(request).map(|_| refusal(503, "injected")),
            Some(Trap::Silence(takes_effect)) => {
                drop(takes_effect.then(|| world.answer(request)));
                std::future::pending().await
            }
            Some(Trap::Interrupt(driver)) => {
                driver.stop();
                tokio::task::yield_now().await;
                world.answer(request)
            }
            Some(Trap::Body(text)) => world.answer(request).map(|response| response.map(|_| text.into())),
            Some(Trap::Field(pointer, value)) => world
                .answer(request)
                .map(|response| response.map(|body| edited(&body, &pointer, value).unwrap_or(body))),
        }?;
        if let Some(exchange) = self.state().log.get_mut(position) {
            (exchange.status, exchange.reply) = (response.status().as_u16(), response.body().clone());
        }
        Ok(response)
    }
}
