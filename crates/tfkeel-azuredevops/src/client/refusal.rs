//! What it means when a request does not succeed.

use tfkeel_azure::{Failure, Reply};
use tfkeel_sdk::prelude::*;

/// The summary of the error for a request that the identity may not make.
pub const DENIED: &str = "Permission denied";

/// A request that did not succeed. `?` turns it into the user's error.
#[derive(Debug)]
pub struct Refusal {
    error: Box<Error>,
    status: u16,
    /// The `typeKey` of the service's error, which a proxy's or a web server's page lacks.
    kind: Option<String>,
    /// The service may have acted on the request all the same.
    pub may_have_taken_effect: bool,
}

impl Refusal {
    /// The refusal in a reply, if it is one. `advice` says what to check if it is of our credentials.
    pub(super) fn of(reply: &Reply, advice: &str) -> Option<Self> {
        let (status, request) = (reply.status.as_u16(), &reply.request);
        if reply.status.is_success() && status != 203 {
            return None;
        }
        let envelope = reply.json().unwrap_or_default();
        let message = envelope.text("message").or(envelope.text("value.message"));
        let said = message.map(|message| format!(" The service said: {message}")).unwrap_or_default();
        let answered = format!("{request} was answered with status {}", reply.status);
        let to_sign_in = reply.header("location").is_some_and(|location| location.to_lowercase().contains("signin"));

        let (summary, detail) = match status {
            _ if status == 203 || to_sign_in => (
                "Not authorized: Azure DevOps sent its sign-in page",
                format!("{request} was answered with a sign-in page, so authentication failed. {advice}"),
            ),
            401 => ("Not authorized: Azure DevOps rejected the credentials", format!("{answered}. {advice}{said}")),
            403 => (DENIED, format!("{answered}. Give the identity the permission that it lacks.{said}")),
            300..500 if message.is_none() => (
                "Unexpected reply",
                format!("{answered}, but not by the API of Azure DevOps. Check org_service_url and any proxy."),
            ),
            500.. => ("Azure DevOps failed", format!("{answered}.{said}")),
            _ => ("Azure DevOps refused the request", format!("{answered}.{said}")),
        };
        Some(Self {
            error: Box::new(Error::new(summary, detail)),
            status,
            kind: envelope.text("typeKey").map(str::to_owned),
            may_have_taken_effect: reply.may_have_taken_effect,
        })
    }

    /// A write that was accepted, but whose reply is of no use.
    pub fn unreadable(error: Error) -> Self {
        Self { may_have_taken_effect: true, ..error.into() }
    }

    /// Whether the service says that the object, or what holds it, does not exist.
    pub fn is_missing(&self) -> bool {
        let is_about_object = self.kind.as_deref().is_some_and(|kind| kind != "VssResourceNotFoundException");
        self.status == 404 && is_about_object || self.is_missing_project()
    }

    /// Whether the identity may not make the request. A token that lacks the scope gets 401.
    pub fn is_denied(&self) -> bool {
        matches!(self.status, 401 | 403)
    }

    /// Whether the request clashes with another object or change.
    pub fn is_conflict(&self) -> bool {
        self.status == 409 || self.is_kind("ExistsException")
    }

    /// Whether the object is no longer at the version that the request names.
    pub(crate) fn is_stale(&self) -> bool {
        self.status == 412 || self.is_kind("TestPatchOperationFailedException")
    }

    /// Whether the service's name for the error ends in `kind`.
    pub fn is_kind(&self, kind: &str) -> bool {
        self.kind.as_deref().is_some_and(|own| own.ends_with(kind))
    }

    pub(super) fn is_missing_project(&self) -> bool {
        matches!(self.status, 400 | 404) && self.mentions("VS800075")
    }

    pub(super) fn mentions(&self, text: &str) -> bool {
        self.error.detail.contains(text)
    }
}

/// Takes "it does not exist" for an answer.
pub fn unless_missing<T>(outcome: Result<T, Refusal>) -> Result<Option<T>> {
    match outcome {
        Err(refusal) if refusal.is_missing() => Ok(None),
        other => Ok(Some(other?)),
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error: Box::new(error), status: 0, kind: None, may_have_taken_effect: false }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self { may_have_taken_effect: failure.may_have_taken_effect, ..failure.error.into() }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        *refusal.error
    }
}
