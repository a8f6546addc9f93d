//! The data sources `azuredevops_team` and `azuredevops_teams`.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, transport::MAX_PAGES};

use super::{TEAMS, add_rosters, address};
use crate::{
    client::{Client, Route, malformed},
    fields::NAME,
    graph::subject::{self, needed, not_found, project_filter},
};

const PROJECTS: Route = Route::new("_apis/projects", 4);
const PAGE_SIZE: usize = 100;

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
        top().doc(
            "The most teams to return of each project. If it is not set, all are returned, though it reads as 100.",
        ),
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

/// Up to `most` teams of a project. This listing has no continuation token: a full page is the only sign of another.
async fn first_teams(client: &Client, project_id: &str, most: usize) -> Result<Vec<Json>> {
    let address = TEAMS.of(&Value::object([("project_id", project_id.into())]))?;
    let mut teams = Vec::new();
    for _ in 0..MAX_PAGES {
        let size = PAGE_SIZE.min(most - teams.len());
        let page = address.clone().query("$top", &size.to_string()).query("$skip", &teams.len().to_string());
        let page = client.list(&page).await?;
        let is_last = page.len() < size;
        teams.extend(page);
        if is_last || teams.len() >= most {
            teams.truncate(most);
            return Ok(teams);
        }
    }
    Err(malformed(address.path(), "a last page"))
}

struct Teams;

#[async_trait]
impl Lookup<Client> for Teams {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let projects = match call.text("project_id") {
            Some(id) => vec![json!({"id": id})],
            None => client.list(&PROJECTS.fixed()?).await?,
        };
        // The default is for the state alone: only a limit that was asked for leaves teams out.
        let top = call.config().at("top").as_i64().and_then(|top| usize::try_from(top).ok()).unwrap_or(usize::MAX);
        let mut teams = Vec::new();
        for project in &projects {
            let project_id = needed(project, "id")?;
            for mut team in first_teams(client, project_id, top).await? {
                let id = needed(&team, "id")?.to_owned();
                add_rosters(client, project_id, &id, &mut team).await?;
                teams.push(team);
            }
        }
        call.set("id", format!("teams-{}", call.text("project_id").unwrap_or("organization")));
        Ok(json!({"teams": teams}))
    }
}
