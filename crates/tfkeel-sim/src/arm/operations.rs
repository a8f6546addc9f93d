//! Long-running operations. A write shows at once, in a running state; a delete, at its end.

use serde_json::{Value, json};

use super::kind::Pace;
use super::resources::Resource;
use super::target::{Target, is_within};
use super::{State, families, subscription, write};
use crate::call::Call;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};
use crate::store::Store;
use crate::world::{Countdown, World};

const STATE: &str = "properties.provisioningState";

pub(super) struct Operation {
    id: String,
    pub resource_id: String,
    pub work: Work,
    running: bool,
    countdown: Countdown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    Create,
    Update,
    Delete,
}

/// Starts an operation on a stored resource, and returns its ID.
pub(super) fn start(world: &mut World, call: &Call, resource_id: &str, work: Work) -> String {
    let state = match work {
        Work::Create => "Creating",
        Work::Update => "Updating",
        Work::Delete => "Deleting",
    };
    if let Some(resource) = world.arm.store.get_mut(resource_id) {
        resource.set(STATE, state);
    }
    let id = generate::guid();
    let countdown = Countdown::new(&world.settings, world.faults.operation_failure(call));
    let resource_id = resource_id.to_owned();
    world.arm.operations.push(Operation { id: id.clone(), resource_id, work, running: true, countdown });
    id
}

/// Adds the headers that say where to poll.
pub(super) fn announce(reply: Reply, call: &Call, resource: &Resource, pace: Pace, operation_id: &str) -> Reply {
    let version = call.parameter("api-version").unwrap_or_default();
    let provider = format!("{}{}/providers/{}", call.origin, subscription::id(), resource.kind.namespace());
    let url = |word| format!("{provider}/locations/global/{word}/{operation_id}?api-version={version}");
    let mut reply = reply.header("retry-after", "0");
    if pace == Pace::AsyncOperation {
        reply = reply.header("azure-asyncoperation", url("operations"));
    }
    if reply.status == 202 { reply.header("location", url("operationResults")) } else { reply }
}

/// Counts a poll of each running operation that `concerns` picks, and gives one that runs on.
///
/// A refused write polls as well as a read: a client that retries must see time pass.
pub(super) fn poll_where(state: &mut State, concerns: impl Fn(&str) -> bool) -> Option<&Operation> {
    let picked = |operation: &Operation| operation.running && concerns(&operation.resource_id);
    for operation in state.operations.iter_mut().filter(|operation| picked(operation)) {
        operation.poll(&mut state.store);
    }
    state.operations.iter().find(|operation| picked(operation))
}

pub(super) fn finish_all(state: &mut State) {
    for operation in &mut state.operations {
        operation.finish(&mut state.store);
    }
}

pub(super) fn is_poll(target: &Target) -> bool {
    matches!(target.rest, [locations, _, word, _] if locations == "locations" && word.starts_with("operation"))
}

pub(super) fn poll(world: &mut World, call: &Call, target: &Target) -> Answer {
    let State { store, operations, .. } = &mut world.arm;
    let operation = operations.iter_mut().find(|operation| operation.id == target.word(3));
    let operation = operation.ok_or_else(|| Refusal::new(404, "OperationNotFound", "There is no such operation."))?;
    operation.poll(store);
    let failure = operation.countdown.failure.as_deref().map(|reason| Refusal::new(400, "OperationFailed", reason));

    if target.word(2) == "operations" {
        let mut status = json!({"id": call.path, "name": operation.id, "status": "Succeeded"});
        if operation.running {
            status.set("status", "InProgress");
        } else if let Some(Refusal { code, message, .. }) = failure {
            status.merge(json!({"status": "Failed", "error": {"code": code, "message": message}}));
        }
        return Ok(Reply::ok(status).header("retry-after", "0"));
    }
    if operation.running {
        let same_url = call.url_with("api-version", call.parameter("api-version").unwrap_or_default());
        return Ok(Reply::empty(202).header("location", same_url).header("retry-after", "0"));
    }
    let result = store.get(&operation.resource_id).filter(|_| operation.work != Work::Delete);
    let shown = |resource: &Value| Some(Reply::ok(families::kind_of(resource)?.show(store, resource)));
    failure.map_or_else(|| Ok(result.and_then(shown).unwrap_or(Reply::empty(200))), Err)
}

impl Operation {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn deletes(&self, id: &str) -> bool {
        self.work == Work::Delete && is_within(&self.resource_id, id) && is_within(id, &self.resource_id)
    }

    fn poll(&mut self, store: &mut Store) {
        if self.countdown.poll() {
            self.finish(store);
        }
    }

    /// What a failed write asked for stays in the resource, marked as failed, as it does in Azure.
    fn finish(&mut self, store: &mut Store) {
        let failed = self.countdown.failure.is_some();
        if !std::mem::take(&mut self.running) {
            return;
        }
        if self.work == Work::Delete && !failed {
            write::remove(store, &self.resource_id);
        } else if let Some(resource) = store.get_mut(&self.resource_id) {
            resource.set(STATE, if failed { "Failed" } else { "Succeeded" });
        }
    }
}
