//! User-assigned managed identities, and their federated credentials.

use serde_json::json;

use crate::account::TENANT_ID;
use crate::arm::kind::{Kind, Placement, is_name, lower_case_group_word};
use crate::arm::rule::Rule::{OneOf, ReadOnly, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[IDENTITY, CREDENTIAL];

const IDENTITY: Kind = Kind {
    name: "Microsoft.ManagedIdentity/userAssignedIdentities",
    versions: &["2018-11-30", "2023-01-31", "2024-11-30"],
    valid_name: |name| is_name(name, 3..=128, "-_") && !name.starts_with(['-', '_']),
    rules: &[
        OneOf("isolationScope", "None Regional"),
        ReadOnly("tenantId"),
        ReadOnly("principalId"),
        ReadOnly("clientId"),
    ],
    accept,
    present: lower_case_group_word,
    ..Kind::PLAIN
};

const CREDENTIAL: Kind = Kind {
    name: "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials",
    versions: &["2023-01-31", "2024-11-30"],
    placement: Placement::Child,
    valid_name: |name| is_name(name, 3..=120, "-_") && !name.starts_with(['-', '_']),
    rules: &[Required("issuer"), Required("subject"), Required("audiences")],
    accept: accept_credential,
    present: lower_case_group_word,
    ..Kind::PLAIN
};

fn accept_credential(write: &mut Write) -> Result<(), Refusal> {
    ensure(write.properties().items("audiences").len() == 1, 400, "BadRequest", "There must be exactly one audience.")?;
    let others = write.store.list(&CREDENTIAL.collection(write.parent.text("id")));
    let pair =
        |credential: &serde_json::Value| ["properties.issuer", "properties.subject"].map(|path| credential.copy(path));
    let is_repeated = others.filter(|other| !other.is("id", &write.id)).any(|other| pair(other) == pair(&write.body));
    ensure(!is_repeated, 409, "Conflict", "The identity has a credential with this issuer and subject already.")
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    write.unset("provisioningState");
    write.fill(json!({
        "tenantId": TENANT_ID, "principalId": generate::guid(), "clientId": generate::guid(), "isolationScope": "None",
    }));
    Ok(())
}
