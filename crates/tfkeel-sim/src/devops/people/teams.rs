//! Teams, and the areas that are theirs.

use serde_json::{Value, json};

use super::subjects;
use crate::devops::context::{Context, check_folder_name, invalid, listing, required, same_name};
use crate::devops::projects;
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "d30a3dd1-f8ba-442a-b86a-bd0c0c383e59",
        area: "core",
        resource: "teams",
        template: "_apis/projects/{projectId}/{resource}/{*teamId}",
        release: Release::Released(3),
        routes: &[
            Route::Organization("GET projects/{}/teams", list),
            Route::Organization("POST projects/{}/teams", create),
            Route::Organization("GET projects/{}/teams/{}", read),
            Route::Organization("PATCH projects/{}/teams/{}", update),
            Route::Organization("DELETE projects/{}/teams/{}", delete),
        ],
    },
    Location {
        id: "07ced576-58ed-49e6-9c1e-5cb53ab8bf2a",
        area: "work",
        resource: "teamfieldvalues",
        template: "{project}/{team}/_apis/{area}/teamsettings/{resource}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET work/teamsettings/teamfieldvalues", read_areas),
            Route::Project("PATCH work/teamsettings/teamfieldvalues", write_areas),
        ],
    },
];

fn of_project(store: &Store, project: &Value) -> impl Iterator<Item = Value> {
    subjects::all(store).into_iter().filter(|it| it.flag("isTeam") && it.is("projectId", project.text("id")))
}

/// The team of `project` that has this name or ID.
pub(in crate::devops) fn find(store: &Store, project: &Value, name: &str) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "TeamNotFoundException", format!("The team '{name}' does not exist."));
    of_project(store, project)
        .find(|it| it.is("id", name) || same_name(it.text("displayName"), name))
        .ok_or_else(missing)
}

fn project(context: &Context) -> Result<Value, Refusal> {
    projects::scope(&context.state.store, context.argument(0))
}

fn named(context: &Context) -> Result<Value, Refusal> {
    find(&context.state.store, &project(context)?, context.argument(1))
}

fn shown(context: &Context, team: &Value) -> Result<Value, Refusal> {
    let (id, project) = (team.text("id"), project(context)?);
    Ok(json!({
        "id": id,
        "name": team.text("displayName"),
        "description": team.text("description"),
        "url": context.url(&format!("_apis/projects/{}/teams/{id}", project.text("id"))),
        "projectId": project.text("id"),
        "projectName": project.text("name"),
    }))
}

/// Paged by `$top` and `$skip` alone: nothing in the reply says that there are more.
fn list(context: &mut Context) -> Answer {
    let project = project(context)?;
    let (skip, top) = (context.number("$skip")?.unwrap_or(0), context.number("$top")?.unwrap_or(100));
    let page = of_project(&context.state.store, &project).skip(skip).take(top);
    Ok(listing(page.map(|team| shown(context, &team)).collect::<Result<Vec<_>, _>>()?))
}

fn read(context: &mut Context) -> Answer {
    shown(context, &named(context)?).map(Reply::ok)
}

fn create(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let team = subjects::team(&generate::guid(), required(&body, "name")?, project(context)?.text("id"));
    write(context, team, 201)
}

fn update(context: &mut Context) -> Answer {
    write(context, named(context)?, 200)
}

fn write(context: &mut Context, mut team: Value, status: u16) -> Answer {
    let body = context.call.json_object()?;
    for (given, own) in [("name", "displayName"), ("description", "description")] {
        team.set(own, body.at(given).or(team.at(own)).cloned().unwrap_or("".into()));
    }
    check_folder_name(team.text("displayName"), "InvalidTeamNameException")?;
    let is_taken = subjects::is_name_taken(&context.state.store, &team);
    ensure(!is_taken, 400, "TeamAlreadyExistsException", "The project has a team or group of that name.")?;
    subjects::save(&mut context.state.store, &team);
    Ok(Reply::json(status, shown(context, &team)?))
}

fn delete(context: &mut Context) -> Answer {
    let team = named(context)?;
    let is_default = project(context)?.is("defaultTeam.id", team.text("id"));
    ensure(!is_default, 400, "CannotDeleteDefaultTeamException", "The default team cannot be deleted.")?;
    subjects::remove(&mut context.state.store, &team);
    Ok(Reply::empty(204))
}

/// The team between the project and `_apis`, or else the project's default one.
fn in_path(context: &Context) -> Result<Value, Refusal> {
    let given = Some(context.call.segment(2)).filter(|segment| *segment != "_apis");
    find(&context.state.store, &context.project, given.unwrap_or(context.project.text("defaultTeam.id")))
}

fn read_areas(context: &mut Context) -> Answer {
    let mut reply = json!({"field": {"referenceName": "System.AreaPath"}, "defaultValue": null, "values": []});
    reply.merge(in_path(context)?.at("areas").cloned().unwrap_or(json!({})));
    Ok(Reply::ok(reply))
}

fn write_areas(context: &mut Context) -> Answer {
    let (mut team, body) = (in_path(context)?, context.call.json_object()?);
    let paths = || body.items("values").iter().map(|area| area.text("value"));
    let is_in_project =
        |path: &str| same_name(path.split('\\').next().unwrap_or_default(), context.project.text("name"));
    if !paths().all(is_in_project) || !paths().any(|path| body.is("defaultValue", path)) {
        return Err(invalid("Each value must be an area of the project, and defaultValue one of them."));
    }
    team.set("areas", json!({"defaultValue": body.copy("defaultValue"), "values": body.copy("values")}));
    subjects::save(&mut context.state.store, &team);
    read_areas(context)
}
