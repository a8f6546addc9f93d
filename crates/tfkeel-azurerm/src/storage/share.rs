//! `azurerm_storage_share`.

use tfkeel_sdk::prelude::*;

use super::{
    VERSION,
    in_account::{self, Addresses, InAccount},
};
use crate::{
    Client,
    arm::{Arm, fields, id, ids},
};

fn stored_policy() -> Block {
    let policy = Block::new([
        string("start").format(&format::TIMESTAMP).at("startTime").doc("When the access begins."),
        string("expiry").format(&format::TIMESTAMP).at("expiryTime").doc("When it ends."),
        string("permissions")
            .required()
            .not_empty()
            .at("permission")
            .example("r")
            .example("rw")
            .doc("What is allowed, as letters in the order `rcwdl`."),
    ]);
    Block::new([
        string("id").required().length(1, 64).doc("The name by which a signature refers to it."),
        block("access_policy", policy).doc("What such a signature allows, and when."),
    ])
}

pub(super) fn resource() -> Resource<Client> {
    let name = fields::name()
        .length(3, 63)
        .matches("^([a-z0-9]+-?)+$", "lower-case letters, digits and single hyphens, with no hyphen first")
        .example("one-${n}")
        .example("two-${n}");
    let settings = [
        integer("quota").required().between(1, 102_400).at("shareQuota").doc("The size limit, in GiB."),
        string("enabled_protocol")
            .default("SMB")
            .one_of(&["SMB", "NFS"])
            .replaces()
            .at("enabledProtocols")
            .doc("The protocol. `NFS` needs an account of the kind `FileStorage`."),
        string("access_tier")
            .optional_computed()
            .one_of(&["Hot", "Cool", "TransactionOptimized", "Premium"])
            .doc("The access tier."),
        block_set("acl", stored_policy()).key(&["id"]).at("signedIdentifiers").doc("Stored access policies."),
    ];
    let fields = in_account::common(name).and(under("properties", settings)).and([
        string("url").computed().doc("The share's URL."),
        string("rbac_scope_id").computed().format(&format::ANY_CASE).doc("The scope for a role assignment."),
    ]);
    let lifecycle = InAccount {
        arm: Arm::new(&ids::STORAGE_SHARE, VERSION).child_of("storage_account_id", &ids::STORAGE_ACCOUNT),
        service: "file",
        collection: "fileServices/default/shares",
        trim: |_| {},
        describe,
    };
    // Both upgrades change only the ID, which needs the cloud's host names: the next read sets it.
    Resource::new("A file share.", fields, lifecycle)
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
        .replacing_loses("all its files")
        .upgrade(|_| {})
        .upgrade(|_| {})
}

fn describe(share: &mut Json, addresses: &Addresses<'_>) {
    // Role assignments know the collection by another word.
    let scope = format!("{}/fileshares/{}", id::parent(addresses.id), id::name(addresses.id));
    share.put("resourceManagerId", if addresses.is_by_name { &scope } else { addresses.id });
    share.put("rbacScopeId", scope);
    share.put("url", addresses.url);
}
