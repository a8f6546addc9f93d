//! A stateful set.

use tfkeel_sdk::prelude::*;

use super::rollout;
use crate::{
    Client,
    pod_spec::{self, template},
    shared::{claim, count, metadata, reference, section},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("apps/v1", "StatefulSet", "statefulsets");

pub fn resource() -> Resource<Client> {
    let spec = [
        template::of_lasting_pods(pod_spec::changeable()),
        template::selector().required(),
        reference("service_name").required().replaces().doc("The headless service that gives the pods their names."),
        rollout::replicas(),
        string("pod_management_policy")
            .optional_computed()
            .one_of(&["OrderedReady", "Parallel"])
            .replaces()
            .doc("Whether pods are added and removed one after another."),
        block("update_strategy", strategy()).doc("How old pods give way to new ones."),
        rollout::history().optional_computed().replaces(),
        blocks("volume_claim_template", claim_template())
            .at("volumeClaimTemplates")
            .doc("Claims, of which each pod gets its own. A change that does not replace the set is refused."),
        section("persistent_volume_claim_retention_policy", retention())
            .cleared_when_removed()
            .doc("What becomes of those claims."),
    ];
    rollout::resource(KIND, "Pods that each keep a name and storage of their own.", spec)
        .tried_with("spec.replicas", "0")
}

fn strategy() -> Block {
    let partition = count("partition", 0).default(0).doc("Pods with a lower number keep their revision.");
    Block::new([
        string("type").default("RollingUpdate").one_of(&["RollingUpdate", "OnDelete"]).doc("The kind of strategy."),
        block("rolling_update", Block::new([partition])).doc("The extent of a `RollingUpdate`."),
    ])
}

fn retention() -> Block {
    let policy = |name| string(name).default("Retain").one_of(&["Retain", "Delete"]);
    Block::new([
        policy("when_deleted").doc("When the set is deleted."),
        policy("when_scaled").doc("When the set has fewer replicas."),
    ])
}

/// The cluster allows no change here. Replacing the set would stop its pods and leave their claims as they are, so a
/// new size or label is left for the cluster to refuse.
fn claim_template() -> Block {
    let refused = |field: Field| field.exempt(Law::Settles, "The cluster refuses to change a claim template.");
    let names = |metadata: Block| {
        metadata
            .map_fields(|field| if field.is_settable() { field.replaces() } else { field })
            .adjust("name", Field::needed)
            .adjust("namespace", |namespace| namespace.default("default"))
            .adjust("labels", |labels| refused(labels.updates_in_place()))
            .adjust("annotations", |annotations| refused(annotations.updates_in_place()))
    };
    let spec = claim::spec()
        .map_fields(Field::replaces)
        .adjust("resources", Field::updates_in_place)
        .adjust("resources.limits", Field::replaces)
        .adjust("resources.requests", refused);
    Block::new([
        metadata::namespaced_template().map_block(names),
        block("spec", spec).required().doc("What each claim asks for."),
    ])
}
