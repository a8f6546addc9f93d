//! Dashboards of projects and of teams.

use serde_json::{Value, json};

use super::context::{Context, caller, listing};
use super::owned::{OwnedFamily, refuse_duplicate};
use super::people::subjects;
use super::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "454b3e51-2e6e-48d4-ad81-978154089351",
    area: "Dashboard",
    resource: "Dashboards",
    template: "{project}/{team}/_apis/{area}/{resource}/{dashboardId}",
    release: Release::Preview(3),
    routes: &[
        Route::Project("GET dashboard/dashboards", list),
        Route::Project("POST dashboard/dashboards", create),
        Route::Project("GET dashboard/dashboards/{}", read),
        Route::Project("PUT dashboard/dashboards/{}", replace),
        Route::Project("DELETE dashboard/dashboards/{}", delete),
    ],
}];

const DASHBOARDS: OwnedFamily = OwnedFamily { collection: "dashboards", kind: "dashboard", error: "Dashboard" };

/// The ID of the team that the path names after the project.
fn team(context: &Context) -> Result<Option<String>, Refusal> {
    let Some(id) = Some(context.call.segment(2)).filter(|segment| *segment != "_apis") else { return Ok(None) };
    let team = subjects::find(&context.state.store, "id", id).unwrap_or_default();
    let is_there = team.flag("isTeam") && team.is("projectId", context.project_id());
    ensure(is_there, 404, "TeamNotFoundException", format!("The project has no team {id}."))?;
    Ok(Some(team.text("id").to_owned()))
}

fn existing(context: &Context) -> Result<Value, Refusal> {
    team(context).and(DASHBOARDS.existing(context))
}

fn list(context: &mut Context) -> Answer {
    let (team, mut all) = (team(context)?, DASHBOARDS.all(context));
    all.retain(|dashboard| team.as_ref().is_none_or(|team| dashboard.is("groupId", team)));
    all.iter_mut().for_each(|dashboard| drop(dashboard.unset("widgets")));
    Ok(listing(all))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(existing(context)?))
}

fn create(context: &mut Context) -> Answer {
    let mut dashboard = match team(context)? {
        Some(team) => json!({"dashboardScope": "project_Team", "groupId": team, "ownerId": team}),
        None => json!({"dashboardScope": "project", "ownerId": caller().text("id")}),
    };
    dashboard.set("id", generate::guid());
    save(context, dashboard, 1)
}

fn replace(context: &mut Context) -> Answer {
    let (earlier, mut dashboard) = (existing(context)?, json!({}));
    let is_current = context.call.json_object()?.is("eTag", earlier.text("eTag"));
    ensure(is_current, 409, "DashboardETagConflictException", "The dashboard has changed since it was read.")?;
    dashboard.inherit(&earlier, &["id", "dashboardScope", "groupId", "ownerId"]);
    save(context, dashboard, earlier.text("eTag").parse().unwrap_or(0_u32).saturating_add(1))
}

/// Completes `dashboard` from the request. Widgets that it leaves out are gone.
fn save(context: &mut Context, mut dashboard: Value, version: u32) -> Answer {
    dashboard.inherit(&context.call.json_object()?, &["name", "description", "refreshInterval", "position", "widgets"]);
    dashboard.fill(json!({"eTag": version.to_string(), "refreshInterval": 0, "position": 0, "widgets": []}));
    let mut siblings = DASHBOARDS.all(context);
    siblings.retain(|other| other.is("groupId", dashboard.text("groupId")));
    refuse_duplicate(&siblings, &dashboard, "DashboardName")?;
    DASHBOARDS.save(context, dashboard)
}

fn delete(context: &mut Context) -> Answer {
    existing(context)?;
    DASHBOARDS.delete(context)
}
