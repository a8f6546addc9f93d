//! Work item types. One that inherits from a built-in type takes its place in the process.

use serde_json::{Value, json};

use super::parts::{Type, check_color, patched};
use super::{built_in, layout, process};
use crate::devops::context::{Context, invalid, listing, required, same_name};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "e2e9d1a6-432d-4062-8870-bfcb8c324ad7",
    area: "processes",
    resource: "workItemTypes",
    template: "_apis/work/{area}/{processId}/{resource}/{witRefName}",
    release: Release::Released(2),
    routes: &[
        Route::Organization("GET work/processes/{}/workitemtypes", list),
        Route::Organization("POST work/processes/{}/workitemtypes", create),
        Route::Organization("GET work/processes/{}/workitemtypes/{}", read),
        Route::Organization("PATCH work/processes/{}/workitemtypes/{}", update),
        Route::Organization("DELETE work/processes/{}/workitemtypes/{}", delete),
    ],
}];

const SETTABLE: &[&str] = &["description", "color", "icon", "isDisabled"];

pub(in crate::devops) fn all(context: &Context, process: &str) -> Result<Vec<Type>, Refusal> {
    let process = process::get(context, process)?;
    let id = process.text("typeId");
    let base = if process.is("customizationType", "system") { id } else { process.text("parentProcessTypeId") };
    let own: Vec<_> = context.state.store.list(&format!("/processes/{id}/types")).collect();
    let is_left = |kind: &Value| !own.iter().any(|other| other.is("inherits", kind.text("referenceName")));
    let bodies = own.iter().copied().cloned().chain(built_in::types(base).filter(is_left));
    Ok(bodies.map(|body| Type { body, process: id.to_owned(), base: base.to_owned() }).collect())
}

fn present(context: &Context, kind: &Type) -> Value {
    let mut reply = kind.body.clone();
    reply.set("url", kind.url(context, ""));
    if context.call.parameter_is("$expand", "layout") {
        reply.set("layout", layout::of(context, kind));
    }
    reply
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(all(context, context.argument(0))?.iter().map(|kind| present(context, kind))))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, &Type::addressed(context)?)))
}

fn create(context: &mut Context) -> Answer {
    let (process, body) = (process::editable(context)?, context.call.json_object()?);
    let (name, mut others) = (required(&body, "name")?, all(context, process.text("typeId"))?);
    let parent = match body.text("inheritsFrom") {
        "" => None,
        wanted => {
            let is_parent =
                |it: &mut Type| it.body.is("customization", "system") && it.body.is("referenceName", wanted);
            let parent = others.extract_if(.., is_parent).next();
            Some(
                parent
                    .ok_or_else(|| invalid(format!("{wanted} is no built-in type, or is inherited from already.")))?,
            )
        }
    };
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>();
    let reference = format!("{}.{}", letters(process.text("name")), letters(name));
    let clashes = |other: &Type| same_name(other.body.text("name"), name) || other.body.is("referenceName", &reference);
    ensure(!others.iter().any(clashes), 409, "WorkItemTypeNameAlreadyInUseException", "A type has that name already.")?;

    let new = json!({
        "referenceName": reference, "name": name, "description": null, "isDisabled": false,
        "customization": if parent.is_some() { "inherited" } else { "custom" },
        "inherits": parent.map(|parent| parent.body.copy("referenceName")),
    });
    let (id, base) = (process.text("typeId").to_owned(), process.text("parentProcessTypeId").to_owned());
    let kind = Type { body: patched(context, new, SETTABLE)?, process: id, base };
    let reply = save(context, &kind)?;
    for (name, order) in ["New", "Active", "Closed"].into_iter().zip(1..).filter(|_| !kind.body.has("inherits")) {
        kind.state_parts().save(context, &built_in::state(generate::guid(), name, order, "custom"));
    }
    Ok(Reply::json(201, reply))
}

fn update(context: &mut Context) -> Answer {
    let mut kind = Type::editable(context)?;
    kind.body = patched(context, kind.body, SETTABLE)?;
    save(context, &kind).map(Reply::ok)
}

fn delete(context: &mut Context) -> Answer {
    let path = Type::editable(context)?.path();
    context.state.store.remove(&path);
    Ok(Reply::empty(204))
}

fn save(context: &mut Context, kind: &Type) -> Result<Value, Refusal> {
    check_color(&kind.body)?;
    if !required(&kind.body, "icon")?.starts_with("icon_") {
        return Err(invalid("There is no such icon."));
    }
    context.state.store.put(&kind.path(), kind.body.clone());
    Ok(present(context, kind))
}
