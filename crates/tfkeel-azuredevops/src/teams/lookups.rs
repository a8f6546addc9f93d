//! The data sources `azuredevops_team` and `azuredevops_teams`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::{TEAMS, add_rosters, address};
use crate::{
    client::{Client, Route},
    fields::NAME,
    graph::subject::{self, needed, not_found, project_filter},
};

const PROJECTS: Route = Route::new("_apis/projects", 4);

fn details(fields: impl IntoIterator<Item = Field>) -> Block {
    Block::new(fields).and([
        string("description").computed().doc("What the team is for."),
        string_set("administrators").computed().doc("The descriptors of its administrators."),
        string_set("members").computed().doc("The descriptors of its members."),
    ])
}

fn top() -> Field {
    integer("top").default(100).between(1, i64::MAX).unmapped()
}

pub(super) fn team() -> DataSource<Client> {
    let fields = details([
        project_filter("The project's ID.").required(),
        string("name")
            .required()
            .format(&NAME)
            .unmapped()
            .refers_to("azuredevops_team", "name")
            .doc("The team's name."),
        string("descriptor").computed().doc("The name by which memberships and permissions refer to the team."),
        top().deprecated("Remove it: the team is fetched by its name.").doc("Has no effect."),
    ]);
    DataSource::new("A team, by its name.", fields, Team).timeout(Duration::from_mins(5))
}

pub(super) fn teams() -> DataSource<Client> {
    let team = details([
        string("id").computed().doc("The team's ID."),
        string("name").computed().doc("Its name."),
        string("project_id").computed().doc("The ID of its project."),
    ]);
    let fields = Block::new([
        project_filter("The project's ID; unset for all projects."),
        top().doc("The most teams to return of each project."),
        blocks("teams", team).computed().as_attribute().doc("The teams."),
    ]);
    DataSource::new("The teams of one project, or of all.", fields, Teams).timeout(Duration::from_mins(30))
}

struct Team;

#[async_trait]
impl Lookup<Client> for Team {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?;
        let team = client.find(&address(call.values(), name)?).await?;
        let mut team = team.ok_or_else(|| not_found("team in the project called", name).at("name"))?;
        call.set("id", needed(&team, "id")?);
        add_rosters(client, call.required("project_id")?, call.id()?, &mut team).await?;
        team.put("descriptor", subject::descriptor_of(client, call.id()?).await?);
        Ok(team)
    }
}

struct Teams;

#[async_trait]
impl Lookup<Client> for Teams {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let projects = match call.text("project_id") {
            Some(id) => vec![json!({"id": id})],
            None => client.list(&PROJECTS.fixed()?).await?,
        };
        // The service takes a 32-bit number.
        let top = call.values().at("top").as_i64().unwrap_or(100).min(i32::MAX.into());
        let mut teams = Vec::new();
        for project in &projects {
            let project_id = needed(project, "id")?;
            let address =
                TEAMS.of(&Value::object([("project_id", project_id.into())]))?.query("$top", &top.to_string());
            for mut team in client.list(&address).await?.into_iter().take(usize::try_from(top).unwrap_or(usize::MAX)) {
                let id = needed(&team, "id")?.to_owned();
                add_rosters(client, project_id, &id, &mut team).await?;
                teams.push(team);
            }
        }
        call.set("id", format!("teams-{}", call.text("project_id").unwrap_or("organization")));
        Ok(json!({"teams": teams}))
    }
}
