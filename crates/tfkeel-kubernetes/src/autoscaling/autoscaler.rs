//! A horizontal pod autoscaler. Clusters no longer serve `v2beta2`, so its types use `v2`, which has the same shape.

use tfkeel_sdk::prelude::*;

use super::metric;
use crate::{
    Client,
    shared::{count, section},
    typed::Kind,
};

const V1: Kind = Kind::namespaced("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
const V2: Kind = Kind::namespaced("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
const CPU_TARGET: &str = "target_cpu_utilization_percentage";
const DOC: &str = "Scales a workload by its metrics.";

pub fn v1() -> Resource<Client> {
    let spec = bounds().and([cpu_target().at("targetCPUUtilizationPercentage")]);
    declare(V1.without_identity(), "Scales a workload by its use of CPU.", spec)
}

pub fn v2() -> Resource<Client> {
    declare(V2, DOC, with_metrics())
}

pub fn v2beta2() -> Resource<Client> {
    declare(V2.without_identity(), DOC, with_metrics())
}

pub fn unversioned() -> Resource<Client> {
    declare(V2.without_identity(), DOC, with_metrics().adjust("metric", |metric| metric.read_by(unless_cpu_target)))
}

fn declare(kind: Kind, doc: &'static str, spec: Block) -> Resource<Client> {
    kind.resource(doc, kind.with([block("spec", spec).required().doc("What it scales, and by what.")]), ())
}

fn bounds() -> Block {
    let workload = metric::object_reference().adjust("api_version", |version| version.optional().needed());
    Block::new([
        block("scale_target_ref", workload).required().doc("The workload."),
        count("min_replicas", 0).default(1).doc("The fewest pods."),
        count("max_replicas", 1).required().example(5).example(8).doc("The most pods."),
    ])
}

fn cpu_target() -> Field {
    count(CPU_TARGET, 1).optional_computed().doc("The use of CPU to aim for, in percent of what the pods request.")
}

fn with_metrics() -> Block {
    let rules = |name| section(name, scaling_rules()).cleared_when_removed();
    let behavior =
        Block::new([rules("scale_up").doc("How pods are added."), rules("scale_down").doc("How pods are removed.")]);
    bounds().and([
        blocks("metric", metric::declare())
            .at("metrics")
            .optional_computed()
            .follows(&[CPU_TARGET])
            .doc("What it aims for. The metric that needs the most pods decides."),
        cpu_target()
            .conflicts_with(&["metric"])
            .follows(&["metric"])
            .written_by(write_cpu_target)
            .read_by(|spec, _| sole_cpu_target(spec).cloned()),
        section("behavior", behavior).cleared_when_removed().doc("How fast it scales."),
    ])
}

fn scaling_rules() -> Block {
    let policy = Block::new([
        string("type").required().one_of(&["Pods", "Percent"]).doc("The unit of `value`."),
        count("value", 1).required().doc("The largest change."),
        integer("period_seconds").required().between(1, 1800).doc("The time in which it may happen."),
    ]);
    Block::new([
        blocks("policy", policy).at("policies").required().doc("Limits on the change."),
        string("select_policy")
            .default("Max")
            .one_of(&["Max", "Min", "Disabled"])
            .doc("Whether the policy that allows the most or the least applies, or there is no such scaling."),
        integer("stabilization_window_seconds")
            .zero_differs()
            .between(0, 3600)
            .doc("How long earlier recommendations hold it back."),
    ])
}

fn write_cpu_target(writing: Writing<'_>, spec: &mut Json) -> Result<(), String> {
    if writing.value.as_i64().is_some_and(|percent| percent > 0) {
        let target = json!({"type": "Utilization", "averageUtilization": writing.value});
        spec.put("metrics", json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]));
    }
    Ok(())
}

fn sole_cpu_target(spec: &Json) -> Option<&Json> {
    let [metric] = spec.items("metrics") else { return None };
    let is_cpu = metric.text("resource.name") == Some("cpu");
    Some(metric.at("resource.target.averageUtilization")).filter(|percent| is_cpu && percent.is_number())
}

/// With a `metric` in its state, upstream would turn to `v2beta2` and fail.
fn unless_cpu_target(spec: &Json, held: &Value) -> Option<Json> {
    let is_covered = sole_cpu_target(spec).is_some() && held.get("metric").items().is_empty();
    (!is_covered).then(|| spec.at("metrics").clone())
}
