//! A replication controller.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    pod_spec::{self, template},
    shared::{count, metadata},
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "ReplicationController", "replicationcontrollers").without_identity();

/// In this type alone, these keep the cluster's value while they are unset.
const KEPT_IF_UNSET: [&str; 12] = [
    "active_deadline_seconds",
    "dns_policy",
    "host_aliases",
    "host_ipc",
    "host_network",
    "host_pid",
    "node_selector",
    "priority_class_name",
    "restart_policy",
    "runtime_class_name",
    "subdomain",
    "termination_grace_period_seconds",
];

pub fn resource() -> Resource<Client> {
    let pod = KEPT_IF_UNSET
        .iter()
        .fold(pod_spec::fixed(), |pod, name| pod.adjust(name, |field| field.without_default().cleared_when_removed()));
    let spec = Block::new([
        template::of_lasting_pods(pod),
        string_map("selector")
            .required()
            .example(json!({"app": "${n}"}))
            .example(json!({"tier": "${n}"}))
            .doc("The labels of the pods that count as its own."),
        count("replicas", 0).default(1).doc("How many pods there are."),
        count("min_ready_seconds", 0).default(0).doc("How long a pod must be ready to count as available."),
    ]);
    let fields = KIND
        .with([block("spec", spec).required().doc("Its pods. It rolls nothing out, so a new pod spec replaces it.")])
        .adjust("metadata.labels", Field::cleared_when_removed);
    KIND.resource("Keeps a number of pods running. A deployment does that and more.", fields, ReplicationController)
        .timeouts(Timeouts::minutes(10, 20, 10, 10))
        .upgrade(template::upgrade)
        .tried_with("spec.replicas", 0)
}

struct ReplicationController;

#[async_trait]
impl Conduct for ReplicationController {
    const DELETES_DEPENDANTS_FIRST: bool = true;

    async fn settle(&self, client: &Client, _call: &Call, path: &ApiPath, _written: Json) -> Result<Json> {
        let judge = |controller: Option<&Json>| {
            let gone = || Error::new(format!("{path} is gone"), "It was deleted before it had its pods. Apply again.");
            let controller = controller.ok_or_else(gone)?;
            let [made, wanted] = pod_counts(controller);
            Ok(match made == wanted {
                true => Progress::Done(controller.clone()),
                false => Progress::Waiting(format!("it has {made} of {wanted}")),
            })
        };
        client.wait_until(path, &format!("the pods of {path}"), judge).await
    }

    fn is_settled(&self, controller: &Json) -> bool {
        let [made, wanted] = pod_counts(controller);
        made == wanted
    }

    fn conceal(&self, call: &mut Call, controller: &mut Json) {
        metadata::hide_inherited_labels(call, controller);
    }
}

/// How many pods it has, and how many it should have.
fn pod_counts(controller: &Json) -> [i64; 2] {
    ["status.fullyLabeledReplicas", "spec.replicas"].map(|pods| controller.at(pods).as_i64().unwrap_or(0))
}
