//! `azurerm_storage_container`.

use tfkeel_sdk::prelude::*;

use super::{
    VERSION,
    in_account::{self, InAccount},
};
use crate::{
    Client,
    arm::{Arm, fields, ids},
};

pub(super) fn resource() -> Resource<Client> {
    let name = fields::name()
        .length(3, 63)
        .matches(
            r"^(\$root|\$web|[a-z0-9][a-z0-9-]*)$",
            "`$root`, `$web`, or lower-case letters, digits and hyphens, with no hyphen first",
        )
        .example("one-${n}")
        .example("two-${n}");
    let settings = [
        string("container_access_type")
            .default("private")
            .one_of(&["private", "blob", "container"])
            .at("publicAccess")
            .sent_as(codec::renamed(&[("private", "None"), ("blob", "Blob"), ("container", "Container")]))
            .doc("What anyone may read without signing in: nothing, its blobs, or their listing too."),
        string("default_encryption_scope")
            .optional_computed()
            .replaces()
            .matches("^[0-9a-zA-Z]{4,63}$", "4 to 63 letters and digits")
            .example("scopeone")
            .example("scopetwo")
            .doc("The encryption scope of new blobs."),
        boolean("encryption_scope_override_enabled")
            .default(true)
            .replaces()
            .requires(&["default_encryption_scope"])
            .at("denyEncryptionScopeOverride")
            .sent_as(codec::negated())
            .doc("Whether a blob may choose another scope."),
        boolean("has_immutability_policy").computed().doc("Whether an immutability policy applies."),
        boolean("has_legal_hold").computed().doc("Whether a legal hold applies."),
    ];
    let lifecycle = InAccount {
        arm: Arm::new(&ids::STORAGE_CONTAINER, VERSION).child_of("storage_account_id", &ids::STORAGE_ACCOUNT),
        service: "blob",
        collection: "blobServices/default/containers",
        trim: |body| {
            if body.text("properties.defaultEncryptionScope").is_none() {
                body.take_at("properties.denyEncryptionScopeOverride");
            }
        },
        describe: |container, addresses| container.put("resourceManagerId", addresses.id),
    };
    // The upgrade changes only the ID, which needs the cloud's host names: the next read sets it.
    Resource::new("A blob container.", in_account::common(name).and(under("properties", settings)), lifecycle)
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
        .replacing_loses("all its blobs")
        .upgrade(|_| {})
}
