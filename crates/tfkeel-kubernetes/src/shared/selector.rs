//! Choosing objects by their labels.

use tfkeel_sdk::prelude::*;

use super::section;

/// A label selector.
pub fn labels(name: &'static str) -> Field {
    section(name, fields())
}

/// What a label selector holds.
pub fn fields() -> Block {
    Block::new([
        blocks("match_expressions", requirement()).doc("Conditions on labels, which must all hold."),
        string_map("match_labels")
            .example(json!({"app": "${n}"}))
            .example(json!({"tier": "${n}"}))
            .doc("Labels that must all be present with these values."),
    ])
}

/// One way for a node to qualify.
pub fn node_term() -> Block {
    let on_label = requirement()
        .adjust("operator", |operator| operator.one_of(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]));
    let on_field = Block::new([
        string("key").required().example("metadata.name").doc("The field of the node."),
        operator().required(),
        values().without_examples().example(json!(["first"])).example(json!(["second"])),
    ]);
    Block::new([
        blocks("match_expressions", on_label).doc("Conditions on the node's labels, which must all hold."),
        blocks("match_fields", on_field).doc("Conditions on the node's fields, which must all hold."),
    ])
}

fn requirement() -> Block {
    Block::new([string("key").needed().example("app").example("tier").doc("The label's key."), operator(), values()])
}

fn operator() -> Field {
    string("operator")
        .needed()
        .example("In")
        .example("NotIn")
        .doc("How it relates to `values`, such as `In` or `NotIn`.")
}

fn values() -> Field {
    string_set("values")
        .needed()
        .example(json!(["${n}"]))
        .example(json!(["${n}", "other"]))
        .doc("What it is compared with. `Exists` and `DoesNotExist` take none.")
}
