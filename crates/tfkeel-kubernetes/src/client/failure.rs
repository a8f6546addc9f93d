//! Why a request failed, in a form that a lifecycle can act on and a user can read.

use http::{Response, StatusCode};
use tfkeel_sdk::{Document, Error, Json, transport::Bytes};

/// A request that did not succeed. `?` turns it into the user's [`Error`].
#[derive(Debug, Clone)]
pub struct Failure {
    /// The reply's HTTP status, if there was a reply.
    pub code: Option<StatusCode>,
    /// The API server's `Status` object. Null if there was no reply, or something else answered, such as a proxy.
    pub status: Json,
    /// Whether this write, or an earlier try of it, may have taken effect all the same.
    pub may_have_applied: bool,
    error: Box<Error>,
}

impl Failure {
    /// `action` completes "Cannot ...".
    pub(super) fn of_reply(action: &str, reply: &Response<Bytes>) -> Self {
        let code = reply.status();
        let status =
            serde_json::from_slice::<Json>(reply.body()).ok().filter(|body| body.text("kind") == Some("Status"));
        // Another's page is never quoted: it may repeat the request's headers.
        let detail = match &status {
            None => format!(
                "The reply ({code}) is not what the Kubernetes API sends. Check that the provider's host is the API \
                 server, and any proxy or sign-in page in front of it."
            ),
            Some(_) if code == StatusCode::UNAUTHORIZED => {
                format!(
                    "The cluster did not accept the provider's credentials ({code}). Check that they have not expired."
                )
            }
            Some(status) => format!("{} ({code})", status.text("message").unwrap_or("The cluster gave no reason")),
        };
        Self {
            code: Some(code),
            status: status.unwrap_or_default(),
            ..Error::new(format!("Cannot {action}"), detail).into()
        }
    }

    /// The API server's reason, such as `AlreadyExists`; empty if it gave none.
    pub fn reason(&self) -> &str {
        self.status.text("reason").unwrap_or_default()
    }

    /// The API server's message, or else our own account.
    pub fn message(&self) -> &str {
        self.status.text("message").unwrap_or(&self.error.detail)
    }

    /// Whether the API server itself said that there is no such object. A proxy's 404 is not that.
    pub fn is_not_found(&self) -> bool {
        self.code == Some(StatusCode::NOT_FOUND) && self.reason() == "NotFound"
    }

    /// Whether the name is taken.
    pub fn is_already_exists(&self) -> bool {
        self.reason() == "AlreadyExists"
    }

    /// Whether the object changed since it was read, or another manager owns a field.
    pub fn is_conflict(&self) -> bool {
        self.reason() == "Conflict"
    }

    /// Whether the credentials lack the right, or admission refused.
    pub fn is_forbidden(&self) -> bool {
        self.code == Some(StatusCode::FORBIDDEN)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { code: None, status: Json::Null, may_have_applied: false, error: Box::new(error) }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        *failure.error
    }
}
