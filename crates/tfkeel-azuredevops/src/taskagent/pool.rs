//! `azuredevops_agent_pool`, and the data sources for pools.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    client::{Client, Route},
    rest::{Collection, Steps, Stock, found},
};

const SETTINGS: &[&str] = &["name", "autoProvision", "autoUpdate"];

pub(super) const POOLS: Collection = Collection::at(Route::new("_apis/distributedtask/pools", 1))
    .patching(SETTINGS)
    .filtered_by("poolName")
    .narrowed_by(&[("poolType", "pool_type")]);

/// What an elastic pool has too.
pub(super) fn settings() -> [Field; 3] {
    [
        string("name").required().format(&format::NOT_BLANK).doc("The pool's name."),
        boolean("auto_provision").default(false).doc("Whether each new project gets a queue for it."),
        boolean("auto_update").default(true).always_returned().doc("Whether its agents update themselves."),
    ]
}

fn fields() -> Block {
    let kind = string("pool_type").default("automation").one_of(&["automation", "deployment"]).replaces();
    Block::new(settings()).and([kind.doc("Whether it runs jobs or holds deployment targets.")])
}

pub(super) fn resource() -> Resource<Client> {
    Resource::new("A pool of agents.", fields(), Stock(Pool)).timeouts(Timeouts::minutes(10, 5, 10, 10))
}

pub(super) fn one() -> DataSource<Client> {
    let fields = fields().map_fields(|field| if field.name == "name" { field } else { field.computed() });
    DataSource::new("Finds an agent pool.", fields, Pool)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_agent_pool.name}")
}

pub(super) fn many() -> DataSource<Client> {
    let pool = fields().and([integer("id").doc("The pool's ID.")]).map_fields(Field::computed);
    let fields = Block::new([blocks("agent_pools", pool).computed().doc("The pools.")]);
    DataSource::new("Lists agent pools.", fields, Pools).timeout(Timeouts::minutes(5, 5, 5, 5).read)
}

/// Gives the `live` pool the planned [`settings`], which a create does not all take, and returns it once they show.
pub(super) async fn configure(client: &Client, call: &Call, live: Json) -> Result<Json> {
    let wanted = json!({
        "name": call.required("name")?,
        "autoProvision": call.flag("auto_provision"),
        "autoUpdate": call.flag("auto_update"),
    });
    let shows = |pool: &Json| SETTINGS.iter().all(|path| pool.at(path) == wanted.at(path));
    if !shows(&live) {
        POOLS.update(client, call.values(), &live, wanted.clone()).await?;
    }
    client.catch_up(&POOLS.item(call.values())?, shows).await
}

/// Deletes the pool, and waits until its name is free.
pub(super) async fn delete(client: &Client, call: &Call) -> Result<()> {
    POOLS.delete(client, call.values()).await?;
    let mut backoff = Backoff::default();
    while client.find(&POOLS.item(call.values())?).await?.is_some() {
        backoff.pause("the pool to be gone").await?;
    }
    Ok(())
}

struct Pool;

#[async_trait]
impl Steps for Pool {
    fn collection(&self) -> &Collection {
        &POOLS
    }

    async fn finish(&self, client: &Client, call: &mut Call, written: Json) -> Result<Json> {
        configure(client, call, written).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        delete(client, call).await
    }
}

#[async_trait]
impl Lookup<Client> for Pool {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let pool = POOLS.named(client, call, "agent pool").await?;
        found(call, pool)
    }
}

struct Pools;

#[async_trait]
impl Lookup<Client> for Pools {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", "agent_pools");
        Ok(json!({"agentPools": POOLS.list(client, call.values(), None).await?}))
    }
}
