//! The refusals that go away by themselves.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tfkeel_azure::Request;
use tokio::time::Instant;

use super::{Client, Refusal};

/// How long a new object may be unknown to other parts of Azure.
const NEW_OBJECT: Duration = Duration::from_mins(2);
/// How long a new principal or role may take to reach every region.
const NEW_ACCESS: Duration = Duration::from_mins(5);

const BUSY: &[&str] = &[
    "AnotherOperationInProgress",
    "CanceledAndSupersededDueToAnotherOperation",
    "ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity",
    "ContainerBeingDeleted",
    "EtagMismatch",
    "ReferencedResourceNotProvisioned",
    "RetryableError",
    "ShareBeingDeleted",
    "StorageAccountOperationInProgress",
];
/// Codes with many causes, of which the message tells.
const PERHAPS_BUSY: &[&str] = &["Conflict", "OperationNotAllowed", "RequestConflict"];
const UNKNOWN_OBJECT: &[&str] =
    &["InvalidResourceReference", "ParentResourceNotFound", "ResourceGroupNotFound", "ResourceNotFound"];
const UNKNOWN_ACCESS: &[&str] = &["PrincipalNotFound", "RoleDefinitionDoesNotExist"];

/// What this process has just written, and when. Without it, a misspelt name would look like lag.
#[derive(Default)]
pub(super) struct Recent(Mutex<BTreeMap<Made, Instant>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Made {
    /// The path of an object, in lower case.
    Object(String),
    /// A role for the caller.
    OwnRole,
    /// A role for anyone.
    Role,
    /// A change that removes the cause of the refusal with this code.
    Remedy(String),
}

impl Recent {
    fn note(&self, made: Made) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(made, Instant::now());
    }

    fn any(&self, within: Duration, test: impl Fn(&Made) -> bool) -> bool {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().any(|(made, when)| when.elapsed() < within && test(made))
    }

    fn is_remedied(&self, code: &str) -> bool {
        self.any(NEW_OBJECT, |made| matches!(made, Made::Remedy(own) if own.eq_ignore_ascii_case(code)))
    }

    pub(super) fn note_object(&self, path: &str) {
        self.note(Made::Object(path.to_lowercase()));
    }

    /// Whether `request`, first sent `waited` ago, should be sent again.
    pub(super) fn is_lag(&self, request: &Request, refusal: &Refusal, waited: Duration) -> bool {
        let said = refusal.error.detail.to_lowercase();
        if refusal.is(&["AuthorizationFailed", "LinkedAuthorizationFailed"]) {
            // A role that is delegated across tenants meets this until its new principal has reached the other.
            let is_delegation = String::from_utf8_lossy(&request.body).contains("delegatedManagedIdentityResourceId");
            return is_delegation && refusal.is(&["LinkedAuthorizationFailed"]) && waited < NEW_ACCESS
                || self.any(NEW_ACCESS, |made| *made == Made::OwnRole);
        }
        if request.method.is_safe() || request.method == "DELETE" && refusal.is_gone() {
            return false;
        }
        if refusal.is(UNKNOWN_OBJECT) {
            let path = request.url.path().to_lowercase();
            let is_needed = |made: &Made| match made {
                Made::Object(made) if refusal.status == 404 => crate::arm::id::parent(&path) == made,
                Made::Object(made) => *made != path && said.contains(&format!("{made} ")),
                _ => false,
            };
            return request.method != "DELETE" && self.any(NEW_OBJECT, is_needed);
        }
        refusal.is(BUSY)
            || self.is_remedied(&refusal.code)
            || refusal.is(&["ConflictError"]) && said.contains("parallel operations")
            || refusal.is(PERHAPS_BUSY) && (said.contains("in progress") || said.contains("in-progress"))
            || refusal.is(&["ContainerOperationFailure"]) && said.contains("being deleted")
            || said.contains("cannot change access tier at this moment")
            || refusal.is(UNKNOWN_ACCESS) && waited < NEW_ACCESS
            || is_identity_refused(refusal) && self.any(NEW_ACCESS, |made| *made == Made::Role)
    }
}

/// Whether what lacks a role is the object's own identity: a cluster's on its network, or an account's on its key.
fn is_identity_refused(refusal: &Refusal) -> bool {
    refusal.code.contains("MissingPermission") || refusal.is(&["KeyVaultAuthenticationFailure"])
}

impl Client {
    /// Records that the cause of the refusal `code` has just been removed, so that for a while it is taken for lag.
    pub fn note_remedy(&self, code: &str) {
        self.recent.note(Made::Remedy(code.to_owned()));
    }

    /// Whether the refusal `code` has just had a [remedy](Self::note_remedy).
    pub fn is_remedied(&self, code: &str) -> bool {
        self.recent.is_remedied(code)
    }

    /// Whether the caller has a role so new that a data plane may not know of it.
    pub fn has_new_role(&self) -> bool {
        self.recent.any(NEW_ACCESS, |made| *made == Made::OwnRole)
    }

    /// Records that `principal` has just been given a role, so that for a while a lack of permission is taken for lag.
    pub async fn note_role(&self, principal: &str) {
        self.recent.note(Made::Role);
        if self.caller().await.is_ok_and(|caller| caller.object_id.eq_ignore_ascii_case(principal)) {
            self.recent.note(Made::OwnRole);
        }
    }
}
