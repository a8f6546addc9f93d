//! `azuredevops_dashboard`.

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Steps, Stock, import_parts, path_of},
};

const DASHBOARDS: Collection = Collection::at(Route::new("{project_id}/{team_id?}/_apis/dashboard/dashboards", 3));
const OF_TEAM: &[&str] = &["project_id", "team_id", "id"];
const IMPORT_FORM: &str = "PROJECT[/TEAM-ID]/ID";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_dashboard", resource)
}

fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("team_id")
            .replaces()
            .format(&format::UUID)
            .not_sent()
            .read_by(|board, _| board.text("groupId").filter(|_| is_of_team(board)).map(Json::from))
            .refers_to("azuredevops_team", "id")
            .doc("The ID of the team that owns it; unset for a dashboard of the project."),
        string("name").required().format(&format::NOT_BLANK).doc("The dashboard's name."),
        string("description").length(0, 128).always_sent().doc("What it shows."),
        integer("refresh_interval")
            .default(0)
            .check(|minutes| if matches!(minutes.as_i64(), Some(0 | 5)) { Ok(()) } else { Err("0 or 5".to_owned()) })
            .example(5)
            .example(0)
            .doc("The minutes between refreshes: 5, or 0 for none."),
        string("owner_id").computed().doc("The ID of the team or user that owns it."),
    ]);
    Resource::new("A dashboard. Its widgets are left alone.", fields, Stock(Dashboard))
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
        .import_id(|state| path_of(state, OF_TEAM))
        .import_form(IMPORT_FORM)
}

fn is_of_team(dashboard: &Json) -> bool {
    dashboard.text("dashboardScope").is_some_and(|scope| scope.eq_ignore_ascii_case("project_Team"))
}

struct Dashboard;

#[async_trait]
impl Steps for Dashboard {
    fn collection(&self) -> &Collection {
        &DASHBOARDS
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[&["project_id", "id"], OF_TEAM], IMPORT_FORM).await
    }
}
