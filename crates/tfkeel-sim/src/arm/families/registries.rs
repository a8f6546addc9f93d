//! Container registries, their admin credentials and their replications.

use serde_json::{Value, json};

use crate::arm::kind::{Action, Kind, is_name};
use crate::arm::rule::Rule::{Kept, OneOf, ReadOnly, Required};
use crate::arm::target::parent_of;
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[REGISTRY, REPLICATION];

const VERSIONS: &[&str] = &["2023-07-01", "2023-11-01-preview", "2025-04-01", "2025-11-01"];

const REGISTRY: Kind = Kind {
    name: "Microsoft.ContainerRegistry/registries",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 5..=50, ""),
    name_taken: Some("AlreadyInUse"),
    rules: &[
        Required("/sku"),
        Required("/sku.name"),
        Required("networkRuleSet.defaultAction"),
        Required("networkRuleSet.ipRules.*.value"),
        OneOf("/sku.name", "Classic Basic Standard Premium"),
        OneOf("networkRuleSet.defaultAction", "Allow Deny"),
        OneOf("networkRuleSet.ipRules.*.action", "Allow"),
        OneOf("policies.*.status", "enabled disabled"),
        OneOf("encryption.status", "enabled disabled"),
        OneOf("publicNetworkAccess", "Enabled Disabled"),
        OneOf("networkRuleBypassOptions", "AzureServices None"),
        OneOf("zoneRedundancy", "Enabled Disabled"),
        OneOf("roleAssignmentMode", "AbacRepositoryPermissions LegacyRegistryPermissions"),
        Kept("zoneRedundancy"),
        ReadOnly("creationDate"),
    ],
    accept: accept_registry,
    actions: &[("POST listCredentials", list_credentials)],
    ..Kind::LONG_RUNNING
};

const REPLICATION: Kind = Kind {
    name: "Microsoft.ContainerRegistry/registries/replications",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 5..=50, ""),
    rules: &[OneOf("zoneRedundancy", "Enabled Disabled")],
    accept: accept_replication,
    may_delete: |store, replication| {
        let is_home =
            store.get(parent_of(replication.text("id"))).is_some_and(|registry| is_home(replication, registry));
        ensure(
            !is_home,
            400,
            "HomeReplicationCannotBeDeleted",
            "The replication in the home location cannot be deleted.",
        )
    },
    removed: remove_lone_home,
    ..Kind::LONG_RUNNING
};

fn accept_registry(write: &mut Write) -> Result<(), Refusal> {
    write.body.set("sku.tier", write.body.copy("sku.name"));
    write.body.set_default("secrets", json!({"password": generate::password(), "password2": generate::password()}));
    write.fill(json!({
        "creationDate": generate::now(),
        "adminUserEnabled": false,
        "anonymousPullEnabled": false,
        "dataEndpointEnabled": false,
        "encryption": {"status": "disabled"},
        "networkRuleBypassOptions": "AzureServices",
        "policies": {
            "quarantinePolicy": {"status": "disabled"},
            "trustPolicy": {"type": "Notary", "status": "disabled"},
            "retentionPolicy": {"days": 7, "status": "disabled"},
            "exportPolicy": {"status": "enabled"},
            "azureADAuthenticationAsArmPolicy": {"status": "enabled"},
        },
        "privateEndpointConnections": [],
        "publicNetworkAccess": "Enabled",
        "zoneRedundancy": "Disabled",
    }));

    let name = write.name.to_lowercase();
    let data_host = format!("{name}.{}.data.azurecr.io", write.body.text("location"));
    write.set("loginServer", format!("{name}.azurecr.io"));
    write.set(
        "dataEndpointHostNames",
        Vec::from_iter(write.properties().flag("dataEndpointEnabled").then_some(data_host)),
    );

    if write.body.is("sku.name", "Premium") {
        write.fill(json!({"networkRuleSet": {"defaultAction": "Allow", "ipRules": []}}));
        return Ok(());
    }
    let rules = write.unset("networkRuleSet").unwrap_or_default();
    let needs_premium = rules.has("ipRules.0")
        || write.properties().flag("dataEndpointEnabled")
        || write.properties().is("encryption.status", "enabled")
        || write.store.list(&REPLICATION.collection(&write.id)).next().is_some();
    let message = "Network rules, data endpoints, encryption and replications need the Premium SKU.";
    ensure(!needs_premium, 400, "SkuNotSupported", message)
}

fn list_credentials(action: &mut Action) -> Answer {
    let registry = &*action.resource;
    let enabled = registry.flag("properties.adminUserEnabled");
    ensure(enabled, 400, "UnAuthorizedForCredentialOperations", "The registry's admin user is disabled.")?;
    let passwords = registry.fields("secrets").map(|(name, value)| json!({"name": name, "value": value}));
    Ok(Reply::ok(json!({"username": registry.copy("name"), "passwords": Vec::from_iter(passwords)})))
}

fn is_home(replication: &Value, registry: &Value) -> bool {
    replication.is("location", registry.text("location"))
}

/// With a registry's first replication, the service lists one for its home location as well.
fn accept_replication(write: &mut Write) -> Result<(), Refusal> {
    ensure(write.parent.is("sku.name", "Premium"), 400, "SkuNotSupported", "Replications need the Premium SKU.")?;
    let location = write.body.text("location");
    let mut others = write.store.list(&REPLICATION.collection(write.parent.text("id")));
    let taken = is_home(&write.body, write.parent) || others.any(|other| other.is("location", location));
    ensure(
        !write.is_new() || !taken,
        409,
        "ReplicationAlreadyExists",
        format!("The registry is in {location} already."),
    )?;
    write.fill(
        json!({"regionEndpointEnabled": true, "zoneRedundancy": "Disabled", "status": {"displayStatus": "Ready"}}),
    );

    let home = write.parent.text("location");
    let id = REPLICATION.child_id(write.parent.text("id"), home);
    if write.store.get(&id).is_none() {
        write.effects.stored.push(
            json!({"id": id, "name": home, "type": REPLICATION.name, "location": home, "properties": {
                "provisioningState": "Succeeded",
                "regionEndpointEnabled": true,
                "zoneRedundancy": write.parent.copy("properties.zoneRedundancy"),
            }}),
        );
    }
    Ok(())
}

fn remove_lone_home(store: &mut Store, replication: &Value) {
    let collection = REPLICATION.collection(parent_of(replication.text("id")));
    if store.list(&collection).count() == 1 {
        store.remove(&collection);
    }
}
