//! `azuredevops_workitemquery` and `azuredevops_workitemquery_folder`, which share one tree.

use tfkeel_sdk::prelude::*;

use super::tracked::{self, IN_PROJECT, Tracked, id_at};
use crate::{
    client::{Address, Client, Method, Refusal, Route},
    fields::project_id,
    graph::subject::needed,
    rest::{create_unique, is_named},
};

const QUERIES: Route = Route::new("{project_id}/_apis/wit/queries", 2);
const ITEM: Route = Route::new("{project_id}/_apis/wit/queries/{id}", 2);

pub(super) fn query() -> Resource<Client> {
    let wiql = string("wiql")
        .required()
        .length(1, 32_000)
        .read_by(read_wiql)
        .example("select [System.Id] from WorkItems where [System.State] = 'Active'")
        .example("select [System.Id], [System.Title] from WorkItems")
        .doc("The query.");
    let stored = string("stored_wiql")
        .computed()
        .follows(&["wiql"])
        .at("wiql")
        .doc("The query as the service has rewritten it. A change of this shows that it was edited by hand.");
    resource("A saved query for work items.", fields().and([wiql, stored]), false)
}

/// The service rewrites a query, so its text can be compared only with what the service showed before.
fn read_wiql(query: &Json, held: &Value) -> Option<Json> {
    let is_edited = held.text("stored_wiql").zip(query.text("wiql")).is_some_and(|(before, now)| before != now);
    held.text("wiql").filter(|_| !is_edited).or(query.text("wiql")).map(Json::from)
}

pub(super) fn folder() -> Resource<Client> {
    resource("A folder of queries. Deleting it deletes what it holds.", fields().adjust("name", Field::replaces), true)
        .replacing_loses("the queries in it")
}

fn fields() -> Block {
    Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The name."),
        string("area")
            .replaces()
            .unmapped()
            .one_of(&["Shared Queries", "My Queries"])
            .doc("The root folder, if it is directly in one."),
        string("parent_id")
            .replaces()
            .unmapped()
            .format(&format::UUID)
            .refers_to("azuredevops_workitemquery_folder", "id")
            .doc("The ID of the folder that holds it."),
    ])
    .exactly_one_of(&["area", "parent_id"])
}

fn resource(doc: &'static str, fields: Block, is_folder: bool) -> Resource<Client> {
    tracked::resource(doc, fields.constant("isFolder", is_folder), Item { is_folder })
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
}

struct Item {
    is_folder: bool,
}

#[async_trait]
impl Tracked for Item {
    const IMPORT: &'static str = IN_PROJECT;

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&ITEM.of(values)?.query("$expand", if self.is_folder { "none" } else { "wiql" })).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let name = call.required("name")?;
        let parent =
            QUERIES.of(call.values())?.join(call.text("area").map_or_else(|| call.required("parent_id"), Ok)?)?;
        let find = || async {
            let folder = client.find(&parent.clone().query("$depth", "1")).await?.unwrap_or_default();
            let namesake = folder.items("children").iter().find(|child| is_named(child, name));
            Ok(namesake.and_then(|child| child.text("id")).map(str::to_owned))
        };
        let what = format!("a query or folder {name:?} there");
        let id = create_unique(client, &what, (&parent, &call.body()?), find, id_at("id")).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        client.send(Method::PATCH, &ITEM.of(call.values())?, &call.updated(&json!({}))?).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&ITEM.of(values)?).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let Some(item) = self.find(client, call.values()).await? else { return Ok(()) };
        let parent = needed(&item, "path")?.rsplit_once('/').filter(|_| item.flag("isFolder") == self.is_folder);
        let Some((parent, _)) = parent else {
            let kind = if self.is_folder { "folder below a root" } else { "query" };
            return Err(Error::new("Wrong type of resource", format!("{} is no {kind}. Check the ID.", call.id()?)));
        };
        if parent.contains('/') {
            let folder = client.expect(&parent.split('/').try_fold(QUERIES.of(call.values())?, Address::join)?).await?;
            call.set("parent_id", needed(&folder, "id")?);
        } else {
            call.set("area", parent);
        }
        Ok(())
    }
}
