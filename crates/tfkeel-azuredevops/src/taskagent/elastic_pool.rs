//! `azuredevops_elastic_pool`: an agent pool, and under the same ID the settings by which it scales.

use tfkeel_sdk::prelude::*;

use super::{
    pool::{self, POOLS},
    queue,
};
use crate::{
    client::{Client, Route, vanished},
    fields::project_id,
    rest::Collection,
};

const ROUTE: Route = Route::new("_apis/distributedtask/elasticpools", 1);
const SCALING: Collection = Collection::at(ROUTE).patching(&[
    "azureId",
    "serviceEndpointId",
    "serviceEndpointScope",
    "desiredIdle",
    "maxCapacity",
    "recycleAfterEachUse",
    "agentInteractiveUI",
    "timeToLiveMinutes",
]);

pub(super) fn resource() -> Resource<Client> {
    let count = |name| integer(name).between(0, i32::MAX.into());
    let fields = Block::new([
        string("azure_resource_id").required().format(&format::ANY_CASE).at("azureId").doc("The scale set's ID."),
        string("service_endpoint_id").required().format(&format::UUID).doc("The service connection to Azure."),
        string("service_endpoint_scope").required().format(&format::UUID).doc("The project of that connection."),
        count("desired_idle").required().example(1).example(2).doc("How many agents are kept waiting."),
        count("max_capacity").required().example(5).example(6).doc("The most machines that it may have."),
        boolean("recycle_after_each_use").default(false).doc("Whether a machine is replaced after each job."),
        boolean("agent_interactive_ui").default(false).at("agentInteractiveUI").doc("Whether agents have a desktop."),
        count("time_to_live_minutes").default(30).doc("How long a spare machine is kept."),
        project_id()
            .optional()
            .updates_in_place()
            .exempt(Law::NothingIgnored, "Removing it leaves the project's queue, which pipelines may be using.")
            .doc("A project that is given a queue for the pool."),
    ])
    .and(under("pool", pool::settings()))
    .rule(|pool, report| {
        if let Some((idle, most)) = pool.at("desired_idle").as_i64().zip(pool.at("max_capacity").as_i64())
            && idle > most
        {
            report.error("desired_idle", format!("is {idle}, but `max_capacity` is {most}. Lower it."));
        }
    });
    Resource::new("An agent pool on a virtual machine scale set.", fields, ElasticPool)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
}

struct ElasticPool;

#[async_trait]
impl Lifecycle<Client> for ElasticPool {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut scaling = call.body()?;
        let pool = scaling.take_at("pool");
        let address = ROUTE.fixed()?.query("poolName", call.required("name")?);
        let address = call.text("project_id").into_iter().fold(address, |address, id| address.query("projectId", id));
        let post = || async { Ok(client.post_once(&address, &scaling).await?.take_at("agentPool")) };
        let (id, made) = POOLS.create_by(client, call.values(), &pool, post).await?;
        call.created(id);
        scaling.put("pool", pool::configure(client, call, made).await?);
        Ok(scaling)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(mut scaling) = client.find(&SCALING.item(call.values())?).await? else { return Ok(None) };
        let Some(pool) = client.find(&POOLS.item(call.values())?).await? else { return Ok(None) };
        scaling.put("pool", pool);
        Ok(Some(scaling))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let item = SCALING.item(call.values())?;
        let mut live = self.read(client, call).await?.ok_or_else(|| vanished(&item))?;
        let mut scaling = call.updated(&live)?;
        let (pool, _) = (live.take_at("pool"), scaling.take_at("pool"));
        if scaling != live {
            scaling = SCALING.update(client, call.values(), &live, scaling).await?;
        }
        let pool = pool::configure(client, call, pool).await?;
        if call.changed("project_id") && call.text("project_id").is_some() {
            queue::provide(client, call.values(), &pool).await?;
        }
        scaling.put("pool", pool);
        Ok(scaling)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        pool::delete(client, call).await
    }
}
