//! The fields that a work item type has, of those of the organization.

use serde_json::{Value, json};

use super::built_in;
use super::parts::{Parts, Type, patched};
use crate::devops::boards::fields::find as definition;
use crate::devops::context::{Context, escape, listing, required};
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "bc0ad8dc-e3f3-46b0-b06c-5bf861793196",
    area: "processes",
    resource: "fields",
    template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/{resource}/{fieldRefName}",
    release: Release::Released(2),
    routes: &[
        Route::Organization("GET work/processes/{}/workItemTypes/{}/fields", list),
        Route::Organization("POST work/processes/{}/workItemTypes/{}/fields", add),
        Route::Organization("GET work/processes/{}/workItemTypes/{}/fields/{}", read),
        Route::Organization("PATCH work/processes/{}/workItemTypes/{}/fields/{}", update),
        Route::Organization("DELETE work/processes/{}/workItemTypes/{}/fields/{}", remove),
    ],
}];

fn fields(kind: &Type) -> Parts {
    kind.parts("Field", "fields", built_in::fields())
}

/// A reply leaves out what is false or empty, and `allowGroups` always.
fn present(context: &Context, kind: &Type, field: &Value) -> Result<Value, Refusal> {
    let mut reply = json!({"url": kind.url(context, &format!("/fields/{}", escape(field.text("id"))))});
    reply.inherit(
        &definition(context, field.text("id"))?,
        &["referenceName", "name", "type", "description", "isLocked"],
    );
    for path in ["customization", "defaultValue", "readOnly", "required"] {
        if field.at(path).is_some_and(|value| value != false && value != "") {
            reply.set(path, field.copy(path));
        }
    }
    reply.set_default("isLocked", false);
    Ok(reply)
}

fn list(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    Ok(listing(fields(&kind).all(context).iter().flat_map(|field| present(context, &kind, field))))
}

fn read(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    present(context, &kind, &fields(&kind).get(context, context.argument(2))?).map(Reply::ok)
}

fn add(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let definition = definition(context, required(&context.call.json_object()?, "referenceName")?)?;
    save(context, &kind, json!({"id": definition.text("referenceName")}))
}

fn update(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    save(context, &kind, fields(&kind).get(context, context.argument(2))?)
}

fn remove(context: &mut Context) -> Answer {
    let fields = fields(&Type::editable(context)?);
    Ok(fields.remove(context, &fields.get(context, context.argument(2))?))
}

fn save(context: &mut Context, kind: &Type, earlier: Value) -> Answer {
    let mut field = patched(context, earlier, &["defaultValue", "readOnly", "required", "allowGroups"])?;
    field.set("customization", if fields(kind).is_built_in(&field) { "inherited" } else { "custom" });
    fields(kind).save(context, &field);
    present(context, kind, &field).map(Reply::ok)
}
