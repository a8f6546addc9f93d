//! The template from which a controller makes pods.

use tfkeel_sdk::prelude::*;

use crate::shared::{metadata, selector};

/// The template of a controller that keeps its pods running, with this pod `spec`.
pub fn of_lasting_pods(spec: Block) -> Field {
    const REFUSED: &str = "The cluster refuses it for pods that are kept running.";
    let spec = spec
        .adjust("active_deadline_seconds", |deadline| deadline.exempt(Law::NothingIgnored, REFUSED))
        .adjust("restart_policy", |policy| policy.one_of(&["Always"]).exempt(Law::NothingIgnored, REFUSED));
    let fields = Block::new([
        metadata::namespaced_template().map_block(selectable),
        block("spec", spec).needed().doc("The spec of each pod."),
    ]);
    block("template", fields).required().doc("The pods that it runs.")
}

/// The selector by which a controller finds the pods of its template.
pub fn selector() -> Field {
    let own = json!({"match_labels": {"app": "${n}"}});
    selector::labels("selector").replaces().example(own).doc("The pods that count as its own.")
}

/// The metadata of a template, with examples that the examples of a selector match.
pub fn selectable(metadata: Block) -> Block {
    metadata.adjust("labels", |labels| {
        labels
            .needed()
            .without_examples()
            .example(json!({"app": "${n}", "tier": "${n}"}))
            .example(json!({"app": "${n}", "tier": "${n}", "track": "stable"}))
    })
}

/// Upgrades a state of version 0 that has such a template.
pub fn upgrade(state: &mut Json) {
    super::upgrade_resources(state, "spec[0].template[0].spec[0]");
}
