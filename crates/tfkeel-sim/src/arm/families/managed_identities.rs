//! User-assigned managed identities.

use serde_json::json;

use crate::account::TENANT_ID;
use crate::arm::kind::{Kind, is_name, lower_case_group_word};
use crate::arm::rule::Rule::{OneOf, ReadOnly};
use crate::arm::write::Write;
use crate::generate;
use crate::reply::Refusal;

pub(super) const KINDS: &[Kind] = &[Kind {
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
}];

fn accept(write: &mut Write) -> Result<(), Refusal> {
    write.unset("provisioningState");
    write.fill(json!({
        "tenantId": TENANT_ID, "principalId": generate::guid(), "clientId": generate::guid(), "isolationScope": "None",
    }));
    Ok(())
}
