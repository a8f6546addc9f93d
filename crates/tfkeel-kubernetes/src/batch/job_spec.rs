//! The spec of a job.

use tfkeel_sdk::prelude::*;

use crate::{
    pod_spec::{self, template},
    shared::{count, integer_text, metadata, reference, section},
};

/// The spec of a job itself, most of which is final.
pub fn fixed() -> Block {
    let pod = pod_spec::fixed().adjust("active_deadline_seconds", Field::replaces);
    declare(pod).adjust("template.metadata", Field::replaces)
}

/// The spec in a cron job, where a change is for the jobs to come.
pub fn in_template() -> Block {
    let refused = |field: Field| field.exempt(Law::NothingIgnored, "The cluster refuses it in a cron job.");
    declare(pod_spec::changeable())
        .map_fields(Field::updates_in_place)
        .adjust("selector", refused)
        .adjust("manual_selector", refused)
}

fn declare(pod: Block) -> Block {
    let pod = pod.adjust("restart_policy", |policy| policy.default("Never").example("Never").example("OnFailure"));
    let template = Block::new([
        metadata::template().map_block(template::selectable),
        block("spec", pod).needed().doc("The spec of each pod."),
    ]);
    let per_index = |name| count(name, 0).zero_differs().tried_with("completion_mode", "Indexed");
    Block::new([
        block("template", template).required().doc("The pods that it runs."),
        template::selector().optional_computed().tried_with("manual_selector", true),
        boolean("manual_selector")
            .tried_with("selector", json!({}))
            .doc("Whether `selector` is yours to set, and not the cluster's."),
        count("completions", 1).default(1).replaces().doc("How many pods must succeed."),
        count("parallelism", 0).default(1).doc("How many may run at once."),
        string("completion_mode")
            .optional_computed()
            .one_of(&["Indexed", "NonIndexed"])
            .replaces()
            .doc("Whether each pod has an index, of which each must succeed."),
        count("backoff_limit", 0).default(6).doc("How many retries there are before the job fails."),
        per_index("backoff_limit_per_index").replaces().doc("How many retries there are before an index fails."),
        per_index("max_failed_indexes")
            .tried_with("backoff_limit_per_index", 1)
            .tried_with("completions", 5)
            .doc("How many indexes may fail before the job does."),
        section("pod_failure_policy", failure_policy()).replaces().doc("What particular failures of a pod lead to."),
        count("active_deadline_seconds", 1).doc("How long the job may run before it fails."),
        integer_text("ttl_seconds_after_finished")
            .between(0, i32::MAX.into())
            .example("3600")
            .example("7200")
            .doc("When the cluster deletes the finished job. The next apply then runs it again."),
    ])
}

fn failure_policy() -> Block {
    let exit_codes = Block::new([
        reference("container_name").doc("The container; any, if unset."),
        string("operator").needed().example("In").example("NotIn").doc("`In` or `NotIn`."),
        integer_list("values")
            .required()
            .at_least(1)
            .at_most(255)
            .check(|code| if code.is_zero() { Err("other than 0, which is success".to_owned()) } else { Ok(()) })
            .example(json!([1]))
            .example(json!([2, 42]))
            .doc("The exit codes, in ascending order."),
    ]);
    let condition = Block::new([
        string("type").needed().example("DisruptionTarget").example("Ready").doc("The condition."),
        string("status").default("True").example("False").example("Unknown").doc("Its status."),
    ]);
    let rule = Block::new([
        string("action")
            .needed()
            .example("FailJob")
            .example("Ignore")
            .doc("`FailJob`, `FailIndex`, `Ignore` or `Count`."),
        section("on_exit_codes", exit_codes).doc("Matches by exit code."),
        blocks("on_pod_condition", condition).at("onPodConditions").doc("Matches by any of these conditions."),
    ])
    .exactly_one_of(&["on_exit_codes", "on_pod_condition"]);
    Block::new([blocks("rule", rule).at("rules").required().doc("The rules, of which the first match applies.")])
}
