//! Configurations of mutating and validating webhooks.

use tfkeel_sdk::prelude::*;

use super::{API_VERSION, failure_policy, match_policy, rule};
use crate::{
    Client,
    shared::{selector, service_call},
    typed::Kind,
};

const MUTATING: Kind = Kind::cluster_wide(API_VERSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
const VALIDATING: Kind =
    Kind::cluster_wide(API_VERSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");

pub fn mutating() -> Resource<Client> {
    MUTATING.resource("Webhooks that may change objects before they are stored.", MUTATING.with([mutators()]), ())
}

pub fn validating() -> Resource<Client> {
    VALIDATING.resource("Webhooks that may refuse requests.", VALIDATING.with([webhooks([])]), ())
}

pub fn data_source() -> DataSource<Client> {
    MUTATING
        .data_source("Existing mutating webhooks. If there are none, `webhook` is null.", [mutators().computed()])
        .tried_with("metadata.name", "${kubernetes_mutating_webhook_configuration_v1.metadata.name}")
}

fn mutators() -> Field {
    webhooks([string("reinvocation_policy")
        .default("Never")
        .one_of(&["IfNeeded", "Never"])
        .doc("Whether it is called again after other webhooks have changed the object.")])
}

fn webhooks(more: impl IntoIterator<Item = Field>) -> Field {
    let webhook = Block::new([
        string("name").required().example("one.example.test").example("two.example.test").doc("Its name, a domain."),
        block("client_config", client_config()).required().doc("Where it is."),
        blocks("rule", rule().adjust("scope", |scope| scope.default("*")))
            .at("rules")
            .doc("The requests that it sees."),
        block("namespace_selector", selector::fields())
            .read_by(|webhook, held| unless_implied(webhook.at("namespaceSelector"), held.get("namespace_selector")))
            .doc("Only requests in these namespaces."),
        block("object_selector", selector::fields())
            .read_by(|webhook, held| unless_implied(webhook.at("objectSelector"), held.get("object_selector")))
            .doc("Only requests for these objects."),
        string_list("admission_review_versions").example("v1").example("v1beta1").doc("The versions that it speaks."),
        string("side_effects")
            .one_of(&["None", "NoneOnDryRun", "Some", "Unknown"])
            .doc("Whether it changes anything else. The API accepts only the first two."),
        failure_policy().default("Fail"),
        match_policy().default("Equivalent"),
        integer("timeout_seconds").default(10).between(1, 30).doc("How long the cluster waits for it."),
    ]);
    let named = |name| {
        let place = json!({"url": "https://one.invalid/check"});
        json!({"name": name, "client_config": [place], "admission_review_versions": ["v1"], "side_effects": "None"})
    };
    blocks("webhook", webhook.and(more))
        .at("webhooks")
        .required()
        .key(&["name"])
        .example(named("one.example.test"))
        .example(json!([named("two.example.test"), named("one.example.test")]))
        .doc("The webhooks.")
}

fn client_config() -> Block {
    let path = string("path").example("/one").example("/two").doc("The path of its requests.");
    Block::new([
        string("url")
            .matches("^(?i:https)://[^/@?#]+(/[^?#]*)?$", "an https URL without a user, a query or a fragment")
            .example("https://one.invalid/check")
            .example("https://two.invalid/check")
            .doc("Its URL, if it is outside the cluster."),
        block("service", service_call::service().and([path])).doc("Its service, if it is in the cluster."),
        service_call::ca_bundle(),
    ])
    .exactly_one_of(&["url", "service"])
}

/// The server stores an empty selector in place of none.
fn unless_implied(selector: &Json, held: &Value) -> Option<Json> {
    (*selector != json!({}) || !held.is_empty()).then(|| selector.clone())
}
