//! `azuredevops_environment`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Stock, found, id_in_project, not_found},
};

const ROUTE: Route = Route::new("{project_id}/_apis/distributedtask/environments", 1);
const ENVIRONMENTS: Collection = Collection::at(ROUTE).patching(&["name", "description"]).filtered_by("name");

static NAME: Format = Format::new(
    r#"from 1 to 127 characters, and none of ,"/\[]:|<>+=;?*"#,
    |name| (1..=127).contains(&name.chars().count()) && !name.contains(|letter| r#","/\[]:|<>+=;?*"#.contains(letter)),
    &["staging-${n}", "production-${n}"],
);

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("name").required().format(&NAME).doc("The environment's name."),
        string("description").default("").always_sent().doc("What the environment is for."),
    ]);
    Resource::new("An environment, to which pipelines deploy.", fields, Stock(ENVIRONMENTS))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        project_id(),
        integer("environment_id").between(0, i64::MAX).unmapped().doc("The environment's ID."),
        string("name").optional_computed().format(&format::NOT_BLANK).doc("The environment's name."),
        string("description").computed().doc("What the environment is for."),
    ]);
    DataSource::new("Finds an environment.", fields.exactly_one_of(&["name", "environment_id"]), Environment)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_environment.name}")
}

/// The environment with this ID, in the project that `values` name.
pub(crate) async fn find(client: &Client, values: &Value, id: &str) -> Result<Option<Json>> {
    client.find(&ROUTE.of(values)?.join(id)?).await
}

struct Environment;

#[async_trait]
impl Lookup<Client> for Environment {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let environment = match call.values().at("environment_id").as_i64().map(|id| id.to_string()) {
            Some(id) => find(client, call.values(), &id).await?.ok_or_else(|| not_found("environment", &id))?,
            None => ENVIRONMENTS.named(client, call, "environment").await?,
        };
        found(call, environment)
    }
}
