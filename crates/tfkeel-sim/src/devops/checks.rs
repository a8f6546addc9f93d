//! Check configurations. Their settings are free-form, and are served only when asked for.

use serde_json::Value;

use super::context::{Context, listing, required};
use super::owned::{OwnedFamily, changed};
use super::route::{Location, Release, Route};
use super::{environments, permissions};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "86c8381e-5aee-4cde-8ae4-25c0c7f5eaea",
    area: "PipelinesChecks",
    resource: "configurations",
    template: "{project}/_apis/pipelines/checks/{resource}/{id}",
    release: Release::Preview(1),
    routes: &[
        Route::Project("GET pipelines/checks/configurations", list),
        Route::Project("POST pipelines/checks/configurations", create),
        Route::Project("GET pipelines/checks/configurations/{}", read),
        Route::Project("PATCH pipelines/checks/configurations/{}", update),
        Route::Project("DELETE pipelines/checks/configurations/{}", |context| FAMILY.delete(context)),
    ],
}];

const FAMILY: OwnedFamily = OwnedFamily { collection: "checks", kind: "check", error: "CheckConfiguration" };

fn present(context: &Context, mut check: Value) -> Value {
    if !context.call.parameter_is("$expand", "settings") {
        check.unset("settings");
    }
    check
}

/// A check outlives its environment, and then nobody may see it.
fn visible(context: &Context) -> Result<Value, Refusal> {
    let check = FAMILY.existing(context)?;
    let is_orphan = context.settings.check_references
        && check.is("resource.type", "environment")
        && environments::FAMILY.find(context, check.text("resource.id")).is_err();
    let message = "The caller does not have required permissions to view assignment on the resource.";
    ensure(!is_orphan, 403, "UnauthorizedAccessException", message)?;
    Ok(check)
}

fn list(context: &mut Context) -> Answer {
    let is_wanted = |check: &Value| {
        context.call.parameter_is("resourceType", check.text("resource.type"))
            && context.call.parameter_is("resourceId", check.text("resource.id"))
    };
    Ok(listing(FAMILY.all(context).into_iter().filter(is_wanted).map(|check| present(context, check))))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, visible(context)?)))
}

fn create(context: &mut Context) -> Answer {
    let check = FAMILY.numbered(context);
    let mut check = changed(context, check, &["type", "resource"])?;
    required(&check, "type.id")?;
    permissions::load(context, required(&check, "resource.type")?, required(&check, "resource.id")?, true)?;
    check.set("timeout", 43200);
    write(context, check)
}

fn update(context: &mut Context) -> Answer {
    let (check, body) = (visible(context)?, context.call.json_object()?);
    required(&body, "type.id")?;
    required(&body, "resource.id")?;
    write(context, check)
}

fn write(context: &mut Context, earlier: Value) -> Answer {
    let mut check = changed(context, earlier, &["settings", "timeout", "isDisabled"])?;
    check.set("version", check.integer("version").unwrap_or(0) + 1);
    FAMILY.save(context, check)
}
