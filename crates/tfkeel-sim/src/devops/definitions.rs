//! Build definitions.

use serde_json::{Value, json};

use super::context::{Context, caller, invalid, one_of, required, same_name};
use super::route::{Location, Release, Route};
use super::{agents, endpoints, projects, repositories, variable_groups, variables};
use crate::generate;
use crate::json::{Json, drop_nulls};
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "dbeaf647-6167-421a-bda9-c9327b25e2e6",
    area: "build",
    resource: "definitions",
    template: "{project}/_apis/{area}/{resource}/{definitionId}",
    release: Release::Released(7),
    routes: &[
        Route::Project("GET build/definitions", list),
        Route::Project("POST build/definitions", create),
        Route::Project("GET build/definitions/{}", read),
        Route::Project("PUT build/definitions/{}", update),
        Route::Project("DELETE build/definitions/{}", delete),
    ],
}];

const REPOSITORY_TYPES: &[&str] =
    &["TfsGit", "TfsVersionControl", "GitHub", "GitHubEnterprise", "Bitbucket", "Git", "Svn"];
const TRIGGER_TYPES: &[&str] = &["continuousIntegration", "pullRequest", "schedule", "buildCompletion", "gatedCheckIn"];
const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const YAML_PROCESS: i64 = 2;

pub(super) fn find(context: &Context, id: &str) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "DefinitionNotFoundException", format!("There is no definition {id}."));
    context.find(&context.in_project("definitions"), id).ok_or_else(missing)
}

/// What a listing, a build or a trigger shows of a definition.
pub(super) fn reference(context: &Context, definition: &Value) -> Value {
    let id = definition.scalar("id");
    let mut reference = json!({
        "project": projects::reference(context, &context.project),
        "uri": format!("vstfs:///Build/Definition/{id}"),
        "url": context.url(&format!("{}/_apis/build/Definitions/{id}", context.project_id())),
    });
    reference.inherit(definition, &["id", "name", "path", "revision", "type", "quality", "queue", "queueStatus"]);
    reference
}

fn present(context: &Context, mut definition: Value) -> Value {
    definition.merge(reference(context, &definition));
    variables::hide_secrets(&mut definition);
    definition
}

fn list(context: &mut Context) -> Answer {
    let wanted = |definition: &&Value| {
        context.passes("name", definition.text("name"))
            && context.passes("path", definition.text("path"))
            && context.is_listed("definitionIds", &definition.scalar("id"))
    };
    let whole = context.call.parameter_is("includeAllProperties", "true");
    let show = |found: &Value| if whole { present(context, found.clone()) } else { reference(context, found) };
    context.page(context.state.store.list(&context.in_project("definitions")).filter(wanted).map(show).collect())
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, find(context, context.argument(0))?)))
}

fn create(context: &mut Context) -> Answer {
    let earlier = json!({"id": context.state.next_number("definitions"), "revision": 0});
    write(context, context.call.json_object()?, &earlier)
}

fn update(context: &mut Context) -> Answer {
    let (earlier, body) = (find(context, context.argument(0))?, context.call.json_object()?);
    let same_id = body.scalar("id") == earlier.scalar("id");
    ensure(same_id, 400, "RouteIdConflictException", "The body's id must be the one in the URL.")?;
    let current = body.integer("revision") == earlier.integer("revision");
    ensure(current, 409, "InvalidDefinitionRevisionException", "The definition has been updated by another client.")?;
    write(context, body, &earlier)
}

fn delete(context: &mut Context) -> Answer {
    let id = find(context, context.argument(0))?.scalar("id");
    context.state.store.remove(&context.in_project(&format!("definitions/{id}")));
    super::permissions::forget_pipeline(context, &id);
    Ok(Reply::empty(204))
}

fn write(context: &mut Context, mut definition: Value, earlier: &Value) -> Answer {
    drop_nulls(&mut definition);
    definition.merge(json!({
        "id": earlier.copy("id"),
        "revision": earlier.integer("revision").unwrap_or(0) + 1,
        "authoredBy": caller(),
        "createdDate": generate::now(),
    }));
    definition.fill(json!({
        "type": "build", "quality": "definition", "queueStatus": "enabled",
        "jobAuthorizationScope": "projectCollection", "properties": {}, "tags": [], "drafts": [],
    }));
    one_of(&mut definition, "queueStatus", &["enabled", "paused", "disabled"])?;
    accept_name(context, &mut definition)?;
    accept_process(&mut definition)?;
    accept_repository(context, &mut definition)?;
    variables::accept(&mut definition, earlier)?;
    if let Some(queue) = definition.at_mut("queue") {
        *queue = agents::find_queue(context, queue)?;
    }
    for group in definition.items_mut("variableGroups") {
        accept_variable_group(context, group)?;
    }
    for trigger in definition.items_mut("triggers") {
        accept_trigger(context, trigger)?;
    }
    // The service leaves these out when they are empty.
    for name in ["triggers", "variableGroups", "variables"] {
        if definition.items(name).is_empty() && definition.fields(name).next().is_none() {
            definition.unset(name);
        }
    }

    let path = context.in_project(&format!("definitions/{}", definition.scalar("id")));
    context.state.store.put(&path, definition.clone());
    Ok(Reply::ok(present(context, definition)))
}

