//! The `metadata` block, in its variants.

use tfkeel_sdk::prelude::*;

use crate::formats;

/// Of an object that belongs to no namespace.
pub fn cluster_wide() -> Field {
    declare(stored().adjust("generate_name", |prefix| prefix.conflicts_with(&["name"])))
}

/// Of an object in a namespace.
pub fn namespaced() -> Field {
    declare(stored().and([namespace().replaces()]))
}

/// Of a template, which is no object itself, so that nothing in it replaces and the server fills nothing in.
pub fn template() -> Field {
    declare(fields())
}

/// Of a template that may name a namespace, which its controller disregards.
pub fn namespaced_template() -> Field {
    declare(fields().and([namespace().without_default().doc("A namespace. What is made stays in its owner's.")]))
}

/// Of an object that a data source finds by name.
pub fn looked_up(namespaced: bool) -> Field {
    let fields = fields().and(namespaced.then(namespace));
    declare(fields.map_fields(|field| if field.is_settable() { field.optional_computed() } else { field }))
}

/// Labels and annotations alone.
pub fn labels_and_annotations() -> Block {
    Block::new([
        string_map("annotations")
            .example(json!({"example.test/note": "one"}))
            .example(json!({"owner": "two"}))
            .doc("Free-form notes for tools and people."),
        labels("labels").doc("What selectors find the object by."),
    ])
    .rule(check_keys)
}

/// Labels, or what a selector asks of them.
pub fn labels(name: &'static str) -> Field {
    string_map(name).format(&formats::LABEL_VALUE).example(json!({"app": "one"})).example(json!({"tier": "two"}))
}

/// The cluster gives a job or replication controller without labels those of its template, even after `labels = {}`.
pub fn hide_inherited_labels(call: &Call, object: &mut Json) {
    let is_bare = call.values().at("metadata.labels").is_empty() && !call.is_import();
    if is_bare && object.at("metadata.labels") == object.at("spec.template.metadata.labels") {
        object.take_at("metadata.labels");
    }
}

fn declare(fields: Block) -> Field {
    block("metadata", fields).required().doc("The name, labels and annotations.")
}

fn fields() -> Block {
    labels_and_annotations().and([
        string("name")
            .optional_computed()
            .format(&formats::DNS_SUBDOMAIN)
            .example("one-${n}")
            .example("two-${n}")
            .doc("The name."),
        string("generate_name").format(&formats::NAME_PREFIX).doc("Without `name`: the start of a random name."),
        integer("generation").computed().doc("Counts the changes of the desired state."),
        string("resource_version").computed().doc("An opaque value that changes with every write."),
        string("uid").computed().doc("Tells the object from earlier ones of the same name."),
    ])
}

fn stored() -> Block {
    fields()
        .adjust("name", Field::replaces)
        .adjust("generate_name", Field::replaces)
        .adjust("generation", Field::changes_on_update)
        .adjust("resource_version", Field::changes_on_update)
        .adjust("uid", Field::always_returned)
        .at_least_one_of(&["name", "generate_name"])
}

fn namespace() -> Field {
    string("namespace")
        .default("default")
        .format(&formats::DNS_LABEL)
        .example("default")
        .example("kube-public")
        .doc("The namespace that holds the object.")
}

/// The rule for the keys of labels and annotations.
pub fn check_keys(metadata: &Value, report: &mut Report<'_>) {
    for (map, any_case) in [("labels", false), ("annotations", true)] {
        for (key, _) in metadata.get(map).entries() {
            if !formats::is_qualified_name(&if any_case { key.to_lowercase() } else { key.to_owned() }) {
                let rule = "at most 63 letters, digits, `-`, `_` and `.`, after an optional domain and `/`";
                report.error(map, format!("has the key {key:?}. A key must be {rule}."));
            }
        }
    }
}
