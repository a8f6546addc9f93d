//! The spec of a pod, which every workload has a template of.

mod container;
pub mod environment;
mod files;
mod probe;
mod projected;
mod scheduling;
mod security;
pub mod storage;
pub mod template;
mod volume;

use std::sync::LazyLock;

use tfkeel_sdk::prelude::*;

use crate::{
    formats,
    shared::{count, metadata, reference, section},
};

static SPEC: LazyLock<Block> = LazyLock::new(declare);

/// The spec in a template whose pods are rolled when it changes.
pub fn changeable() -> Block {
    const TOKEN: &str = "automount_service_account_token";
    const LINKS: &str = "enable_service_links";
    SPEC.clone()
        .adjust(TOKEN, |flag| {
            flag.read_by(|spec, held| or_drift(spec.at("automountServiceAccountToken"), held.get(TOKEN)))
        })
        .adjust(LINKS, |flag| flag.read_by(|spec, held| or_drift(spec.at("enableServiceLinks"), held.get(LINKS))))
}

/// A template that another tool made may leave a flag open. That is neither value, so it reads as a change until an
/// apply has written it; upstream would otherwise plan that write after a switch back.
fn or_drift(flag: &Json, held: &Value) -> Option<Json> {
    flag.as_bool().or(held.as_bool().map(|held| !held)).map(Json::from)
}

/// The spec of a pod itself, in which only the deadline can change.
pub fn fixed() -> Block {
    SPEC.clone().map_fields(Field::replaces).adjust("active_deadline_seconds", Field::updates_in_place)
}

/// Upgrades the pod spec at `path` of a state of version 0, in which `limits` and `requests` were blocks.
pub fn upgrade_resources(state: &mut Json, path: &str) {
    for list in ["container", "init_container"] {
        for container in state.at_mut(&format!("{path}.{list}")).and_then(Json::as_array_mut).into_iter().flatten() {
            for name in ["resources[0].limits", "resources[0].requests"] {
                let Some(amounts) = container.at_mut(name).filter(|amounts| amounts.is_array()) else { continue };
                let block = amounts.at("[0]").as_object().into_iter().flatten();
                let set = block.filter(|(_, amount)| amount.as_str().is_some_and(|amount| !amount.is_empty()));
                *amounts = set.map(|(resource, amount)| (resource.clone(), amount.clone())).collect();
            }
        }
    }
}

fn declare() -> Block {
    let pull_secret = Block::new([reference("name").required().doc("The secret. An empty name is left out.")]);
    let gate = Block::new([reference("condition_type").required().doc("The pod condition that must be true.")]);
    let os = Block::new([string("name").required().one_of(&["linux", "windows"]).doc("The operating system.")]);
    Block::new([
        blocks("container", container::main()).at("containers").key(&["name"]).needed().doc("The containers."),
        blocks("init_container", container::init())
            .at("initContainers")
            .key(&["name"])
            .doc("Containers that run one after another, before the others start."),
        volume::list(),
        blocks("image_pull_secrets", pull_secret)
            .cleared_when_removed()
            .left_out_if_empty()
            .key(&["name"])
            .doc("Secrets with credentials for registries."),
        blocks("readiness_gate", gate)
            .at("readinessGates")
            .cleared_when_removed()
            .doc("Further conditions for the pod to be ready."),
        count("active_deadline_seconds", 1).doc("How long the pod may run before it is failed."),
        string("restart_policy")
            .default("Always")
            .one_of(&["Always", "OnFailure", "Never"])
            .doc("When a container that ended is started again."),
        integer("termination_grace_period_seconds")
            .default(30)
            .between(0, i64::MAX)
            .doc("The time between the signal to stop and the kill."),
        reference("service_account_name").optional_computed().doc("The service account that the pod runs as."),
        boolean("automount_service_account_token").default(true).doc("Whether that account's token is mounted."),
        boolean("enable_service_links").default(true).doc("Whether the namespace's services become variables."),
        // The server stores an empty one for a pod that has none.
        block("security_context", security::of_pod()).doc("Security settings for all containers."),
        boolean("host_ipc").at("hostIPC").default(false).doc("Whether the node's IPC namespace is used."),
        boolean("host_pid").at("hostPID").default(false).doc("Whether the node's process namespace is used."),
        boolean("share_process_namespace").default(false).doc("Whether the containers see each other's processes."),
        section("os", os).doc("What the containers are built for."),
        reference("runtime_class_name").doc("The runtime class."),
        metadata::labels("node_selector").doc("Labels that the node must have."),
    ])
    .and(scheduling::fields())
    .and(network())
}

fn network() -> [Field; 6] {
    let alias = Block::new([
        string("ip").required().format(&format::IP_ADDRESS).doc("The address."),
        string_list("hostnames").required().example(json!(["one.test"])).example(json!(["two.test"])).doc("Its names."),
    ]);
    let option = Block::new([
        reference("name").required().doc("The option's name."),
        string("value").always_sent().doc("Its value, if it takes one."),
    ]);
    let resolver = Block::new([
        string_list("nameservers").format(&format::IP_ADDRESS).doc("Name servers."),
        string_list("searches").format(&formats::DNS_SUBDOMAIN).doc("Domains in which short names are looked up."),
        blocks("option", option).at("options").doc("Options of the resolver."),
    ]);
    [
        boolean("host_network").default(false).doc("Whether the node's network is used."),
        reference("hostname").optional_computed().doc("The host name, if not the pod's name."),
        reference("subdomain").doc("The headless service under which the host name resolves."),
        blocks("host_aliases", alias).doc("Entries for `/etc/hosts`."),
        string("dns_policy")
            .default("ClusterFirst")
            .one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"])
            .doc("Where the resolver's settings come from."),
        section("dns_config", resolver).doc("Additions to those settings."),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_of_amounts_become_maps() {
        let resources = json!([{"limits": [{"cpu": "1", "memory": ""}], "requests": []}]);
        let mut state = json!({"spec": [{"container": [{"resources": resources}, {"resources": []}]}]});
        upgrade_resources(&mut state, "spec[0]");
        let upgraded = json!([{"resources": [{"limits": {"cpu": "1"}, "requests": {}}]}, {"resources": []}]);
        assert_eq!(state, json!({"spec": [{"container": upgraded}]}));
    }
}
