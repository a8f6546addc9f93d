//! Projects. Every write is an operation, which `operations` carries out.

use serde_json::{Value, json};

use super::context::{Context, check_folder_name, invalid, one_of, required, same_name};
use super::operations::{self, Change};
use super::processes;
use super::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "603fe2ac-9723-48b9-88ad-09305aa6c6e1",
    area: "core",
    resource: "projects",
    template: "_apis/{resource}/{*projectId}",
    release: Release::Released(4),
    routes: &[
        Route::Organization("GET projects", list),
        Route::Organization("POST projects", create),
        Route::Organization("GET projects/{}", read),
        Route::Organization("PATCH projects/{}", update),
        Route::Organization("DELETE projects/{}", delete),
    ],
}];

/// The project with this name or ID, in any state.
pub(super) fn find(store: &Store, name_or_id: &str) -> Result<Value, Refusal> {
    let named = |project: &&Value| project.is("id", name_or_id) || same_name(project.text("name"), name_or_id);
    store.list("/projects").find(named).cloned().ok_or_else(|| missing(name_or_id))
}

/// The project with this name or ID, if it is ready to hold things.
pub(super) fn scope(store: &Store, name_or_id: &str) -> Result<Value, Refusal> {
    Some(find(store, name_or_id)?)
        .filter(|project| project.is("state", "wellFormed"))
        .ok_or_else(|| missing(name_or_id))
}

/// How other objects refer to a project.
pub(super) fn reference(context: &Context, project: &Value) -> Value {
    let mut reference = project.clone();
    reference.unset("capabilities");
    reference.unset("defaultTeam");
    reference.set("url", context.url(&format!("_apis/projects/{}", project.text("id"))));
    reference
}

fn missing(name_or_id: &str) -> Refusal {
    if generate::is_guid(name_or_id) {
        Refusal::new(
            404,
            "ProjectDoesNotExistException",
            format!("VS800075: There is no project with the id {name_or_id}."),
        )
    } else {
        Refusal::new(
            404,
            "ProjectDoesNotExistWithNameException",
            format!("TF200016: There is no project {name_or_id}."),
        )
    }
}

fn list(context: &mut Context) -> Answer {
    let state = context.call.parameter("stateFilter").unwrap_or("wellFormed");
    let wanted = |project: &&Value| state.eq_ignore_ascii_case("all") || project.is("state", state);
    let mut projects: Vec<_> = context.state.store.list("/projects").filter(wanted).collect();
    projects.sort_by_key(|project| project.text("name").to_lowercase());
    context.page(projects.into_iter().map(|project| reference(context, project)).collect())
}

fn read(context: &mut Context) -> Answer {
    let project = find(&context.state.store, context.argument(0))?;
    operations::poll_project(context.state, project.text("id"));
    let project = find(&context.state.store, context.argument(0))?;

    let mut reply = reference(context, &project);
    reply.inherit(&project, &["defaultTeam"]);
    if context.call.parameter_is("includeCapabilities", "true") {
        reply.inherit(&project, &["capabilities"]);
    }
    Ok(Reply::ok(reply))
}

fn create(context: &mut Context) -> Answer {
    let mut body = context.call.json_object()?;
    let id = generate::guid();
    check_name(context, required(&body, "name")?, &id)?;
    one_of(&mut body, "visibility", &["private", "public"])?;
    one_of(&mut body, "capabilities.versioncontrol.sourceControlType", &["Git", "Tfvc"])?;
    let source_control = required(&body, "capabilities.versioncontrol.sourceControlType")?;
    let process = processes::find(context, required(&body, "capabilities.processTemplate.templateTypeId")?)
        .ok_or_else(|| invalid("There is no process with that templateTypeId."))?;

    let name = body.text("name");
    let mut project = json!({
        "id": id,
        "name": name,
        "state": "createPending",
        "revision": 1,
        "lastUpdateTime": generate::now(),
        "defaultTeam": {"id": generate::guid(), "name": format!("{name} Team")},
        "capabilities": {
            "processTemplate": {"templateName": process.text("name"), "templateTypeId": process.text("id")},
            "versioncontrol": {
                "sourceControlType": source_control,
                "gitEnabled": if source_control == "Git" { "True" } else { "False" },
                "tfvcEnabled": if source_control == "Git" { "False" } else { "True" },
            },
        },
    });
    project.merge(settable(&body));
    project.set_default("visibility", "private");
    context.state.store.put(&format!("/projects/{id}"), project);
    Ok(operations::start(context, &id, Change::Create))
}

fn update(context: &mut Context) -> Answer {
    let id = idle_project(context)?;
    let mut body = context.call.json_object()?;
    ensure(!body.has("capabilities"), 400, "ArgumentException", "A project's capabilities cannot be updated.")?;
    one_of(&mut body, "visibility", &["private", "public"])?;
    if body.has("name") {
        check_name(context, body.text("name"), &id)?;
    }
    Ok(operations::start(context, &id, Change::Update(settable(&body))))
}

fn delete(context: &mut Context) -> Answer {
    let id = idle_project(context)?;
    if let Some(project) = context.state.store.get_mut(&format!("/projects/{id}")) {
        project.set("state", "deleting");
    }
    Ok(operations::start(context, &id, Change::Delete))
}

/// The fields that a write sets, as a merge patch. An empty description is no description.
fn settable(body: &Value) -> Value {
    let mut changes = json!({});
    changes.inherit(body, &["name", "description", "visibility"]);
    if body.has("description") && body.text("description").is_empty() {
        changes.set("description", Value::Null);
    }
    changes
}

/// The ID of the project that a write is for, once no other operation works on it.
fn idle_project(context: &mut Context) -> Result<String, Refusal> {
    ensure(generate::is_guid(context.argument(0)), 400, "ArgumentException", "A write names its project by id.")?;
    let id = context.argument(0).to_lowercase();
    let busy = operations::poll_project(context.state, &id);
    ensure(!busy, 409, "ProjectWorkPendingException", "Another operation is still working on the project.")?;
    find(&context.state.store, &id).map(|_| id)
}

fn check_name(context: &Context, name: &str, own_id: &str) -> Result<(), Refusal> {
    check_folder_name(name, "InvalidProjectNameException")?;
    let taken = find(&context.state.store, name).is_ok_and(|other| !other.is("id", own_id));
    ensure(!taken, 400, "ProjectAlreadyExistsException", format!("TF200019: The project {name} exists already."))
}
