//! Making, changing and deleting agent pools, elastic pools and queues.

use serde_json::{Value, json};

use super::agents::{self, POOLS_AT, QUEUES};
use super::context::{Context, escape, invalid, listing, one_of, required};
use super::owned::{changed, refuse_duplicate};
use super::route::{Location, Release, Route};
use super::{endpoints, projects};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "dd3c938f-835b-4971-b99a-db75a47aad43",
    area: "distributedtask",
    resource: "elasticpools",
    template: "_apis/{area}/{resource}/{poolId}",
    release: Release::Released(1),
    routes: &[
        Route::Organization("GET distributedtask/elasticpools", list_elastic),
        Route::Organization("POST distributedtask/elasticpools", create_elastic),
        Route::Organization("GET distributedtask/elasticpools/{}", |context| elastic(context).map(Reply::ok)),
        Route::Organization("PATCH distributedtask/elasticpools/{}", update_elastic),
    ],
}];

const ELASTIC_AT: &str = "/elasticpools";
const SCALING: &[&str] = &[
    "azureId",
    "serviceEndpointId",
    "serviceEndpointScope",
    "desiredIdle",
    "maxCapacity",
    "recycleAfterEachUse",
    "agentInteractiveUI",
    "timeToLiveMinutes",
];

fn save_pool(context: &mut Context, pool: &Value) -> Result<(), Refusal> {
    refuse_duplicate(&agents::pools(context), pool, "TaskAgentPool")?;
    context.state.store.put(&format!("{POOLS_AT}/{}", pool.scalar("id")), pool.clone());
    Ok(())
}

/// A new pool updates its agents, whatever the request says.
pub(super) fn create_pool(context: &mut Context) -> Answer {
    let pool = agents::private_pool(context, "", "automation");
    let mut pool = changed(context, pool, &["name", "poolType", "autoProvision"])?;
    one_of(&mut pool, "poolType", &["automation", "deployment"])?;
    save_pool(context, &pool)?;
    Ok(Reply::ok(pool))
}

pub(super) fn update_pool(context: &mut Context) -> Answer {
    let pool =
        changed(context, agents::find_pool(context, context.argument(0))?, &["name", "autoProvision", "autoUpdate"])?;
    save_pool(context, &pool)?;
    Ok(Reply::ok(pool))
}

/// A pool takes its queues with it.
pub(super) fn delete_pool(context: &mut Context) -> Answer {
    let id = agents::find_pool(context, context.argument(0))?.scalar("id");
    let store = &mut context.state.store;
    let queues = store.below("/projects").filter(|found| found.path.contains("/queues/"));
    let mut paths: Vec<_> =
        queues.filter(|queue| queue.body.scalar("pool.id") == id).map(|it| it.path.clone()).collect();
    paths.extend([POOLS_AT, ELASTIC_AT].map(|collection| format!("{collection}/{id}")));
    paths.iter().for_each(|path| _ = store.remove(path));
    Ok(Reply::empty(204))
}

pub(super) fn create_queue(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let name = required(&body, "name")?;
    let pool = match body.scalar("pool.id").as_str() {
        "" => agents::private_pool(context, name, "automation"),
        id => agents::find_pool(context, id)?,
    };
    add_queue(context, name, &pool).map(Reply::ok)
}

fn add_queue(context: &mut Context, name: &str, pool: &Value) -> Result<Value, Refusal> {
    let id = context.state.next_number("queues") + agents::FIRST_OWN_QUEUE;
    let pool = json!({"id": pool.copy("id"), "name": pool.copy("name"), "poolType": pool.copy("poolType")});
    let queue = json!({"id": id, "name": name, "projectId": context.project_id(), "pool": pool});
    refuse_duplicate(&Vec::from_iter(agents::queues(context)), &queue, QUEUES.error)?;
    QUEUES.save(context, queue.clone())?;
    Ok(queue)
}

fn elastic(context: &Context) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "ElasticPoolDoesNotExistException", "There is no such elastic pool.");
    context.find(ELASTIC_AT, context.argument(0)).ok_or_else(missing)
}

fn list_elastic(context: &mut Context) -> Answer {
    Ok(listing(context.state.store.list(ELASTIC_AT).cloned()))
}

fn scaled(context: &mut Context, earlier: Value) -> Result<Value, Refusal> {
    let scaling = changed(context, earlier, SCALING)?;
    required(&scaling, "azureId")?;
    if scaling.integer("desiredIdle") > scaling.integer("maxCapacity") {
        return Err(invalid("desiredIdle must not exceed maxCapacity."));
    }
    context.project = json!({"id": required(&scaling, "serviceEndpointScope")?});
    endpoints::check_reference(context, required(&scaling, "serviceEndpointId")?)?;
    Ok(scaling)
}

fn create_elastic(context: &mut Context) -> Answer {
    let call = context.call;
    let mut pool = agents::private_pool(context, call.parameter("poolName").unwrap_or_default(), "automation");
    pool.set("autoProvision", call.parameter_is("autoProvisionProjectPools", "true"));
    let scaling = scaled(context, json!({"poolId": pool.copy("id"), "state": "online", "osType": "linux"}))?;
    let project = call.parameter("projectId").map(|id| projects::scope(&context.state.store, id)).transpose()?;
    save_pool(context, &pool)?;
    context.state.store.put(&format!("{ELASTIC_AT}/{}", pool.scalar("id")), scaling.clone());
    let queue = project.map(|project| {
        context.project = project;
        add_queue(context, pool.text("name"), &pool)
    });
    Ok(Reply::ok(json!({"agentQueue": queue.transpose()?, "agentPool": pool, "elasticPool": scaling})))
}

fn update_elastic(context: &mut Context) -> Answer {
    let earlier = elastic(context)?;
    let (path, scaling) = (format!("{ELASTIC_AT}/{}", escape(context.argument(0))), scaled(context, earlier)?);
    context.state.store.put(&path, scaling.clone());
    Ok(Reply::ok(scaling))
}
