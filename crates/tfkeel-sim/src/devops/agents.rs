//! Agent pools, of which every organization starts with three, and each project's queues for them.

use serde_json::{Value, json};

use super::agent_writes;
use super::context::{Context, listing, same_name};
use super::owned::OwnedFamily;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "a8c47e17-4d56-4a56-92bb-de7ea7dc65be",
        area: "distributedtask",
        resource: "pools",
        template: "_apis/{area}/{resource}/{poolId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("GET distributedtask/pools", list_pools),
            Route::Organization("GET distributedtask/pools/{}", read_pool),
            Route::Organization("POST distributedtask/pools", agent_writes::create_pool),
            Route::Organization("PATCH distributedtask/pools/{}", agent_writes::update_pool),
            Route::Organization("DELETE distributedtask/pools/{}", agent_writes::delete_pool),
        ],
    },
    Location {
        id: "900fa995-c559-4923-aae7-f8424fe4fbea",
        area: "distributedtask",
        resource: "queues",
        template: "{project}/_apis/{area}/{resource}/{queueId}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET distributedtask/queues", list_queues),
            Route::Project("GET distributedtask/queues/{}", read_queue),
            Route::Project("POST distributedtask/queues", agent_writes::create_queue),
            Route::Project("DELETE distributedtask/queues/{}", |context| QUEUES.delete(context)),
        ],
    },
];

const POOLS: [(i64, &str); 3] = [(1, "Default"), (8, "Hosted Ubuntu 1604"), (9, "Azure Pipelines")];

/// Sets queue IDs apart from pool IDs, so that mixing them up shows.
const QUEUE_OFFSET: i64 = 100;
const FIRST_OWN_POOL: i64 = 10;
pub(super) const FIRST_OWN_QUEUE: i64 = 200;

pub(super) const POOLS_AT: &str = "/pools";
pub(super) const QUEUES: OwnedFamily = OwnedFamily { collection: "queues", kind: "queue", error: "TaskAgentQueue" };

/// The queue that a definition names by ID or by name.
pub(super) fn find_queue(context: &Context, reference: &Value) -> Result<Value, Refusal> {
    let name = if reference.has("name") { reference.text("name") } else { reference.text("pool.name") };
    let found = queues(context).find(|queue| match reference.scalar("id").as_str() {
        "" | "0" => same_name(queue.text("name"), name),
        id => queue.scalar("id") == id,
    });
    match found {
        Some(queue) => Ok(queue),
        None if context.settings.check_references => Err(no_queue(400)),
        None => Ok(json!({"id": QUEUE_OFFSET, "name": name, "pool": {"id": 0, "name": name}})),
    }
}

pub(super) fn queues(context: &Context) -> impl Iterator<Item = Value> {
    let usual = usual_pools().map(|pool| {
        let id = pool.integer("id").unwrap_or(0) + QUEUE_OFFSET;
        json!({"id": id, "name": pool.copy("name"), "projectId": context.project_id(), "pool": pool})
    });
    usual.chain(QUEUES.all(context))
}

pub(super) fn pools(context: &Context) -> Vec<Value> {
    let unchanged = usual_pools().filter(|pool| context.find(POOLS_AT, &pool.scalar("id")).is_none());
    unchanged.chain(context.state.store.list(POOLS_AT).cloned()).collect()
}

pub(super) fn find_pool(context: &Context, id: &str) -> Result<Value, Refusal> {
    let pool = pools(context).into_iter().find(|pool| pool.scalar("id") == id);
    pool.ok_or_else(|| Refusal::new(404, "TaskAgentPoolNotFoundException", "No such agent pool."))
}

/// A new pool of the organization's own, which is not stored yet.
pub(super) fn private_pool(context: &mut Context, name: &str, kind: &str) -> Value {
    json!({
        "id": context.state.next_number("pools") + FIRST_OWN_POOL, "name": name, "isHosted": false, "poolType": kind,
        "autoProvision": false, "autoUpdate": true, "size": 0,
    })
}

fn usual_pools() -> impl Iterator<Item = Value> {
    POOLS.into_iter().map(|(id, name)| {
        let hosted = name != "Default";
        json!({
            "id": id, "name": name, "isHosted": hosted, "poolType": "automation",
            "autoProvision": true, "autoUpdate": true, "size": i32::from(hosted),
        })
    })
}

fn no_queue(status: u16) -> Refusal {
    Refusal::new(status, "TaskAgentQueueNotFoundException", "The project has no such agent queue.")
}

fn list_pools(context: &mut Context) -> Answer {
    let kind = context.call.parameter("poolType").unwrap_or("automation");
    let wanted = |pool: &Value| pool.is("poolType", kind) && context.passes("poolName", pool.text("name"));
    Ok(listing(pools(context).into_iter().filter(wanted)))
}

fn read_pool(context: &mut Context) -> Answer {
    find_pool(context, context.argument(0)).map(Reply::ok)
}

fn list_queues(context: &mut Context) -> Answer {
    let wanted = |name: &str| context.passes("queueName", name) && context.is_listed("queueNames", name);
    Ok(listing(queues(context).filter(|queue| wanted(queue.text("name")))))
}

fn read_queue(context: &mut Context) -> Answer {
    queues(context).find(|queue| queue.scalar("id") == context.argument(0)).map(Reply::ok).ok_or_else(|| no_queue(404))
}