fn accept_name(context: &Context, definition: &mut Value) -> Result<(), Refusal> {
    let path = format!("\\{}", definition.text("path").replace('/', "\\").trim_matches('\\'));
    let name = required(definition, "name")?;
    let valid = name.chars().count() <= 260
        && !name.contains(|letter: char| letter.is_control() || r#""/:<>\|$@%*?"#.contains(letter));
    ensure(valid, 400, "ArgumentException", format!("The name '{name}' is too long, or has a forbidden character."))?;

    let mut all = context.state.store.list(&context.in_project("definitions"));
    let taken = all.any(|other| {
        other.at("id") != definition.at("id")
            && same_name(other.text("name"), name)
            && same_name(other.text("path"), &path)
    });
    ensure(!taken, 409, "DefinitionExistsException", format!("The definition {name} exists already in {path}."))?;
    definition.set("path", path);
    Ok(())
}

fn accept_process(definition: &mut Value) -> Result<(), Refusal> {
    let process = definition.at_mut("process").ok_or_else(|| invalid("A value is needed for process."))?;
    process.set_default("type", if process.has("yamlFilename") { YAML_PROCESS } else { 1 });
    Ok(())
}

fn accept_repository(context: &Context, definition: &mut Value) -> Result<(), Refusal> {
    required(definition, "repository.type")?;
    one_of(definition, "repository.type", REPOSITORY_TYPES)?;
    match definition.text("repository.properties.connectedServiceId") {
        "" => {}
        endpoint => endpoints::check_reference(context, endpoint)?,
    }
    if definition.is("repository.type", "TfsGit") {
        match repositories::find(context, required(definition, "repository.id")?) {
            Ok(found) => {
                let found = repositories::present(context, &found);
                definition.merge(json!({"repository": {"name": found.copy("name"), "url": found.copy("webUrl")}}));
            }
            Err(missing) if context.settings.check_references => return Err(missing),
            Err(_) => {}
        }
    }
    definition.fill(json!({"repository": {"url": "", "checkoutSubmodules": false}}));
    Ok(())
}

fn accept_variable_group(context: &Context, group: &mut Value) -> Result<(), Refusal> {
    let (family, id) = (variable_groups::FAMILY, group.scalar("id"));
    let found = family.find_in_project(context, &id);
    let exists = found.is_some() || !context.settings.check_references;
    ensure(exists, 400, family.not_found, format!("The project has no variable group {id}."))?;
    group.inherit(&found.unwrap_or_default(), &["name", "type", "description"]);
    Ok(())
}

fn accept_trigger(context: &Context, trigger: &mut Value) -> Result<(), Refusal> {
    one_of(trigger, "triggerType", TRIGGER_TYPES)?;
    match required(trigger, "triggerType")? {
        "continuousIntegration" => trigger.fill(json!({
            "branchFilters": [], "pathFilters": [], "batchChanges": false, "maxConcurrentBuildsPerBranch": 1,
        })),
        "pullRequest" => trigger.fill(json!({
            "branchFilters": [], "pathFilters": [], "forks": {"enabled": false, "allowSecrets": false},
            "isCommentRequiredForPullRequest": false, "requireCommentsForNonTeamMembersOnly": false,
        })),
        "buildCompletion" => {
            trigger.set_default("branchFilters", json!([]));
            match find(context, &trigger.scalar("definition.id")) {
                Ok(other) => trigger.set("definition", reference(context, &other)),
                Err(missing) if context.settings.check_references => return Err(missing),
                Err(_) => {}
            }
        }
        _ => trigger.items_mut("schedules").iter_mut().for_each(complete_schedule),
    }
    Ok(())
}

fn complete_schedule(schedule: &mut Value) {
    schedule.fill(json!({
        "branchFilters": [], "timeZoneId": "UTC", "startHours": 0, "startMinutes": 0,
        "scheduleOnlyWithChanges": false, "scheduleJobId": generate::guid(),
    }));
    // The days are flags, which read back by name if their sum has one, and as a number otherwise.
    let single_days = DAYS.into_iter().enumerate().map(|(bit, day)| (1 << bit, day));
    let mut names = single_days.chain([(0, "none"), (127, "all")]);
    if let Some((_, name)) = names.find(|(flags, _)| schedule.integer("daysToBuild") == Some(*flags)) {
        schedule.set("daysToBuild", name);
    }
}
