//! The operations that create, update and delete projects.

use serde_json::{Value, json};

use super::context::Context;
use super::route::{Location, Release, Route};
use super::{State, endpoints, repositories, variable_groups};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};
use crate::store::Store;
use crate::world::Countdown;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "9a1b74b4-2ca8-4a9f-8470-c2f2e6fdc949",
    area: "operations",
    resource: "operations",
    template: "_apis/{resource}/{operationId}",
    release: Release::Released(1),
    routes: &[Route::Organization("GET operations/{}", read)],
}];

pub(super) struct Operation {
    id: String,
    project_id: String,
    /// What is still to be done; `None` once the operation has ended.
    change: Option<Change>,
    countdown: Countdown,
}

pub(super) enum Change {
    Create,
    Update(Value),
    Delete,
}

pub(super) fn start(context: &mut Context, project_id: &str, change: Change) -> Reply {
    let id = generate::guid();
    let reference = json!({"id": id, "status": "notSet", "url": context.url(&format!("_apis/operations/{id}"))});
    let countdown = Countdown::new(context.settings, context.faults.operation_failure(context.call));
    context.state.operations.push(Operation { id, project_id: project_id.to_owned(), change: Some(change), countdown });
    Reply::json(202, reference)
}

/// Counts a poll of the operation on a project, and says whether one is still running.
pub(super) fn poll_project(state: &mut State, project_id: &str) -> bool {
    let latest = state.operations.iter_mut().rfind(|operation| operation.project_id == project_id);
    latest.is_some_and(|operation| operation.poll(&mut state.store))
}

pub(super) fn finish_all(state: &mut State) {
    for operation in &mut state.operations {
        operation.finish(&mut state.store);
    }
}

fn read(context: &mut Context) -> Answer {
    let id = context.argument(0).to_lowercase();
    let mut reply = json!({"id": id, "url": context.url(&format!("_apis/operations/{id}"))});
    let operation = context.state.operations.iter_mut().find(|operation| operation.id == id);
    let operation = operation.ok_or_else(|| Refusal::new(404, "OperationNotFoundException", "No such operation."))?;
    reply.merge(match (operation.poll(&mut context.state.store), &operation.countdown.failure) {
        (true, _) => json!({"status": "inProgress"}),
        (false, None) => json!({"status": "succeeded"}),
        (false, Some(reason)) => json!({"status": "failed", "resultMessage": reason, "detailedMessage": reason}),
    });
    Ok(Reply::ok(reply))
}

impl Operation {
    /// Counts a poll, and says whether the operation is still running.
    fn poll(&mut self, store: &mut Store) -> bool {
        if self.countdown.poll() {
            self.finish(store);
        }
        self.change.is_some()
    }

    fn finish(&mut self, store: &mut Store) {
        let path = format!("/projects/{}", self.project_id);
        let (Some(change), Some(project)) = (self.change.take(), store.get_mut(&path)) else { return };
        project.set("state", "wellFormed");
        match (change, self.countdown.failure.is_some()) {
            (Change::Create, false) if project.is("capabilities.versioncontrol.sourceControlType", "Git") => {
                let repository = repositories::empty(&self.project_id, project.text("name"));
                repositories::save(store, &repository);
            }
            (Change::Update(changes), false) => {
                project.merge(changes);
                project.set("revision", project.integer("revision").unwrap_or(0) + 1);
                project.set("lastUpdateTime", generate::now());
            }
            (Change::Create, true) | (Change::Delete, false) => {
                store.remove(&path);
                for family in [endpoints::FAMILY, variable_groups::FAMILY] {
                    family.leave_project(store, &self.project_id);
                }
            }
            _ => {}
        }
    }
}
