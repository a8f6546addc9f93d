//! A daemon set.

use tfkeel_sdk::prelude::*;

use super::rollout;
use crate::{
    Client,
    pod_spec::{self, template},
    shared::pod_count,
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("apps/v1", "DaemonSet", "daemonsets");

pub fn resource() -> Resource<Client> {
    let limits = [
        pod_count("max_surge")
            .default("0")
            .tried_with("max_unavailable", "0")
            .doc("On how many nodes the new pod may start beside the old one."),
        pod_count("max_unavailable")
            .default("1")
            .doc("How many nodes may be without an available pod. It must be 0 if `max_surge` is not."),
    ];
    let spec = [
        template::of_lasting_pods(pod_spec::changeable()),
        template::selector().needed(),
        rollout::strategy(&["RollingUpdate", "OnDelete"], limits).at("updateStrategy"),
        rollout::history().default(10),
    ];
    rollout::resource(KIND, "One pod on each node that qualifies.", spec)
        .tried_with("spec.template.spec.node_selector", json!({"pool": "none"}))
}
