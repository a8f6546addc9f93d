//! Key vaults.

use serde_json::{Value, json};

use super::{deleted_vaults, vault_policies};
use crate::account::VAULT_SUFFIX;
use crate::arm::kind::{Kind, is_name};
use crate::arm::rule::Rule::{Fixed, Kept, OneOf, Range, ReadOnly, Reference, Required, Whole};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[VAULT];

pub(super) const VAULT: Kind = Kind {
    name: "Microsoft.KeyVault/vaults",
    versions: &["2021-10-01", "2022-07-01", "2023-02-01", "2023-07-01", "2024-11-01"],
    valid_name: |name| is_name(name, 3..=24, "-") && name.starts_with(char::is_alphabetic) && !name.contains("--"),
    name_taken: Some("VaultAlreadyExists"),
    rules: &[
        Required("tenantId"),
        Required("sku"),
        Required("sku.family"),
        Required("sku.name"),
        OneOf("sku.family", "A"),
        OneOf("sku.name", "standard premium"),
        OneOf("createMode", "default recover"),
        OneOf("publicNetworkAccess", "Enabled Disabled"),
        OneOf("networkAcls.bypass", "AzureServices None"),
        OneOf("networkAcls.defaultAction", "Allow Deny"),
        Required("networkAcls.ipRules.*.value"),
        Required("networkAcls.virtualNetworkRules.*.id"),
        Reference("networkAcls.virtualNetworkRules.*.id"),
        Whole("networkAcls"),
        Range("softDeleteRetentionInDays", 7, 90),
        Fixed("softDeleteRetentionInDays"),
        Kept("enablePurgeProtection"),
        ReadOnly("vaultUri"),
    ],
    accept,
    removed: deleted_vaults::keep,
    actions: vault_policies::ACTIONS,
    ..Kind::PLAIN
};

/// The vault that a host's first label names.
pub(crate) fn find_by_name(store: &Store, name: &str) -> Option<Value> {
    VAULT.all(store).find(|vault| vault.is("name", name)).cloned()
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    let recovers = write.unset("createMode").is_some_and(|mode| mode.is("", "recover"));
    if write.is_new() {
        if recovers {
            return deleted_vaults::recover(write);
        }
        deleted_vaults::refuse_name(write)?;
    }
    let properties = write.properties();
    ensure(generate::is_guid(properties.text("tenantId")), 400, "BadRequest", "The tenantId must be a GUID.")?;
    let unprotects = properties.at("enablePurgeProtection").is_some_and(|flag| flag == false);
    ensure(!unprotects, 400, "BadRequest", "The property enablePurgeProtection cannot be set to false.")?;
    let has_policies = properties.has("accessPolicies") || properties.flag("enableRbacAuthorization");
    ensure(has_policies, 400, "BadRequest", "The parameter accessPolicies is not specified.")?;
    vault_policies::check(properties.items("accessPolicies"))?;

    for rule in write.body.items_mut("properties.networkAcls.ipRules") {
        if !rule.text("value").contains('/') {
            rule.set("value", format!("{}/32", rule.text("value")));
        }
    }
    for rule in write.body.items_mut("properties.networkAcls.virtualNetworkRules") {
        rule.set("id", rule.text("id").to_lowercase());
        rule.set_default("ignoreMissingVnetServiceEndpoint", false);
    }
    write.body.set_default("tags", json!({}));
    write.fill(json!({
        "accessPolicies": [], "enabledForDeployment": false, "enableSoftDelete": true, "publicNetworkAccess": "Enabled",
        "vaultUri": format!("https://{}.{VAULT_SUFFIX}/", write.name),
    }));
    Ok(())
}
