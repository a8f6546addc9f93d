//! Log Analytics workspaces, their keys and their solutions.

use serde_json::{Value, json};

use crate::arm::kind::{Action, Kind, Pace, Placement, is_name};
use crate::arm::rule::Rule::{Kept, OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::target::name_of;
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[WORKSPACE, DELETED_WORKSPACE, SOLUTION];

const VERSIONS: &[&str] = &["2020-08-01", "2021-06-01", "2022-10-01", "2023-09-01", "2025-02-01", "2025-07-01"];
const LEVELS: [i64; 11] = [100, 200, 300, 400, 500, 1000, 2000, 5000, 10_000, 25_000, 50_000];

const WORKSPACE: Kind = Kind {
    name: "Microsoft.OperationalInsights/workspaces",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 4..=63, "-") && !name.starts_with('-') && !name.ends_with('-'),
    rules: &[
        Required("sku.name"),
        OneOf("sku.name", "Free Standard Premium PerNode PerGB2018 Standalone CapacityReservation LACluster"),
        OneOf("/identity.type", "None SystemAssigned UserAssigned"),
        OneOf("publicNetworkAccessForIngestion", "Enabled Disabled"),
        OneOf("publicNetworkAccessForQuery", "Enabled Disabled"),
        Range("retentionInDays", 0, 730),
        Kept("defaultDataCollectionRuleResourceId"),
        Reference("defaultDataCollectionRuleResourceId"),
        Kept("forceCmkForQuery"),
        Kept("features.immediatePurgeDataOn30Days"),
        ReadOnly("customerId"),
        ReadOnly("createdDate"),
    ],
    accept: accept_workspace,
    present: lower_case_words,
    actions: &[("POST sharedKeys", shared_keys)],
    create: Pace::AsyncOperation,
    delete: Pace::AsyncOperation,
    ..Kind::PLAIN
};

/// Nothing is kept of a deleted workspace, so the listing has only what a test puts there.
const DELETED_WORKSPACE: Kind = Kind {
    name: "Microsoft.OperationalInsights/deletedWorkspaces",
    versions: VERSIONS,
    placement: Placement::Child,
    valid_name: |_| false,
    ..Kind::PLAIN
};

const SOLUTION: Kind = Kind {
    name: "Microsoft.OperationsManagement/solutions",
    versions: &["2015-11-01-preview"],
    rules: &[
        Required("workspaceResourceId"),
        Reference("workspaceResourceId"),
        Required("/plan"),
        Required("/plan.product"),
    ],
    accept: accept_solution,
    ..Kind::PLAIN
};

/// These providers spell all the fixed words of an ID in lower case.
pub(super) fn lower_case_words(_: &Store, resource: &mut Value) {
    let kind = resource.text("type");
    let id =
        resource.text("id").replacen("/resourceGroups/", "/resourcegroups/", 1).replacen(kind, &kind.to_lowercase(), 1);
    resource.set("id", id);
}

fn accept_workspace(write: &mut Write) -> Result<(), Refusal> {
    if write.is_new() {
        let has_rule = write.properties().has("defaultDataCollectionRuleResourceId");
        ensure(!has_rule, 400, "InvalidParameter", "A default rule can be given only to an existing workspace.")?;
        write.unset("features.enableLogAccessUsingOnlyResourcePermissions");
    }
    if write.body.is("identity.type", "None") {
        write.body.unset("identity");
    }
    if write.properties().integer("retentionInDays") == Some(0) {
        write.unset("retentionInDays");
    }
    write.body.inherit(&write.earlier, &["properties.retentionInDays", "properties.sku"]);
    write.body.set_default(
        "secrets",
        json!({"primarySharedKey": generate::key(64), "secondarySharedKey": generate::key(64)}),
    );
    write.fill(json!({
        "customerId": generate::guid(),
        "createdDate": generate::now(),
        "sku": {"name": "PerGB2018"},
        "retentionInDays": 30,
        "features": {"legacy": 0, "searchVersion": 1, "enableLogAccessUsingOnlyResourcePermissions": true},
        "workspaceCapping": {"dailyQuotaGb": -1.0, "dataIngestionStatus": "RespectQuota"},
        "publicNetworkAccessForIngestion": "Enabled",
        "publicNetworkAccessForQuery": "Enabled",
    }));

    if !write.properties().is("sku.name", "CapacityReservation") {
        write.unset("sku.capacityReservationLevel");
        return Ok(());
    }
    let is_offered =
        write.properties().integer("sku.capacityReservationLevel").is_some_and(|level| LEVELS.contains(&level));
    ensure(is_offered, 400, "InvalidParameter", format!("The capacity reservation level must be one of {LEVELS:?}."))
}

fn shared_keys(action: &mut Action) -> Answer {
    Ok(Reply::ok(action.resource.copy("secrets")))
}

fn accept_solution(write: &mut Write) -> Result<(), Refusal> {
    ensure(
        write.body.is("plan.name", &write.name),
        400,
        "InvalidParameter",
        "The plan must have the solution's name.",
    )?;
    let ending = format!("({})", name_of(write.properties().text("workspaceResourceId"))).to_lowercase();
    let is_named = write.name.to_lowercase().ends_with(&ending) || !write.settings.check_references;
    ensure(is_named, 400, "InvalidParameter", format!("The solution's name must end in {ending}."))?;
    write.fill(json!({"containedResources": []}));
    Ok(())
}
