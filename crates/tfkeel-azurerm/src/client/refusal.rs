//! Resource Manager's errors.

use tfkeel_azure::{Failure, Reply};
use tfkeel_sdk::prelude::*;

/// The most reasons of one error that are shown.
const MAX_REASONS: usize = 8;

/// A request that did not succeed. `?` turns it into an error for the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The status; 0 if there was no reply.
    pub status: u16,
    /// Azure's code, such as `AuthorizationFailed`; empty if it gave none.
    pub code: String,
    /// Azure may have acted on the request all the same.
    pub may_have_taken_effect: bool,
    /// What to tell the user.
    pub error: Error,
    is_from_azure: bool,
}

/// The error in a body, with or without its envelope.
fn unwrapped(body: &Json) -> &Json {
    ["error", "properties.error"].iter().map(|path| body.at(path)).find(|inner| inner.is_object()).unwrap_or(body)
}

/// Azure's reasons in `body`, the outermost first.
pub(super) fn reasons(body: &Json) -> String {
    let (mut found, mut pending) = (Vec::new(), vec![unwrapped(body)]);
    while let Some(error) = pending.pop().filter(|_| found.len() < MAX_REASONS) {
        let words: Vec<&str> = ["code", "message"].iter().filter_map(|key| error.text(key)).collect();
        found.extend((!words.is_empty()).then(|| words.join(": ")));
        pending.extend(error.items("details").iter().rev());
    }
    if found.is_empty() { "It gave no reason.".to_owned() } else { found.join("\n") }
}

impl Refusal {
    /// The refusal in a reply whose status is no success.
    pub fn of(reply: &Reply) -> Self {
        let body = reply.json().unwrap_or_default();
        let code = unwrapped(&body).text("code").unwrap_or_default().to_owned();
        let status = reply.status.as_u16();
        let (summary, advice) = match (status, code.as_str()) {
            (_, "MissingSubscriptionRegistration") => {
                ("A resource provider is not registered", "\nRegister it, or add it to resource_providers_to_register.")
            }
            (401, _) => ("Azure did not accept the sign-in", "\nCheck tenant_id, subscription_id and the credentials."),
            (403, _) => ("Azure forbids this", "\nCheck the roles of the identity that signs in, and any policy."),
            (500.., _) => ("Azure failed", ""),
            _ => ("Azure refused the request", ""),
        };
        let detail = format!("{} was answered with status {status}. {}{advice}", reply.request, reasons(&body));
        // Some services give no body, but Resource Manager marks what it has routed.
        let is_from_azure =
            !code.is_empty() || reply.body.is_empty() && reply.header("x-ms-routing-request-id").is_some();
        let error = Error::new(summary, detail);
        Self { status, code, may_have_taken_effect: reply.may_have_taken_effect, error, is_from_azure }
    }

    /// Whether Azure's code is one of these, in any case.
    pub fn is(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| code.eq_ignore_ascii_case(&self.code))
    }

    /// Whether this proves that the object does not exist. A proxy's page or a wrong subscription does not.
    pub fn is_gone(&self) -> bool {
        let is_misdirected = self.is(&[
            "SubscriptionNotFound",
            "InvalidResourceType",
            "InvalidResourceNamespace",
            "InvalidApiVersionParameter",
            "NoRegisteredProviderFound",
        ]);
        self.status == 404 && self.is_from_azure && !is_misdirected
    }

    /// Whether the caller may not do this.
    pub fn is_forbidden(&self) -> bool {
        self.status == 403
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { status: 0, code: String::new(), may_have_taken_effect: false, error, is_from_azure: false }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self { may_have_taken_effect: failure.may_have_taken_effect, ..failure.error.into() }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.error
    }
}
