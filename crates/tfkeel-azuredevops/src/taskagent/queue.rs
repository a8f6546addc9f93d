//! `azuredevops_agent_queue`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Steps, Stock, found, id_in_project},
};

const POOL: Route = Route::new("_apis/distributedtask/pools/{agent_pool_id}", 1);
const QUEUES: Collection = Collection::at(Route::new("{project_id}/_apis/distributedtask/queues", 1))
    .filtered_by("queueName")
    .created_with("authorizePipelines", "false");

fn pool_id() -> Field {
    integer("agent_pool_id").at("pool.id").doc("The organization's pool, whose name the queue takes.")
}

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("name").optional_computed().replaces().format(&format::NOT_BLANK).doc("The name of a queue of its own."),
        pool_id().optional_computed().replaces().between(1, i64::MAX).refers_to("azuredevops_agent_pool", "id"),
    ]);
    Resource::new(
        "A project's access to an agent pool.",
        fields.exactly_one_of(&["agent_pool_id", "name"]),
        Stock(Queue),
    )
    .timeouts(Timeouts::minutes(10, 5, 10, 10))
    .import_id(id_in_project)
    .import_form("PROJECT/ID")
}

pub(super) fn data_source() -> DataSource<Client> {
    let name = string("name").required().format(&format::NOT_BLANK).doc("The queue's name.");
    DataSource::new("Finds an agent queue.", Block::new([project_id(), name, pool_id().computed()]), Queue)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_agent_queue.name}")
}

/// Gives the project that `values` name a queue for `pool`, unless it has one.
pub(super) async fn provide(client: &Client, values: &Value, pool: &Json) -> Result<()> {
    if QUEUES.list(client, values, None).await?.iter().all(|queue| queue.at("pool.id") != pool.at("id")) {
        QUEUES.create(client, values, json!({"name": pool.at("name"), "pool": {"id": pool.at("id")}})).await?;
    }
    Ok(())
}

struct Queue;

#[async_trait]
impl Steps for Queue {
    fn collection(&self) -> &Collection {
        &QUEUES
    }

    async fn amend(&self, client: &Client, call: &mut Call, body: &mut Json) -> Result<()> {
        if body.text("name").is_none() {
            let pool = client.find(&POOL.of(call.values())?).await?.ok_or_else(|| {
                Error::new("No such agent pool", "agent_pool_id names no pool that you may see. Check the ID.")
                    .at("agent_pool_id")
            })?;
            body.put("name", pool.text("name"));
        }
        Ok(())
    }
}

#[async_trait]
impl Lookup<Client> for Queue {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let queue = QUEUES.named(client, call, "agent queue").await?;
        found(call, queue)
    }
}
