//! Where a pod may run.

use tfkeel_sdk::prelude::*;

use crate::shared::{count, integer_text, reference, section, selector};

const REQUIRED: &str = "required_during_scheduling_ignored_during_execution";
const PREFERRED: &str = "preferred_during_scheduling_ignored_during_execution";

pub fn fields() -> [Field; 6] {
    let affinity = Block::new([
        section("node_affinity", node_affinity()).doc("The nodes to run on."),
        section("pod_affinity", pod_affinity()).doc("The pods to run near."),
        section("pod_anti_affinity", pod_affinity()).doc("The pods to keep away from."),
    ]);
    [
        section("affinity", affinity).doc("Rules for the choice of a node."),
        blocks("toleration", toleration()).at("tolerations").doc("Taints that do not keep the pod from a node."),
        blocks("topology_spread_constraint", spread())
            .at("topologySpreadConstraints")
            .doc("How evenly pods are spread over zones or nodes."),
        reference("node_name").optional_computed().doc("The node, which bypasses the scheduler."),
        reference("scheduler_name").optional_computed().doc("The scheduler."),
        reference("priority_class_name").doc("The priority class."),
    ]
}

fn weight() -> Field {
    integer("weight").required().between(1, 100).doc("How much it counts.")
}

fn node_affinity() -> Block {
    let terms = blocks("node_selector_term", selector::node_term())
        .at("nodeSelectorTerms")
        .needed()
        .doc("Terms, of which one must hold.");
    let preference = block("preference", selector::node_term()).required().doc("The nodes that it favours.");
    Block::new([
        section(REQUIRED, Block::new([terms])).doc("What the node must meet."),
        blocks(PREFERRED, Block::new([weight(), preference])).doc("What the node should meet."),
    ])
}

fn pod_affinity() -> Block {
    let term = Block::new([
        selector::labels("label_selector").doc("The other pods."),
        selector::labels("namespace_selector").doc("Their namespaces, by label."),
        string_set("namespaces").example(json!(["first"])).example(json!(["second"])).doc("Their namespaces, by name."),
        reference("topology_key").required().doc("The node label whose value says what is near."),
    ]);
    let weighted = Block::new([weight(), block("pod_affinity_term", term.clone()).required().doc("The rule.")]);
    Block::new([
        blocks(REQUIRED, term).doc("Rules that must all hold."),
        blocks(PREFERRED, weighted).doc("Rules that should hold."),
    ])
}

fn toleration() -> Block {
    Block::new([
        reference("key").needed().doc("The taint's key; any, if unset."),
        string("operator").default("Equal").one_of(&["Equal", "Exists"]).doc("Whether the value must match too."),
        reference("value").tried_with("operator", "Equal").doc("The taint's value."),
        string("effect").one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]).doc("Its effect; any, if unset."),
        integer_text("toleration_seconds")
            .tried_with("effect", "NoExecute")
            .doc("How long the pod stays once the taint appears."),
    ])
}

fn spread() -> Block {
    let policy = |name| string(name).one_of(&["Honor", "Ignore"]);
    Block::new([
        reference("topology_key").needed().doc("The node label whose values are the domains."),
        count("max_skew", 1).default(1).doc("By how many pods two domains may differ."),
        count("min_domains", 1)
            .tried_with("when_unsatisfiable", "DoNotSchedule")
            .doc("With fewer domains than this, an empty one is assumed."),
        string("when_unsatisfiable")
            .default("DoNotSchedule")
            .one_of(&["DoNotSchedule", "ScheduleAnyway"])
            .doc("What happens to a pod that would exceed the skew."),
        selector::labels("label_selector").doc("The pods that are counted."),
        string_set("match_label_keys")
            .example(json!(["release"]))
            .example(json!(["track"]))
            .tried_with("label_selector", json!({}))
            .doc("Labels in which they must also equal this pod."),
        policy("node_affinity_policy").doc("Whether only nodes that meet the pod's affinity count."),
        policy("node_taints_policy").doc("Whether only nodes whose taints it tolerates count."),
    ])
}
