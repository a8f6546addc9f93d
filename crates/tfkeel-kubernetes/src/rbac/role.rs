//! A role, in a namespace or in the whole cluster.

use tfkeel_sdk::prelude::*;

use super::{API_VERSION, declare};
use crate::{Client, shared::selector, typed::Kind};

pub fn namespaced() -> Resource<Client> {
    let rule = rule(string_set).adjust("api_groups", Field::required).adjust("resources", Field::required);
    let rules = blocks("rule", rule).at("rules").required().doc("What it allows.");
    declare(Kind::namespaced(API_VERSION, "Role", "roles"), "Permissions within a namespace.", [rules])
}

pub fn cluster_wide() -> Resource<Client> {
    let urls = string_list("non_resource_urls")
        .at("nonResourceURLs")
        .example("/one")
        .example("/two/*")
        .tried_with("api_groups", Json::Null)
        .tried_with("resources", Json::Null)
        .doc("Paths that are no objects, such as `/healthz`.");
    let reading = json!({"api_groups": [""], "resources": ["pods"], "verbs": ["get"]});
    let rules = blocks("rule", rule(string_list).and([urls]))
        .at("rules")
        .cleared_when_removed()
        .example(reading.clone())
        .example(json!([{"non_resource_urls": ["/one"], "verbs": ["get"]}, reading]))
        .doc("What it allows. With `aggregation_rule`, the cluster fills this in.");
    let selectors = blocks("cluster_role_selectors", selector::fields()).doc("Which roles; one selector must match.");
    let aggregation = block("aggregation_rule", Block::new([selectors]))
        .tried_with("rule", Json::Null)
        .doc("Gives it the rules of other cluster roles.");
    let kind = Kind::cluster_wide(API_VERSION, "ClusterRole", "clusterroles");
    declare(kind, "Permissions for the whole cluster, or for use in any namespace.", [rules, aggregation])
        .tried_with("rule", json!({}))
}

fn rule(strings: fn(&'static str) -> Field) -> Block {
    Block::new([
        strings("api_groups").example("").example("apps").doc("The API groups. The core group is `\"\"`."),
        strings("resources").doc("The resources, such as `pods` or `pods/log`."),
        strings("resource_names").doc("The objects; all if unset."),
        strings("verbs").required().example("get").example("list").doc("The actions, such as `get` or `*`."),
    ])
}
