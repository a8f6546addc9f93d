//! Storage accounts, with their keys and network rules.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value, json};

use super::storage_services::{BLOB_SERVICE, FILE_SERVICE, QUEUE_SERVICE};
use crate::account::STORAGE_SUFFIX;
use crate::arm::kind::{Action, Kind, Pace, is_lower_case, is_name};
use crate::arm::rule::Rule::{Fixed, Kept, OneOf, Range, ReadOnly, Reference, Required, Whole};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[ACCOUNT];

pub(super) const VERSIONS: &[&str] =
    &["2023-01-01", "2023-05-01", "2024-01-01", "2025-01-01", "2025-06-01", "2025-08-01"];

const ACCOUNT: Kind = Kind {
    name: "Microsoft.Storage/storageAccounts",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 3..=24, "") && is_lower_case(name),
    name_taken: Some("StorageAccountAlreadyTaken"),
    create: Pace::Location,
    busy: "StorageAccountOperationInProgress",
    rules: &[
        Required("/kind"),
        Required("/sku"),
        Required("/sku.name"),
        Required("azureFilesIdentityBasedAuthentication.directoryServiceOptions"),
        Required("customDomain.name"),
        Required("keyPolicy.keyExpirationPeriodInDays"),
        Required("networkAcls.defaultAction"),
        Required("networkAcls.ipRules.*.value"),
        Required("networkAcls.virtualNetworkRules.*.id"),
        Required("sasPolicy.sasExpirationPeriod"),
        OneOf("/kind", "Storage StorageV2 BlobStorage FileStorage BlockBlobStorage"),
        OneOf(
            "/sku.name",
            "Standard_LRS Standard_GRS Standard_RAGRS Standard_ZRS Standard_GZRS Standard_RAGZRS Premium_LRS \
             Premium_ZRS StandardV2_LRS StandardV2_GRS StandardV2_ZRS StandardV2_GZRS PremiumV2_LRS PremiumV2_ZRS",
        ),
        OneOf("accessTier", "Hot Cool Cold Premium Smart"),
        OneOf("allowedCopyScope", "PrivateLink AAD All"),
        OneOf("azureFilesIdentityBasedAuthentication.directoryServiceOptions", "None AADDS AD AADKERB"),
        OneOf("dnsEndpointType", "Standard AzureDnsZone"),
        OneOf("encryption.keySource", "Microsoft.Storage Microsoft.Keyvault"),
        OneOf("encryption.services.*.keyType", "Service Account"),
        OneOf("immutableStorageWithVersioning.immutabilityPolicy.state", "Unlocked Locked Disabled"),
        OneOf("largeFileSharesState", "Disabled Enabled"),
        OneOf("minimumTlsVersion", "TLS1_0 TLS1_1 TLS1_2 TLS1_3"),
        OneOf("networkAcls.defaultAction", "Allow Deny"),
        OneOf("publicNetworkAccess", "Enabled Disabled SecuredByPerimeter"),
        OneOf("routingPreference.routingChoice", "MicrosoftRouting InternetRouting"),
        OneOf("sasPolicy.expirationAction", "Log Block"),
        Range("immutableStorageWithVersioning.immutabilityPolicy.immutabilityPeriodSinceCreationInDays", 1, 146_000),
        Reference("networkAcls.virtualNetworkRules.*.id"),
        Fixed("dnsEndpointType"),
        Fixed("encryption.requireInfrastructureEncryption"),
        Fixed("isHnsEnabled"),
        Fixed("isNfsV3Enabled"),
        Kept("largeFileSharesState"),
        Kept("networkAcls"),
        Kept("routingPreference"),
        Whole("azureFilesIdentityBasedAuthentication"),
        ReadOnly("creationTime"),
        ReadOnly("keyCreationTime"),
    ],
    accept,
    actions: &[("POST listKeys", list_keys), ("POST regenerateKey", regenerate_key)],
    ..Kind::PLAIN
};

/// The stored account with this name, keys included.
pub(crate) fn find_by_name(store: &Store, name: &str) -> Option<Value> {
    ACCOUNT.all(store).find(|account| account.is("name", name)).cloned()
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    accept_kind_and_sku(write)?;
    let now = generate::now();
    write.body.set_default("secrets", json!({"key1": generate::key(64), "key2": generate::key(64)}));
    write.fill(json!({
        "allowBlobPublicAccess": false,
        "allowCrossTenantReplication": false,
        "creationTime": now,
        "encryption": {
            "keySource": "Microsoft.Storage",
            "services": {"blob": {"keyType": "Account", "enabled": true}, "file": {"keyType": "Account", "enabled": true}},
        },
        "keyCreationTime": {"key1": now, "key2": now},
        "minimumTlsVersion": "TLS1_0",
        "networkAcls": {
            "bypass": "AzureServices", "defaultAction": "Allow",
            "ipRules": [], "ipv6Rules": [], "resourceAccessRules": [], "virtualNetworkRules": [],
        },
        "privateEndpointConnections": [],
        "statusOfPrimary": "available",
        "supportsHttpsTrafficOnly": true,
    }));
    // Queues and tables are listed only when they use the account's key.
    for service in ["encryption.services.queue", "encryption.services.table"] {
        if !write.properties().is(&format!("{service}.keyType"), "Account") {
            write.unset(service);
        }
    }
    if write.properties().text("customDomain.name").is_empty() {
        write.unset("customDomain");
    }
    accept_network_rules(write)?;
    set_endpoints(write);

    for (service, kind) in [("blob", &BLOB_SERVICE), ("file", &FILE_SERVICE), ("queue", &QUEUE_SERVICE)] {
        if services(&write.body).contains(&service) && write.store.get(&kind.child_id(&write.id, "default")).is_none() {
            write.put_child(kind, "default", json!({}))?;
        }
    }
    Ok(())
}

