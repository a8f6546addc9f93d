//! The graph: subjects and memberships, by subject descriptor.

use serde_json::{Value, json};

use super::subjects;
use crate::devops::context::{Context, invalid, listing, required};
use crate::devops::projects;
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

const fn location(
    id: &'static str,
    resource: &'static str,
    template: &'static str,
    routes: &'static [Route],
) -> Location {
    Location { id, area: "Graph", resource, template, release: Release::Preview(1), routes }
}

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    location(
        "ebbe6af8-0b91-4c13-8cf1-777c14858188",
        "Groups",
        "_apis/{area}/{resource}/{groupDescriptor}",
        &[
            Route::Organization("GET graph/groups", |context| list(context, "group")),
            Route::Organization("POST graph/groups", create_group),
            Route::Organization("GET graph/groups/{}", |context| read(context, "group")),
            Route::Organization("PATCH graph/groups/{}", update_group),
            Route::Organization("DELETE graph/groups/{}", delete_group),
        ],
    ),
    location(
        "005e26ec-6b77-4e4f-a986-b3827bf241f5",
        "Users",
        "_apis/{area}/{resource}/{userDescriptor}",
        &[
            Route::Organization("GET graph/users", |context| list(context, "user")),
            Route::Organization("GET graph/users/{}", |context| read(context, "user")),
        ],
    ),
    location(
        "e1dbb0ae-49cb-4532-95a1-86cd89cfcab4",
        "ServicePrincipals",
        "_apis/{area}/{resource}/{servicePrincipalDescriptor}",
        &[
            Route::Organization("GET graph/serviceprincipals", |context| list(context, "servicePrincipal")),
            Route::Organization("GET graph/serviceprincipals/{}", |context| read(context, "servicePrincipal")),
        ],
    ),
    location(
        "048aee0a-7072-4cde-ab73-7af77b1e0b4e",
        "Descriptors",
        "_apis/{area}/{resource}/{storageKey}",
        &[Route::Organization("GET graph/descriptors/{}", descriptor)],
    ),
    location(
        "eb85f8cc-f0f6-4264-a5b1-ffe2e4d4801f",
        "StorageKeys",
        "_apis/{area}/{resource}/{subjectDescriptor}",
        &[Route::Organization("GET graph/storagekeys/{}", storage_key)],
    ),
    location(
        "e34b6394-6b30-4435-94a9-409a5eef3e31",
        "Memberships",
        "_apis/{area}/{resource}/{subjectDescriptor}",
        &[Route::Organization("GET graph/memberships/{}", memberships)],
    ),
    location(
        "3fd2e6ca-fb30-443a-b579-95b19ed0934c",
        "Memberships",
        "_apis/{area}/{resource}/{subjectDescriptor}/{containerDescriptor}",
        &[
            Route::Organization("PUT graph/memberships/{}/{}", add_membership),
            Route::Organization("DELETE graph/memberships/{}/{}", remove_membership),
        ],
    ),
];

fn named(context: &Context, position: usize) -> Result<Value, Refusal> {
    subjects::find(&context.state.store, "descriptor", context.argument(position))
}

fn of_kind(context: &Context, kind: &str) -> Result<Value, Refusal> {
    let subject = named(context, 0)?;
    ensure(subject.is("subjectKind", kind), 400, "InvalidSubjectTypeException", format!("That is no {kind}."))?;
    Ok(subject)
}

/// The ID of the project that the query's `scopeDescriptor` names.
fn scope(context: &Context) -> Result<Option<String>, Refusal> {
    let Some(scope) = context.call.parameter("scopeDescriptor") else { return Ok(None) };
    let id = scope.strip_prefix("scp.").ok_or_else(|| invalid("scopeDescriptor names no scope."))?;
    Ok(Some(projects::scope(&context.state.store, id)?.text("id").to_owned()))
}

