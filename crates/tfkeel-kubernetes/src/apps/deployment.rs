//! A deployment.

use tfkeel_sdk::prelude::*;

use super::rollout;
use crate::{
    Client,
    pod_spec::{self, template},
    shared::{count, pod_count},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("apps/v1", "Deployment", "deployments");

pub fn resource() -> Resource<Client> {
    let limits = [
        pod_count("max_surge").default("25%").doc("How many pods there may be above `replicas`."),
        pod_count("max_unavailable").default("25%").doc("How many of `replicas` may be unavailable."),
    ];
    let spec = [
        template::of_lasting_pods(pod_spec::changeable()),
        template::selector().needed(),
        rollout::replicas(),
        rollout::strategy(&["RollingUpdate", "Recreate"], limits),
        rollout::history().default(10),
        boolean("paused").default(false).doc("Whether changes of the template are held back. No apply waits for them."),
        count("progress_deadline_seconds", 1)
            .default(600)
            .example(300)
            .example(900)
            .doc("How long a rollout may stand still before it fails."),
    ];
    rollout::resource(KIND, "Interchangeable pods, which are replaced when their template changes.", spec)
        .tried_with("spec.replicas", "0")
        // For the tests of `kubernetes_env`.
        .tried_with("metadata.namespace", "kube-public")
        .tried_with("spec.template.spec.init_container", json!({}))
}
