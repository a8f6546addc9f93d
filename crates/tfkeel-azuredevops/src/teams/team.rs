//! `azuredevops_team`.

use tfkeel_sdk::prelude::*;

use super::{TEAMS, add_rosters, address};
use crate::{
    client::{Client, Method, Route, unless_missing},
    fields::project_id,
    graph::{
        roster::{self, Roster},
        subject::{self, needed, says},
    },
    rest::{create_unique, id_in_project, import_in_project},
};

const AREAS: Route = Route::new("{project_id}/{id}/_apis/work/teamsettings/teamfieldvalues", 1);

pub(super) fn resource() -> Resource<Client> {
    let area = Block::new([
        string("path")
            .required()
            .format(&format::NOT_BLANK)
            .at("value")
            .example("${azuredevops_project.name}")
            .doc("The area's path, which starts with the project's name."),
        boolean("include_children").default(false).doc("Whether the areas below it are the team's too."),
        boolean("is_default").default(false).needed().doc("Whether new work items go here. True of exactly one area."),
    ]);
    let fields = Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The team's name."),
        string("description").default("").length(0, 256).always_sent().doc("What the team is for."),
        roster::field("administrators")
            .optional_computed()
            .zero_differs()
            .doc("The descriptors of all its administrators."),
        roster::field("members").optional_computed().zero_differs().doc("The descriptors of all its members."),
        block_set("area", area)
            .optional_computed()
            .key(&["path"])
            .not_sent()
            .doc("An area whose work items are the team's."),
        string("descriptor").computed().doc("The name by which memberships and permissions refer to the team."),
    ]);
    Resource::new("A team.", fields.rule(check_default_area), Team)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

fn check_default_area(team: &Value, report: &mut Report<'_>) {
    let areas = team.at("area");
    let defaults = areas.items().iter().filter(|area| area.flag("is_default")).count();
    if !areas.has_unknown() && !areas.items().is_empty() && defaults != 1 {
        report.error("area", format!("has {defaults} blocks with `is_default`. Set it in exactly one."));
    }
}

struct Team;

#[async_trait]
impl Lifecycle<Client> for Team {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (values, name) = (call.values(), call.required("name")?);
        let find = || async {
            let found = client.find(&address(values, name)?).await?;
            found.map(|team| needed(&team, "id").map(str::to_owned)).transpose()
        };
        let id_in = |team: &Json| Ok(team.text("id").map(str::to_owned));
        let (teams, body) = (TEAMS.of(values)?, call.body()?);
        let id = create_unique(client, &format!("the team {name:?}"), (&teams, &body), find, id_in).await?;
        call.created(id);
        let team = client.expect(&address(call.values(), call.id()?)?).await?;
        finish(client, call, team).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(team) = client.find(&address(call.values(), call.id()?)?).await? else { return Ok(None) };
        // An import may have named the team.
        if let Some(id) = team.text("id") {
            call.set("id", id);
        }
        complete(client, call, team).await.map(Some)
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let address = address(call.values(), call.id()?)?;
        let patch = call.updated(&json!({}))?;
        if call.changed("name") || call.changed("description") {
            client.send(Method::PATCH, &address, &patch).await?;
        }
        let shows = |team: &Json, key| patch.at(key).is_null() || team.text(key) == patch.text(key);
        let team = client.catch_up(&address, |team| shows(team, "name") && shows(team, "description")).await?;
        finish(client, call, team).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&address(call.values(), call.id()?)?).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_in_project(client, call).await
    }
}

/// Writes what other routes hold of the team.
async fn finish(client: &Client, call: &Call, team: Json) -> Result<Json> {
    let (project_id, id) = (call.required("project_id")?, call.id()?);
    Roster::Administrators { project_id, team_id: id }.follow(client, call, "administrators").await?;
    Roster::Team { id }.follow(client, call, "members").await?;
    let areas = call.values().at("area").items();
    if !areas.is_empty() && (call.prior().is_null() || call.changed("area")) {
        let value =
            |area: &Value| json!({"value": area.text("path"), "includeChildren": area.flag("include_children")});
        let default = areas.iter().find(|area| area.flag("is_default")).and_then(|area| area.text("path"));
        let body = json!({"defaultValue": default, "values": areas.iter().map(value).collect::<Json>()});
        let address = AREAS.of(call.values())?;
        // The settings of a new team take a moment to appear.
        client.expect(&address).await?;
        client.send(Method::PATCH, &address, &body).await?;
        client.catch_up(&address, |live| live.items("values").len() == areas.len()).await?;
    }
    complete(client, call, team).await
}

async fn complete(client: &Client, call: &Call, mut team: Json) -> Result<Json> {
    let (project_id, id, areas) = (call.required("project_id")?, call.id()?, AREAS.of(call.values())?);
    let ((), descriptor, settings) = tokio::try_join!(
        add_rosters(client, project_id, id, &mut team),
        subject::awaited_descriptor(client, id),
        client.expect(&areas)
    )?;
    team.put("descriptor", descriptor);
    let area = |area: &Json| {
        let is_default = area.text("value").is_some_and(|path| says(&settings, "defaultValue", path));
        json!({"value": area.at("value"), "includeChildren": area.flag("includeChildren"), "isDefault": is_default})
    };
    team.put("area", settings.items("values").iter().map(area).collect::<Json>());
    Ok(team)
}
