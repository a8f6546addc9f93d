//! One metric of an autoscaler.

use tfkeel_sdk::prelude::*;

use crate::shared::{count, quantity, reference, section, selector};

pub fn declare() -> Block {
    let resource = Block::new([
        string("name").required().example("memory").example("cpu").doc("The resource, such as `cpu`."),
        target(&["AverageValue", "Utilization"]),
    ]);
    let of_container = resource.clone().and([reference("container").required().doc("The container.")]);
    let of_pods = Block::new([identifier(), target(&["AverageValue"])]);
    let external = Block::new([identifier(), target(&["AverageValue", "Value"])]);
    let of_object = external.clone().and([block("described_object", object_reference()).required().doc("The object.")]);
    let source = |name, fields, kind| section(name, fields).only_when("type", kind).required_when("type", kind);
    Block::new([
        string("type")
            .required()
            .one_of(&["Resource", "ContainerResource", "Pods", "Object", "External"])
            .doc("Which of the blocks is set."),
        source("resource", resource, &["Resource"]).doc("The pods' use of a resource."),
        source("container_resource", of_container, &["ContainerResource"]).doc("One container's use of a resource."),
        source("pods", of_pods, &["Pods"]).doc("A metric that each pod has."),
        source("object", of_object, &["Object"]).doc("A metric of another object in the namespace."),
        source("external", external, &["External"]).doc("A metric from outside the cluster."),
    ])
}

pub fn object_reference() -> Block {
    Block::new([
        string("api_version").required().example("apps/v1").example("example.test/v1").doc("Its API version."),
        string("kind").required().example("Deployment").example("StatefulSet").doc("Its kind."),
        reference("name").required().doc("Its name."),
    ])
}

fn identifier() -> Field {
    let fields = Block::new([
        reference("name").required().doc("The metric's name."),
        selector::labels("selector").doc("The series that count, by their labels."),
    ]);
    block("metric", fields).required().doc("The metric.")
}

/// `types` are those that the cluster takes for this kind of metric.
fn target(types: &'static [&'static str]) -> Field {
    let amount = |field: Field, own: &'static [&'static str]| {
        let field = field.only_when("type", own).required_when("type", own);
        match own.iter().any(|own| types.contains(own)) {
            true => field,
            false => field.exempt(Law::NothingIgnored, "This kind of metric has no such target."),
        }
    };
    let fields = Block::new([
        string("type").required().one_of(types).doc("Which of the amounts is set."),
        amount(quantity("average_value"), &["AverageValue"]).doc("The amount for each pod."),
        amount(count("average_utilization", 0).omitted_at_default(), &["Utilization"])
            .doc("The amount for each pod, in percent of its request."),
        amount(quantity("value"), &["Value"]).doc("The amount in all."),
    ]);
    block("target", fields).needed().doc("The value to aim for.")
}
