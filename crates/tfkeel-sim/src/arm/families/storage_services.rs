//! The blob, file and queue services of a storage account, with file shares and blob containers.
//!
//! The data plane works on these same documents. A write keeps the sections that it leaves out.

use serde_json::{Value, json};

use super::storage_accounts::VERSIONS;
use crate::arm::kind::{Kind, Placement, is_lower_case, is_name};
use crate::arm::rule::Rule::{self, Fixed, Hidden, Kept, OneOf, Range, Required, Whole};
use crate::arm::target::parent_of;
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[BLOB_SERVICE, FILE_SERVICE, QUEUE_SERVICE, SHARE, CONTAINER];

const SERVICE_RULES: &[Rule] = &[
    Required("cors.corsRules.*.allowedHeaders"),
    Required("cors.corsRules.*.allowedMethods"),
    Required("cors.corsRules.*.allowedOrigins"),
    Required("cors.corsRules.*.exposedHeaders"),
    Required("cors.corsRules.*.maxAgeInSeconds"),
    Required("lastAccessTimeTrackingPolicy.enable"),
    Required("restorePolicy.enabled"),
    OneOf("cors.corsRules.*.allowedMethods.*", "DELETE GET HEAD MERGE POST OPTIONS PUT PATCH CONNECT TRACE"),
    Range("changeFeed.retentionInDays", 1, 146_000),
    Range("containerDeleteRetentionPolicy.days", 1, 365),
    Range("deleteRetentionPolicy.days", 1, 365),
    Range("restorePolicy.days", 1, 365),
    Range("shareDeleteRetentionPolicy.days", 0, 365),
    // Only the data plane shows these.
    Hidden("hourMetrics"),
    Hidden("logging"),
    Hidden("minuteMetrics"),
];

const SERVICE: Kind = Kind {
    versions: VERSIONS,
    placement: Placement::Child,
    valid_name: |name| name == "default",
    busy: "StorageAccountOperationInProgress",
    rules: SERVICE_RULES,
    may_delete: |_, _| Err(Refusal::new(405, "HttpResourceNotAllowed", "A storage service cannot be deleted.")),
    ..Kind::PLAIN
};

pub(crate) const BLOB_SERVICE: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts/blobServices",
    accept: |write| {
        let retention = json!({"enabled": false, "allowPermanentDelete": false});
        accept_service(write, "blob", json!({"deleteRetentionPolicy": retention, "staticWebsite": {"enabled": false}}))
    },
    ..SERVICE
};

pub(crate) const FILE_SERVICE: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts/fileServices",
    accept: |write| {
        // An empty list of SMB settings is sent as `""`, and reads back as unset.
        if let Some(Value::Object(settings)) = write.body.at_mut("properties.protocolSettings.smb") {
            settings.retain(|_, setting| *setting != "");
        }
        let retention = json!({"enabled": true, "days": 7});
        accept_service(write, "file", json!({"protocolSettings": {"smb": {}}, "shareDeleteRetentionPolicy": retention}))
    },
    ..SERVICE
};

pub(crate) const QUEUE_SERVICE: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts/queueServices",
    accept: |write| accept_service(write, "queue", json!({})),
    ..SERVICE
};

pub(crate) const SHARE: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts/fileServices/shares",
    valid_name: is_dns_label,
    rules: &[
        OneOf("accessTier", "TransactionOptimized Hot Cool Premium"),
        OneOf("enabledProtocols", "SMB NFS"),
        OneOf("rootSquash", "NoRootSquash RootSquash AllSquash"),
        Range("shareQuota", 1, 262_144),
        Required("signedIdentifiers.*.id"),
        Fixed("enabledProtocols"),
        Kept("accessTier"),
        Kept("shareQuota"),
        Whole("metadata"),
    ],
    accept: accept_share,
    may_delete: |_, _| Ok(()),
    ..SERVICE
};

pub(crate) const CONTAINER: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts/blobServices/containers",
    valid_name: |name| matches!(name, "$root" | "$web") || is_dns_label(name),
    rules: &[
        OneOf("publicAccess", "Container Blob None"),
        Fixed("defaultEncryptionScope"),
        Fixed("denyEncryptionScopeOverride"),
        Whole("metadata"),
    ],
    accept: |write| {
        write.set("lastModifiedTime", generate::now());
        write.fill(json!({
            "defaultEncryptionScope": "$account-encryption-key", "denyEncryptionScopeOverride": false,
            "hasImmutabilityPolicy": false, "hasLegalHold": false,
            "leaseState": "Available", "leaseStatus": "Unlocked", "publicAccess": "None",
        }));
        Ok(())
    },
    may_delete: |_, _| Ok(()),
    ..SERVICE
};

fn is_dns_label(name: &str) -> bool {
    is_name(name, 3..=63, "-") && is_lower_case(name) && !name.split('-').any(str::is_empty)
}

fn accept_service(write: &mut Write, service: &str, mut defaults: Value) -> Result<(), Refusal> {
    let offered = write.parent.has(&format!("properties.primaryEndpoints.{service}"));
    ensure(offered, 400, "FeatureNotSupportedForAccount", format!("The account has no {service} service."))?;
    let few = write.properties().items("cors.corsRules").len() <= 5;
    ensure(few, 400, "InvalidXmlDocument", "A service takes at most five CORS rules.")?;

    let off = json!({"enabled": false});
    let metrics = json!({"version": "1.0", "enabled": false, "retentionPolicy": off});
    let logging = json!({"version": "1.0", "read": false, "write": false, "delete": false, "retentionPolicy": off});
    defaults.merge(
        json!({"cors": {"corsRules": []}, "logging": logging, "hourMetrics": metrics, "minuteMetrics": metrics}),
    );
    for (section, value) in write.earlier.fields("properties").chain(defaults.fields("")) {
        write.body.set_default(&format!("properties.{section}"), value.clone());
    }
    write.fill(json!({"cors": {"corsRules": []}}));
    Ok(())
}

fn accept_share(write: &mut Write) -> Result<(), Refusal> {
    let account = write.store.get(parent_of(write.parent.text("id")));
    let premium = account.is_some_and(|account| account.is("sku.tier", "Premium"));
    let nfs = write.properties().is("enabledProtocols", "NFS");
    let allowed = premium || !nfs || !write.settings.check_references;
    ensure(allowed, 400, "InvalidHeaderValue", "Only a premium file storage account has NFS shares.")?;
    let few = write.properties().items("signedIdentifiers").len() <= 5;
    ensure(few, 400, "InvalidXmlDocument", "A share takes at most five access policies.")?;

    write.set("lastModifiedTime", generate::now());
    write.fill(json!({
        "accessTier": if premium { "Premium" } else { "TransactionOptimized" },
        "enabledProtocols": "SMB", "leaseState": "available", "leaseStatus": "unlocked", "shareQuota": 5120,
    }));
    Ok(())
}
