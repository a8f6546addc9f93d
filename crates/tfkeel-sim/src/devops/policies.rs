//! Policy configurations. Only their scope is checked: the other settings are free-form.

use serde_json::{Value, json};

use super::context::{Context, invalid, required};
use super::owned::{OwnedFamily, changed};
use super::repositories;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Reply};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "dad91cbe-d183-45f8-9c6e-9c1164472121",
    area: "policy",
    resource: "configurations",
    template: "{project}/_apis/{area}/{resource}/{configurationId}",
    release: Release::Released(1),
    routes: &[
        Route::Project("GET policy/configurations", list),
        Route::Project("POST policy/configurations", create),
        Route::Project("GET policy/configurations/{}", |context| FAMILY.existing(context).map(Reply::ok)),
        Route::Project("PUT policy/configurations/{}", update),
        Route::Project("DELETE policy/configurations/{}", |context| FAMILY.delete(context)),
    ],
}];

const FAMILY: OwnedFamily = OwnedFamily { collection: "policies", kind: "policy", error: "PolicyConfiguration" };

fn list(context: &mut Context) -> Answer {
    let policies = FAMILY.all(context).into_iter();
    context.page(policies.filter(|policy| context.is_listed("policyType", policy.text("type.id"))).collect())
}

fn create(context: &mut Context) -> Answer {
    let policy = FAMILY.numbered(context);
    write(context, policy)
}

fn update(context: &mut Context) -> Answer {
    let policy = FAMILY.existing(context)?;
    write(context, policy)
}

fn write(context: &mut Context, mut earlier: Value) -> Answer {
    let revision = earlier.integer("revision").unwrap_or(0) + 1;
    earlier.merge(json!({
        "revision": revision, "isDeleted": false, "isEnabled": false, "isBlocking": false, "type": null, "settings": null,
    }));
    let mut policy = changed(context, earlier, &["type.id", "settings", "isEnabled", "isBlocking"])?;
    required(&policy, "type.id")?;
    if policy.items("settings.scope").is_empty() {
        return Err(invalid("A policy needs a scope."));
    }
    for scope in policy.items_mut("settings.scope") {
        match scope.text("repositoryId") {
            "" => scope.set("repositoryId", Value::Null),
            id if context.settings.check_references => _ = repositories::find(context, id)?,
            _ => {}
        }
    }
    FAMILY.save(context, policy)
}
