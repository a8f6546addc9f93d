//! A priority class.

use tfkeel_sdk::prelude::*;

use crate::{Client, typed::Kind};

const KIND: Kind = Kind::cluster_wide("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses").without_identity();

pub fn resource() -> Resource<Client> {
    let fields = KIND.with([
        integer("value")
            .required()
            .between(i32::MIN.into(), i32::MAX.into())
            .replaces()
            .doc("The priority. Pods with a higher one come first."),
        string("description").default("").doc("When to use it."),
        boolean("global_default")
            .default(false)
            .example(false)
            .exempt(Law::NothingIgnored, "A cluster has one default class, and it changes the pods of every test.")
            .doc("Whether pods that name no class get this one."),
        string("preemption_policy")
            .default("PreemptLowerPriority")
            .one_of(&["Never", "PreemptLowerPriority"])
            .replaces()
            .doc("Whether its pods may evict others."),
    ]);
    KIND.resource("A priority that pods can ask for.", fields, ())
}
