//! The controls of a form: those in its groups, and the system controls in its head.

use serde_json::{Value, json};

use super::parts::{Parts, Type, patched, patched_node};
use super::{built_in, layout};
use crate::devops::boards::fields;
use crate::devops::context::{Context, escape, invalid, listing, required};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "1f59b363-a2d0-4b7e-9bc6-eb9f5f3f0e58",
        area: "processes",
        resource: "Controls",
        template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/layout/groups/{groupId}/{resource}/{controlId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("POST work/processes/{}/workItemTypes/{}/layout/groups/{}/controls", add),
            Route::Organization("PATCH work/processes/{}/workItemTypes/{}/layout/groups/{}/controls/{}", update),
            Route::Organization("PUT work/processes/{}/workItemTypes/{}/layout/groups/{}/controls/{}", move_here),
            Route::Organization("DELETE work/processes/{}/workItemTypes/{}/layout/groups/{}/controls/{}", remove),
        ],
    },
    Location {
        id: "ff9a3d2c-32b7-4c6c-991c-d5a251fb9098",
        area: "processes",
        resource: "SystemControls",
        template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/layout/systemcontrols/{controlId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("GET work/processes/{}/workItemTypes/{}/layout/systemcontrols", list_edited),
            Route::Organization("PATCH work/processes/{}/workItemTypes/{}/layout/systemcontrols/{}", edit),
            Route::Organization("DELETE work/processes/{}/workItemTypes/{}/layout/systemcontrols/{}", reset),
        ],
    },
];

const SETTABLE: &[&str] =
    &["label", "order", "visible", "readOnly", "metadata", "watermark", "isContribution", "contribution"];
const HTML: &str = "HtmlFieldControl";

pub(super) fn in_group(kind: &Type, group: &Value) -> Parts {
    kind.parts(
        "Control",
        &format!("groups/{}/controls", escape(group.text("id"))),
        built_in::controls(group.text("id")),
    )
}

pub(super) fn in_head(kind: &Type) -> Parts {
    kind.parts("Control", "systemcontrols", built_in::system_controls())
}

fn in_group_with_id(context: &Context, id: &str) -> Result<Parts, Refusal> {
    let kind = Type::editable(context)?;
    Ok(in_group(&kind, &layout::groups(&kind).get(context, id)?))
}

/// The control that `body` asks for.
pub(super) fn new(context: &Context, body: &Value, order: usize) -> Result<Value, Refusal> {
    let mut control = json!({});
    control.inherit(body, SETTABLE);
    control.inherit(body, &["id"]);
    if control.flag("isContribution") {
        control.set_default("id", generate::guid());
    }
    control.fill(json!({"order": order, "visible": true, "readOnly": false, "isContribution": false}));
    typed(context, control)
}

/// With the type that its field calls for. An extension's control has none.
fn typed(context: &Context, mut control: Value) -> Result<Value, Refusal> {
    if control.flag("isContribution") {
        required(&control, "contribution.contributionId")?;
        control.unset("controlType");
        return Ok(control);
    }
    let field = fields::find(context, required(&control, "id")?).map_err(|refusal| invalid(refusal.message))?;
    let kind = match field.text("type") {
        "html" => HTML,
        "dateTime" => "DateTimeControl",
        "treePath" => "WorkItemClassificationControl",
        _ => "FieldControl",
    };
    control.set("controlType", kind);
    Ok(control)
}

fn add(context: &mut Context) -> Answer {
    let controls = in_group_with_id(context, context.argument(2))?;
    let control = new(context, &context.call.json_object()?, controls.all(context).len())?;
    if control.is("controlType", HTML) {
        return Err(invalid("An HTML control can only be made together with its group."));
    }
    controls.ensure_new(controls.get(context, control.text("id")).is_err())?;
    controls.save(context, &control);
    Ok(Reply::ok(control))
}

fn update(context: &mut Context) -> Answer {
    let controls = in_group_with_id(context, context.argument(2))?;
    let control = match controls.get(context, context.argument(3))? {
        inherited if controls.is_built_in(&inherited) => patched_node(context, inherited, &["label", "visible"])?,
        mut own => {
            if context.call.json_object()?.at("isContribution") == Some(&Value::Bool(false)) {
                own.unset("contribution");
            }
            typed(context, patched(context, own, SETTABLE)?)?
        }
    };
    controls.save(context, &control);
    Ok(Reply::ok(control))
}

fn move_here(context: &mut Context) -> Answer {
    let to = in_group_with_id(context, context.argument(2))?;
    let from = in_group_with_id(context, context.call.parameter("removeFromGroupId").unwrap_or(context.argument(2)))?;
    let (earlier, mut body) = (from.get(context, context.argument(3))?, context.call.json_object()?);
    if from.is_built_in(&earlier) {
        return Err(invalid("An inherited control cannot be moved."));
    }
    body.set("id", earlier.text("id"));
    let control = new(context, &body, to.all(context).len())?;
    from.remove(context, &earlier);
    to.save(context, &control);
    Ok(Reply::ok(control))
}

fn remove(context: &mut Context) -> Answer {
    let controls = in_group_with_id(context, context.argument(2))?;
    Ok(controls.remove(context, &controls.get(context, context.argument(3))?))
}

fn list_edited(context: &mut Context) -> Answer {
    Ok(listing(in_head(&Type::addressed(context)?).stored(context)))
}

fn edit(context: &mut Context) -> Answer {
    let controls = in_head(&Type::editable(context)?);
    let control = patched(context, controls.get(context, context.argument(2))?, &["label", "visible"])?;
    controls.save(context, &control);
    Ok(Reply::ok(control))
}

fn reset(context: &mut Context) -> Answer {
    let controls = in_head(&Type::editable(context)?);
    controls.remove(context, &controls.get(context, context.argument(2))?);
    list_edited(context)
}
