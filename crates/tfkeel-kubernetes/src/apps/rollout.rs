//! What the controllers that roll out pods have in common.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    manifest::rollout::pending,
    pod_spec::template,
    shared::{count, integer_text, section},
    typed::{Conduct, Kind},
};

/// A resource of this `kind` whose spec has these fields, and `min_ready_seconds`.
pub fn resource(kind: Kind, doc: &'static str, spec: impl IntoIterator<Item = Field>) -> Resource<Client> {
    let spec = Block::new(spec)
        .and([count("min_ready_seconds", 0).default(0).doc("How long a pod must be ready to count as available.")]);
    let fields = kind.with([
        block("spec", spec).required().doc("Its pods, and how they are replaced."),
        boolean("wait_for_rollout").default(true).local().doc("Whether an apply waits until the new pods are ready."),
    ]);
    kind.resource(doc, fields, Rollout).timeouts(Timeouts::minutes(10, 20, 10, 10)).upgrade(template::upgrade)
}

pub fn replicas() -> Field {
    integer_text("replicas")
        .optional_computed()
        .between(0, i32::MAX.into())
        .doc("How many pods there are. Leave it unset if an autoscaler decides.")
}

pub fn history() -> Field {
    count("revision_history_limit", 0).doc("How many earlier revisions are kept for a rollback.")
}

/// A strategy of one of these `types`, with the `limits` of a rolling update.
pub fn strategy(types: &'static [&'static str], limits: [Field; 2]) -> Field {
    let fields = Block::new([
        string("type").default("RollingUpdate").one_of(types).doc("The kind of strategy."),
        section("rolling_update", Block::new(limits))
            .cleared_when_removed()
            .follows(&["type"])
            .doc("The pace of a `RollingUpdate`."),
    ]);
    section("strategy", fields).cleared_when_removed().doc("How old pods give way to new ones.")
}

struct Rollout;

#[async_trait]
impl Conduct for Rollout {
    /// The server fills in a rolling update's settings, and then refuses them beside a stateful set's other strategy.
    fn amend(&self, call: &Call, workload: &mut Json) {
        let strategy = call.values().at("spec.update_strategy");
        if strategy.at("type").as_str() == Some("OnDelete") && strategy.at("rolling_update").items().is_empty() {
            workload.take_at("spec.updateStrategy.rollingUpdate");
        }
    }

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, written: Json) -> Result<Json> {
        // While it is paused, nothing is to happen.
        if !call.flag("wait_for_rollout") || written.flag("spec.paused") {
            return Ok(written);
        }
        let judge = |workload: Option<&Json>| match workload {
            Some(workload) => {
                Ok(pending(workload)?.map_or_else(|| Progress::Done(workload.clone()), Progress::Waiting))
            }
            None => Err(Error::new(format!("{path} is gone"), "It was deleted during its rollout. Apply again.")),
        };
        client.wait_until(path, &format!("the rollout of {path}"), judge).await
    }

    fn is_settled(&self, workload: &Json) -> bool {
        workload.flag("spec.paused") || matches!(pending(workload), Ok(None))
    }
}
