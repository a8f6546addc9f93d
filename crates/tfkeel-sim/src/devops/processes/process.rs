//! The processes themselves, which two families of routes show in two shapes.

use serde_json::{Value, json};

use super::built_in::{AGILE, PROCESSES};
use super::parts::patched;
use crate::account::ORGANIZATION;
use crate::devops::context::{Context, invalid, listing, required, same_name};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "93878975-88c5-4e6a-8abb-7ddd77a8a7d8",
        area: "core",
        resource: "processes",
        template: "_apis/process/{resource}/{processId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("GET process/processes", list_templates),
            Route::Organization("GET process/processes/{}", read_template),
        ],
    },
    Location {
        id: "02cc6a73-5cfb-427d-8c8e-b49fb086e8af",
        area: "processes",
        resource: "processes",
        template: "_apis/work/{resource}/{processTypeId}",
        release: Release::Released(2),
        routes: &[
            Route::Organization("GET work/processes", list),
            Route::Organization("POST work/processes", create),
            Route::Organization("GET work/processes/{}", read),
            Route::Organization("PATCH work/processes/{}", update),
            Route::Organization("DELETE work/processes/{}", delete),
        ],
    },
];

const COLLECTION: &str = "/processes";

fn all(context: &Context) -> Vec<Value> {
    let mut own: Vec<_> = context.state.store.list(COLLECTION).cloned().collect();
    own.sort_by_key(|process| process.text("name").to_lowercase());
    let has_default = own.iter().any(|process| process.flag("isDefault"));
    let built_in = PROCESSES.map(|(id, name)| {
        json!({
            "typeId": id, "name": name, "referenceName": null, "description": "", "customizationType": "system",
            "parentProcessTypeId": uuid::Uuid::nil().to_string(), "isEnabled": true,
            "isDefault": id == AGILE && !has_default,
        })
    });
    built_in.into_iter().chain(own).collect()
}

pub(super) fn get(context: &Context, id: &str) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "ProcessNotFoundByTypeIdException", "VS402362: There is no such process.");
    all(context).into_iter().find(|process| process.is("typeId", id)).ok_or_else(missing)
}

/// The process that a route's first argument names, for a write.
pub(super) fn editable(context: &Context) -> Result<Value, Refusal> {
    let process = Some(get(context, context.argument(0))?).filter(|it| !it.is("customizationType", "system"));
    process.ok_or_else(|| invalid("A built-in process cannot be changed."))
}

/// A process as a project's template.
pub(in crate::devops) fn find(context: &Context, id: &str) -> Option<Value> {
    get(context, id).ok().map(|process| template(context, &process))
}

fn template(context: &Context, process: &Value) -> Value {
    let id = process.text("typeId");
    let url = context.url(&format!("_apis/process/processes/{id}"));
    let mut template = json!({"id": id, "type": process.text("customizationType"), "url": url});
    template.inherit(process, &["name", "description", "isDefault"]);
    template
}

fn list_templates(context: &mut Context) -> Answer {
    Ok(listing(all(context).iter().map(|process| template(context, process))))
}

fn read_template(context: &mut Context) -> Answer {
    Ok(Reply::ok(template(context, &get(context, context.argument(0))?)))
}

fn projects(context: &Context, process: &Value) -> Vec<Value> {
    let uses = |project: &&Value| project.is("capabilities.processTemplate.templateTypeId", process.text("typeId"));
    let reference = |project: &Value| {
        let mut reference = json!({"url": format!("vstfs:///Classification/TeamProject/{}", project.text("id"))});
        reference.inherit(project, &["id", "name", "description"]);
        reference
    };
    context.state.store.list("/projects").filter(uses).map(reference).collect()
}

fn present(context: &Context, mut process: Value) -> Value {
    let projects = projects(context, &process);
    if context.call.parameter_is("$expand", "projects") && !projects.is_empty() {
        process.set("projects", projects);
    }
    process
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(all(context).into_iter().map(|process| present(context, process))))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, get(context, context.argument(0))?)))
}

fn create(context: &mut Context) -> Answer {
    let id = generate::guid();
    let new = json!({
        "typeId": id, "referenceName": format!("{ORGANIZATION}.{}", id.replace('-', "")), "description": "",
        "customizationType": "inherited", "isEnabled": true, "isDefault": false,
    });
    let mut process = patched(context, new, &["name", "description", "referenceName", "parentProcessTypeId"])?;
    let parent = get(context, required(&process, "parentProcessTypeId")?)?;
    if !parent.is("customizationType", "system") {
        return Err(invalid("A process can inherit only from a built-in one."));
    }
    process.set("parentProcessTypeId", parent.text("typeId"));
    save(context, process)
}

fn update(context: &mut Context) -> Answer {
    let process = patched(context, editable(context)?, &["name", "description", "isDefault", "isEnabled"])?;
    save(context, process)
}

fn delete(context: &mut Context) -> Answer {
    let process = editable(context)?;
    ensure(projects(context, &process).is_empty(), 400, "ProcessInUseException", "Projects use the process.")?;
    context.state.store.remove(&format!("{COLLECTION}/{}", process.text("typeId")));
    Ok(Reply::empty(204))
}

fn save(context: &mut Context, process: Value) -> Answer {
    let (id, name) = (process.text("typeId"), required(&process, "name")?);
    let others: Vec<_> = all(context).into_iter().filter(|other| !other.is("typeId", id)).collect();
    let clashes =
        |other: &Value| same_name(other.text("name"), name) || other.is("referenceName", process.text("referenceName"));
    ensure(!others.iter().any(clashes), 409, "ProcessNameConflictException", "Another process has that name.")?;
    for other in others.iter().filter(|_| process.flag("isDefault")) {
        if let Some(stored) = context.state.store.get_mut(&format!("{COLLECTION}/{}", other.text("typeId"))) {
            stored.set("isDefault", false);
        }
    }
    context.state.store.put(&format!("{COLLECTION}/{id}"), process.clone());
    Ok(Reply::ok(process))
}
