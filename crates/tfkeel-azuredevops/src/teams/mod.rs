//! Teams, with their members and administrators.

mod listings;
mod lookups;
mod team;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    client::{Address, Client, Route},
    graph::roster::Roster,
};

const TEAMS: Route = Route::new("_apis/projects/{project_id}/teams", 3);

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_team", team::resource)
        .resource("azuredevops_team_administrators", listings::administrators)
        .resource("azuredevops_team_members", listings::members)
        .data_source("azuredevops_team", lookups::team)
        .data_source("azuredevops_teams", lookups::teams)
}

/// Where the team with this name or ID is, in the project of `values`.
pub(crate) fn address(values: &Value, team: &str) -> Result<Address> {
    TEAMS.of(values)?.join(team)
}

/// Adds its `members` and `administrators` to the team with this ID.
async fn add_rosters(client: &Client, project_id: &str, id: &str, team: &mut Json) -> Result<()> {
    let (members, administrators) = (Roster::Team { id }, Roster::Administrators { project_id, team_id: id });
    let (members, administrators) = tokio::try_join!(members.expect(client), administrators.expect(client))?;
    team.put("members", json!(members));
    team.put("administrators", json!(administrators));
    Ok(())
}
