//! An account's kind and SKU, and what they allow.

use tfkeel_sdk::prelude::*;

/// The kinds that have an access tier.
pub(super) const TIERED: &[&str] = &["StorageV2", "BlobStorage", "FileStorage"];

/// The parts of a SKU's name, such as `PremiumV2_ZRS`.
struct Sku<'a> {
    tier: &'a str,
    billing: &'a str,
    replication: &'a str,
}

impl<'a> Sku<'a> {
    fn of(account: &'a Json) -> Option<Self> {
        let (start, replication) = account.text("sku.name")?.split_once('_')?;
        let (tier, billing) = start.strip_suffix("V2").map_or((start, ""), |tier| (tier, "V2"));
        Some(Self { tier, billing, replication })
    }
}

fn write_sku(writing: Writing<'_>, account: &mut Json) -> Result<(), String> {
    let [tier, billing, replication] =
        ["account_tier", "provisioned_billing_model_version", "account_replication_type"]
            .map(|name| writing.siblings.text(name).unwrap_or_default());
    account.put("sku", json!({"name": format!("{tier}{billing}_{replication}")}));
    Ok(())
}

fn is_zonal(replication: &Value) -> bool {
    replication.as_str().is_some_and(|word| word.ends_with("ZRS"))
}

pub(super) fn fields() -> [Field; 4] {
    [
        string("account_kind")
            .default("StorageV2")
            .one_of(&["StorageV2", "Storage", "BlobStorage", "BlockBlobStorage", "FileStorage"])
            .replaces_if(|old, new| {
                !matches!((old.as_str(), new.as_str()), (Some("Storage" | "BlobStorage"), Some("StorageV2")))
            })
            .at("kind")
            .doc(
                "The kind. `Storage` and `BlobStorage` can become `StorageV2`; any other change replaces the account.",
            ),
        string("account_tier")
            .required()
            .replaces()
            .one_of(&["Standard", "Premium"])
            .written_by(write_sku)
            .read_by(|account, _| Some(Sku::of(account)?.tier.into()))
            .doc("The performance tier."),
        string("provisioned_billing_model_version")
            .replaces()
            .one_of(&["V2"])
            .written_by(write_sku)
            .read_by(|account, _| Some(Sku::of(account)?.billing.into()))
            .doc("The version of provisioned billing, for file shares."),
        string("account_replication_type")
            .required()
            .one_of(&["LRS", "ZRS", "GRS", "RAGRS", "GZRS", "RAGZRS"])
            .replaces_if(|old, new| is_zonal(old) != is_zonal(new))
            .written_by(write_sku)
            .read_by(|account, _| Some(Sku::of(account)?.replication.into()))
            .doc("Where copies are kept. A change to or from zone redundancy replaces the account."),
    ]
}

/// The services that an account has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Offer {
    pub blob: bool,
    pub file: bool,
    pub queue: bool,
    pub website: bool,
}

impl Offer {
    fn new(kind: &str, tier: &str, replication: &str) -> Self {
        let is_general =
            tier == "Standard" && (kind == "StorageV2" || kind == "Storage" && !replication.ends_with("ZRS"));
        Self {
            blob: kind != "FileStorage",
            file: is_general || kind == "FileStorage",
            queue: is_general,
            website: matches!(kind, "StorageV2" | "BlockBlobStorage"),
        }
    }

    pub fn of_values(values: &Value) -> Option<Self> {
        let [kind, tier, replication] =
            ["account_kind", "account_tier", "account_replication_type"].map(|name| values.text(name));
        Some(Self::new(kind?, tier?, replication?))
    }

    pub fn of_account(account: &Json) -> Option<Self> {
        let sku = Sku::of(account)?;
        Some(Self::new(account.text("kind")?, sku.tier, sku.replication))
    }
}

/// Refuses at plan what Azure would refuse for this combination of kind and SKU.
pub(super) fn check(config: &Value, report: &mut Report<'_>) {
    let Some(offer) = Offer::of_values(config) else { return };
    let [kind, tier, replication] =
        ["account_kind", "account_tier", "account_replication_type"].map(|name| config.text(name).unwrap_or_default());
    let is_premium = tier == "Premium";
    for (path, is_allowed) in [
        ("blob_properties", offer.blob),
        ("share_properties", offer.file),
        ("queue_properties", offer.queue),
        ("static_website", offer.website),
        ("customer_managed_key", is_premium || kind == "StorageV2"),
        ("nfsv3_enabled", is_premium == (kind == "BlockBlobStorage")),
        ("infrastructure_encryption_enabled", is_premium || kind != "BlockBlobStorage"),
    ] {
        if !is_allowed && config.has(path) && !config.get(path).is_zero() {
            let account = format!("a {tier} {replication} account of the kind {kind}");
            report.error(path, format!("is not available for {account}. Remove it, or change the account."));
        }
    }
    if kind == "BlobStorage" && replication == "ZRS" {
        report.error("account_replication_type", "cannot be `ZRS` for the kind BlobStorage. Use the kind StorageV2.");
    }
    let is_unversioned = config.at("blob_properties.versioning_enabled").as_bool() == Some(false);
    if is_unversioned && config.has("immutability_policy") {
        report.error("immutability_policy", "needs `blob_properties.versioning_enabled`. Set that to true.");
    }
}
