//! Azure DevOps. Each family is one file with a table of [`Location`]s, listed in [`FAMILIES`].

mod agent_writes;
mod agents;
mod boards;
mod builds;
mod checks;
mod context;
mod dashboards;
mod definitions;
mod discovery;
mod endpoint_proxy;
mod endpoint_types;
mod endpoints;
mod environments;
mod extensions;
mod features;
mod feeds;
mod folders;
mod git_files;
mod git_history;
mod hooks;
mod operations;
mod owned;
mod people;
mod permissions;
mod policies;
mod processes;
mod project_settings;
mod projects;
mod repositories;
mod route;
mod secure_files;
mod shared;
mod variable_groups;
mod variables;
mod wiki_pages;
mod wikis;

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::Method;
use serde_json::json;

use self::context::Context;
use self::route::Location;
use crate::account::{ORGANIZATION, PERSONAL_ACCESS_TOKEN};
use crate::call::Call;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;
use crate::world::{Countdown, World};

const FAMILIES: &[&[Location]] = &[
    agent_writes::LOCATIONS,
    agents::LOCATIONS,
    boards::fields::LOCATIONS,
    boards::nodes::LOCATIONS,
    boards::queries::LOCATIONS,
    boards::wiql::LOCATIONS,
    boards::work_items::LOCATIONS,
    builds::LOCATIONS,
    checks::LOCATIONS,
    dashboards::LOCATIONS,
    definitions::LOCATIONS,
    discovery::LOCATIONS,
    endpoint_proxy::LOCATIONS,
    endpoint_types::LOCATIONS,
    endpoints::LOCATIONS,
    environments::LOCATIONS,
    extensions::LOCATIONS,
    features::LOCATIONS,
    feeds::LOCATIONS,
    folders::LOCATIONS,
    git_files::LOCATIONS,
    git_history::LOCATIONS,
    hooks::LOCATIONS,
    operations::LOCATIONS,
    people::entitlements::LOCATIONS,
    people::graph::LOCATIONS,
    people::identities::LOCATIONS,
    people::roles::LOCATIONS,
    people::security::LOCATIONS,
    people::teams::LOCATIONS,
    permissions::LOCATIONS,
    policies::LOCATIONS,
    // Before the processes, whose ID would match `lists`.
    processes::lists::LOCATIONS,
    processes::controls::LOCATIONS,
    processes::fields::LOCATIONS,
    processes::layout::LOCATIONS,
    processes::process::LOCATIONS,
    processes::rules::LOCATIONS,
    processes::states::LOCATIONS,
    processes::types::LOCATIONS,
    project_settings::LOCATIONS,
    projects::LOCATIONS,
    repositories::LOCATIONS,
    secure_files::LOCATIONS,
    variable_groups::LOCATIONS,
    wiki_pages::LOCATIONS,
    wikis::LOCATIONS,
];

/// The audience of an Entra token for Azure DevOps.
const APPLICATION_ID: &str = "499b84ac-1321-427f-aa17-267ca6975798";

#[derive(Default)]
pub(crate) struct State {
    pub store: Store,
    operations: Vec<operations::Operation>,
    /// The set-ups that are running, by endpoint ID.
    setups: HashMap<String, Countdown>,
    /// The last number that each family gave out. Numbers are never used again.
    numbers: HashMap<&'static str, i64>,
}

impl State {
    pub fn finish_operations(&mut self) {
        operations::finish_all(self);
        endpoints::finish_setups(self);
    }

    pub fn add_key_vault_secret(&mut self, vault: &str, name: &str) {
        endpoint_proxy::add_secret(&mut self.store, vault, name);
    }

    fn next_number(&mut self, family: &'static str) -> i64 {
        *self.numbers.entry(family).and_modify(|last| *last += 1).or_insert(1)
    }
}

pub(crate) fn handle(world: &mut World, call: &Call) -> Answer {
    let known = call.segment(0).eq_ignore_ascii_case(ORGANIZATION);
    ensure(known, 404, "AccountNotFoundException", format!("There is no organization '{}'.", call.segment(0)))?;
    if !has_personal_access_token(call) && world.tokens.audience(call) != Some(APPLICATION_ID) {
        return ask_to_sign_in(call);
    }

    let (project, path) = match call.segments.as_slice() {
        [_, apis, path @ ..] if apis == "_apis" => (None, path),
        [_, project, apis, path @ ..] if apis == "_apis" => (Some(project), path),
        [_, project, _team, apis, path @ ..] if apis == "_apis" => (Some(project), path),
        _ => return Err(route::no_such_route(call)),
    };
    if call.method == Method::OPTIONS {
        return Ok(discovery::options(path.first()));
    }

    let (handler, arguments) = route::find(call, project.is_some(), path)?;
    let project = project.map(|project| projects::scope(&world.devops.store, project)).transpose()?;
    let World { devops: state, faults, settings, .. } = world;
    handler(&mut Context { call, state, faults, settings, project: project.unwrap_or_default(), arguments })
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    Reply::json(
        refusal.status,
        json!({
            "$id": "1",
            "innerException": null,
            "message": refusal.message,
            "typeName": format!("Microsoft.VisualStudio.Services.WebApi.{}", refusal.code),
            "typeKey": refusal.code,
            "errorCode": 0,
            "eventId": 3000,
        }),
    )
}

fn locations() -> impl Iterator<Item = &'static Location> {
    FAMILIES.iter().copied().flatten()
}

fn has_personal_access_token(call: &Call) -> bool {
    let pair = call.credential("Basic").and_then(|encoded| STANDARD.decode(encoded).ok()).unwrap_or_default();
    String::from_utf8_lossy(&pair).split_once(':').is_some_and(|(_, token)| token == PERSONAL_ACCESS_TOKEN)
}

/// The service takes an unknown caller for a browser, unless it is told not to.
fn ask_to_sign_in(call: &Call) -> Answer {
    let is_program = call.header("x-tfs-fedauthredirect").is_some_and(|value| value.eq_ignore_ascii_case("Suppress"));
    ensure(!is_program, 401, "UnauthorizedRequestException", "TF400813: The caller is not signed in.")?;
    Ok(Reply::text(203, "text/html; charset=utf-8", "<!DOCTYPE html><html><title>Sign in</title></html>"))
}
