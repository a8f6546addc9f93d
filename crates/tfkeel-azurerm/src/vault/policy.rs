//! One access policy, whether it is a part of its vault or a resource of its own.

use tfkeel_sdk::prelude::*;

use crate::Client;

/// Where a vault has its policies.
pub(super) const POLICIES: &str = "properties.accessPolicies";
/// A vault's refusal of a caller whose policy does not allow the request.
pub(super) const ACCESS_DENIED: &str = "AccessDenied";

#[rustfmt::skip]
pub(super) const PERMISSIONS: [(&str, &str, &[&str]); 4] = [
    ("certificate_permissions", "permissions.certificates", &[
        "Backup", "Create", "Delete", "DeleteIssuers", "Get", "GetIssuers", "Import", "List", "ListIssuers",
        "ManageContacts", "ManageIssuers", "Purge", "Recover", "Restore", "SetIssuers", "Update",
    ]),
    ("key_permissions", "permissions.keys", &[
        "Backup", "Create", "Decrypt", "Delete", "Encrypt", "Get", "GetRotationPolicy", "Import", "List", "Purge",
        "Recover", "Release", "Restore", "Rotate", "SetRotationPolicy", "Sign", "UnwrapKey", "Update", "Verify", "WrapKey",
    ]),
    ("secret_permissions", "permissions.secrets", &[
        "Backup", "Delete", "Get", "List", "Purge", "Recover", "Restore", "Set",
    ]),
    ("storage_permissions", "permissions.storage", &[
        "Backup", "Delete", "DeleteSAS", "Get", "GetSAS", "List", "ListSAS", "Purge", "Recover", "RegenerateKey",
        "Restore", "Set", "SetSAS", "Update",
    ]),
];

pub(super) fn fields() -> Block {
    let principal = [
        string("tenant_id").required().doc("The principal's tenant, which must be the vault's."),
        string("object_id").required().doc("The user, group or service principal."),
        string("application_id").doc("The application through which the principal must act."),
    ];
    let permissions = PERMISSIONS.map(|(name, at, words)| {
        let list = string_list(name).one_of(words).unordered().at(at).always_sent();
        list.doc("What it may do with this kind of object.")
    });
    Block::new(principal.map(|field| field.format(&format::UUID))).and(permissions)
}

/// Records that these policies have just been written. If one is the caller's, the vault may not know of it yet.
pub(super) async fn note_written(client: &Client, policies: &[Json]) {
    let Ok(caller) = client.caller().await else { return };
    if policies.iter().filter_map(|policy| policy.text("objectId")).any(|id| id.eq_ignore_ascii_case(&caller.object_id))
    {
        client.note_remedy(ACCESS_DENIED);
    }
}