fn accept_kind_and_sku(write: &mut Write) -> Result<(), Refusal> {
    let premium = write.body.text("sku.name").starts_with("Premium");
    write.body.set("sku.tier", if premium { "Premium" } else { "Standard" });
    let kind = write.body.text("kind");
    if !write.is_new() {
        let upgraded = kind == "StorageV2" && matches!(write.earlier.text("kind"), "Storage" | "BlobStorage");
        let same =
            (upgraded || write.earlier.is("kind", kind)) && write.earlier.at("sku.tier") == write.body.at("sku.tier");
        ensure(same, 400, "AccountPropertyCannotBeUpdated", "The account's kind and tier cannot be changed so.")?;
    }
    if matches!(kind, "StorageV2" | "BlobStorage") {
        write.fill(json!({"accessTier": "Hot"}));
    }
    Ok(())
}

fn accept_network_rules(write: &mut Write) -> Result<(), Refusal> {
    let refuse = |message: String| Err(Refusal::new(400, "NetworkAclsValidationFailure", message));
    let bypass = write.properties().text("networkAcls.bypass");
    if !bypass.split(',').all(|word| ["None", "Logging", "Metrics", "AzureServices"].contains(&word.trim())) {
        return refuse(format!("'{bypass}' is not a valid bypass."));
    }
    for rule in write.body.items_mut("properties.networkAcls.ipRules") {
        let text = rule.text("value");
        let address = text.parse::<Ipv4Addr>().ok().or(text.parse::<Ipv4Net>().ok().map(|range| range.addr()));
        if address.is_none_or(|address| address.is_private()) {
            return refuse(format!("'{text}' is not a public IPv4 address or range."));
        }
        rule.set_default("action", "Allow");
    }
    for rule in write.body.items_mut("properties.networkAcls.virtualNetworkRules") {
        let for_storage = |endpoint: &Value| endpoint.text("service").starts_with("Microsoft.Storage");
        let subnet = write.store.get(rule.text("id")).filter(|_| write.settings.check_references);
        if subnet.is_some_and(|subnet| !subnet.items("properties.serviceEndpoints").iter().any(for_storage)) {
            return refuse(format!("The subnet {} has no service endpoint for Microsoft.Storage.", rule.text("id")));
        }
        rule.fill(json!({"action": "Allow", "state": "Succeeded"}));
    }
    Ok(())
}

fn services(account: &Value) -> &'static [&'static str] {
    match (account.text("kind"), account.text("sku.tier")) {
        ("FileStorage", _) => &["file"],
        ("BlobStorage", _) => &["blob", "dfs", "table"],
        ("Storage", "Premium") => &["blob"],
        ("BlockBlobStorage", _) | (_, "Premium") => &["blob", "dfs", "web"],
        ("Storage", _) => &["blob", "file", "queue", "table"],
        _ => &["blob", "dfs", "file", "queue", "table", "web"],
    }
}

fn set_endpoints(write: &mut Write) {
    let endpoints = |suffix: &str| -> Value {
        let url = |service: &&str| format!("https://{}{suffix}.{service}.{STORAGE_SUFFIX}/", write.name);
        services(&write.body).iter().map(|service| (*service, url(service))).collect()
    };
    let mut primary = endpoints("");
    for (flag, field, suffix) in [
        ("routingPreference.publishMicrosoftEndpoints", "microsoftEndpoints", "-microsoftrouting"),
        ("routingPreference.publishInternetEndpoints", "internetEndpoints", "-internetrouting"),
    ] {
        if write.properties().flag(flag) {
            primary.set(field, endpoints(suffix));
        }
    }

    let (sku, location) = (write.body.text("sku.name"), write.body.text("location"));
    let replicated = sku.ends_with("GRS") || sku.ends_with("GZRS");
    let paired = if location == "northeurope" { "westeurope" } else { "northeurope" };
    let placement = json!({
        "primaryLocation": location,
        "primaryEndpoints": primary,
        "secondaryLocation": replicated.then_some(paired),
        "statusOfSecondary": replicated.then_some("available"),
        "secondaryEndpoints": sku.contains("_RA").then(|| endpoints("-secondary")),
    });
    write.unset("primaryEndpoints");
    write.body.merge(json!({"properties": placement}));
}

fn list_keys(action: &mut Action) -> Answer {
    let describe = |(name, value): (&String, &Value)| {
        let created = action.resource.copy(&format!("properties.keyCreationTime.{name}"));
        json!({"keyName": name, "value": value, "permissions": "FULL", "creationTime": created})
    };
    Ok(Reply::ok(json!({"keys": Vec::from_iter(action.resource.fields("secrets").map(describe))})))
}

fn regenerate_key(action: &mut Action) -> Answer {
    let body = action.call.json_object()?;
    let name = body.text("keyName");
    ensure(matches!(name, "key1" | "key2"), 400, "InvalidValuesForRequestParameters", "keyName must be key1 or key2.")?;
    action.resource.set(&format!("secrets.{name}"), generate::key(64));
    action.resource.set(&format!("properties.keyCreationTime.{name}"), generate::now());
    list_keys(action)
}