fn list(context: &mut Context, kind: &str) -> Answer {
    let scope = scope(context)?;
    let is_wanted = |subject: &&Value| {
        subject.is("subjectKind", kind)
            && scope.as_ref().is_none_or(|id| subject.is("projectId", id))
            && context.is_listed("subjectTypes", subject.text("descriptor").split('.').next().unwrap_or_default())
    };
    let all = subjects::all(&context.state.store);
    context.page(all.iter().filter(is_wanted).map(|subject| subjects::shown(context, subject)).collect())
}

fn read(context: &mut Context, kind: &str) -> Answer {
    Ok(Reply::ok(subjects::shown(context, &of_kind(context, kind)?)))
}

fn create_group(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let group = if body.has("displayName") {
        let mut group = subjects::group(&generate::guid(), required(&body, "displayName")?, scope(context)?.as_deref());
        group.inherit(&body, &["description"]);
        check_name(context, &group)?;
        group
    } else {
        let found = subjects::from_directory(&context.state.store, "group", &body);
        found.ok_or_else(|| Refusal::new(404, "GraphMemberNotFoundException", "The directory has no such group."))?
    };
    subjects::save(&mut context.state.store, &group);
    Ok(Reply::json(201, subjects::shown(context, &group)))
}

fn check_name(context: &Context, group: &Value) -> Result<(), Refusal> {
    let message = format!("A group named {} exists already in this scope.", required(group, "displayName")?);
    ensure(!subjects::is_name_taken(&context.state.store, group), 409, "GroupCreationException", message)
}

/// The operations of a JSON patch, which has a content type of its own.
pub(in crate::devops) fn patch_of(context: &Context) -> Result<Vec<Value>, Refusal> {
    let is_patch = context.call.header("content-type").is_some_and(|kind| kind.contains("json-patch+json"));
    ensure(is_patch, 400, "VssRequestContentTypeNotSupportedException", "The body must be a JSON patch.")?;
    Ok(context.call.json()?.items("").to_vec())
}

fn update_group(context: &mut Context) -> Answer {
    let mut group = of_kind(context, "group")?;
    for operation in patch_of(context)? {
        match operation.text("path") {
            path @ ("/displayName" | "/description") if operation.is("op", "replace") => {
                group.set(path.trim_start_matches('/'), operation.text("value"));
            }
            _ => return Err(invalid("Only the name and the description of a group can be replaced.")),
        }
    }
    check_name(context, &group)?;
    subjects::save(&mut context.state.store, &group);
    Ok(Reply::ok(subjects::shown(context, &group)))
}

fn delete_group(context: &mut Context) -> Answer {
    let group = of_kind(context, "group")?;
    subjects::remove(&mut context.state.store, &group);
    Ok(Reply::empty(204))
}

fn descriptor(context: &mut Context) -> Answer {
    let (store, id) = (&context.state.store, context.argument(0));
    let value = match store.get(&format!("/projects/{id}")) {
        Some(project) => format!("scp.{}", project.text("id")),
        None => subjects::find(store, "id", id)?.text("descriptor").to_owned(),
    };
    Ok(Reply::ok(json!({"value": value})))
}

fn storage_key(context: &mut Context) -> Answer {
    Ok(Reply::ok(json!({"value": named(context, 0)?.text("id")})))
}

fn memberships(context: &mut Context) -> Answer {
    let (store, subject) = (&context.state.store, named(context, 0)?);
    let is_down = context.call.parameter_is("direction", "down");
    Ok(listing(subjects::all(store).iter().filter_map(|other| {
        let (group, member) = if is_down { (&subject, other) } else { (other, &subject) };
        subjects::has_member(store, group, member).then(|| subjects::membership(group, member))
    })))
}

fn add_membership(context: &mut Context) -> Answer {
    let (member, group) = (named(context, 0)?, named(context, 1)?);
    subjects::add_member(&mut context.state.store, &group, &member)?;
    Ok(Reply::json(201, subjects::membership(&group, &member)))
}

fn remove_membership(context: &mut Context) -> Answer {
    let (member, group) = (named(context, 0)?, named(context, 1)?);
    let existed = subjects::remove_member(&mut context.state.store, &group, &member);
    ensure(existed, 404, "GraphMembershipNotFoundException", "There is no such membership.")?;
    Ok(Reply::empty(200))
}
