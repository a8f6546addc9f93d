//! What checks and changes objects on their way into the cluster.
//!
//! The examples name a group that no cluster has, so that generated tests intercept nothing.

mod policy;
mod webhook;

use tfkeel_sdk::{Provider, prelude::*};

use crate::Client;

type Declare = fn() -> Resource<Client>;

const API_VERSION: &str = "admissionregistration.k8s.io/v1";

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    let provider = provider
        .resource("kubernetes_validating_admission_policy_v1", policy::resource)
        .data_source("kubernetes_mutating_webhook_configuration_v1", webhook::data_source);
    let twins: [(_, _, Declare); 2] = [
        (
            "kubernetes_mutating_webhook_configuration",
            "kubernetes_mutating_webhook_configuration_v1",
            webhook::mutating,
        ),
        (
            "kubernetes_validating_webhook_configuration",
            "kubernetes_validating_webhook_configuration_v1",
            webhook::validating,
        ),
    ];
    twins.into_iter().fold(provider, |provider, (old, current, declare)| {
        // Upstream could not take back the state of an unversioned one that had an identity.
        let former = move || {
            let mut former = declare().deprecated(format!("Use {current}. A `moved` block takes the object there."));
            former.identity = None;
            former
        };
        provider.resource(old, former).resource(current, move || declare().moved_from(old))
    })
}

/// Which requests a webhook or a policy sees.
fn rule() -> Block {
    let list = |name| string_list(name).required().at_least(1);
    Block::new([
        list("api_groups").example("one.example.test").example("two.example.test").doc("The API groups, or `*`."),
        list("api_versions").example("v1").example("v2").doc("Their versions, or `*`."),
        list("operations").one_of(&["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]).doc("The operations."),
        list("resources").example("widgets").example("gadgets").doc("The resources, such as `pods` or `pods/log`."),
        string("scope").one_of(&["Cluster", "Namespaced", "*"]).doc("Whether they are in namespaces; `*` if unset."),
    ])
}

fn failure_policy() -> Field {
    string("failure_policy").one_of(&["Ignore", "Fail"]).doc("What becomes of a request if the check itself fails.")
}

fn match_policy() -> Field {
    string("match_policy")
        .one_of(&["Exact", "Equivalent"])
        .doc("Whether a rule also matches the same resource in other versions; `Equivalent` if unset.")
}
