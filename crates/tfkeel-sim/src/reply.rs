//! What a handler answers: a reply, or a refusal that its service wraps in its own envelope.

use bytes::Bytes;
use http::{HeaderName, HeaderValue, StatusCode};
use serde_json::Value;

pub(crate) type Answer = Result<Reply, Refusal>;

#[derive(Clone, Debug)]
pub(crate) struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Empty,
    Json(Value),
    Text(String),
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Body::Empty }
    }

    pub fn ok(body: Value) -> Self {
        Self::json(200, body)
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self { body: Body::Json(body), ..Self::empty(status) }.header("content-type", "application/json; charset=utf-8")
    }

    pub fn text(status: u16, content_type: &str, body: impl Into<String>) -> Self {
        Self { body: Body::Text(body.into()), ..Self::empty(status) }.header("content-type", content_type)
    }

    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    pub fn into_response(self) -> http::Response<Bytes> {
        let mut response = http::Response::new(match self.body {
            Body::Empty => Bytes::new(),
            Body::Json(value) => value.to_string().into(),
            Body::Text(text) => text.into(),
        });
        *response.status_mut() = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        for (name, value) in self.headers {
            if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub status: u16,
    /// Resource Manager's `code`, or Azure DevOps's `typeKey`.
    pub code: String,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, code: &str, message: impl Into<String>) -> Self {
        Self { status, code: code.to_owned(), message: message.into() }
    }
}

/// Refuses the request unless `rule` holds.
pub(crate) fn ensure(rule: bool, status: u16, code: &str, message: impl Into<String>) -> Result<(), Refusal> {
    if rule { Ok(()) } else { Err(Refusal::new(status, code, message)) }
}
