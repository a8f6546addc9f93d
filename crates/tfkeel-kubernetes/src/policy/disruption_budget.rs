//! A pod disruption budget.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    shared::{pod_count, selector},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets").without_identity();

pub fn resource() -> Resource<Client> {
    declare(selector::labels("selector").doc("The pods. An empty selector stands for all in the namespace."))
}

/// The type of `policy/v1beta1`, which clusters no longer serve. It differs only in what an empty selector means.
pub fn unversioned() -> Resource<Client> {
    let selector = selector::labels("selector")
        .map_block(|selector| selector.at_least_one_of(&["match_labels", "match_expressions"]));
    declare(selector.doc("The pods. It may not be empty, which once stood for none and now stands for all."))
}

fn declare(selector: Field) -> Resource<Client> {
    let spec = Block::new([
        selector.required(),
        pod_count("min_available").conflicts_with(&["max_unavailable"]).doc("How many must stay available."),
        pod_count("max_unavailable").doc("How many may be unavailable."),
    ]);
    let fields = KIND.with([block("spec", spec).required().replaces().doc("The pods, and their limit.")]);
    KIND.resource("A limit on how many pods may be evicted at once.", fields, ())
}
