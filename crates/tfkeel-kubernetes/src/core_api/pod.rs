//! A pod that no controller owns.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    pod_spec,
    typed::{Conduct, Kind, account},
};

const KIND: Kind = Kind::namespaced("v1", "Pod", "pods");
const PHASES: &[&str] = &["Pending", "Running", "Succeeded", "Failed", "Unknown"];
const TOKEN_FOLDER: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const DEFAULT_TOLERATION_SECONDS: i64 = 300;

/// The taints, after `node.kubernetes.io/`, for which admission may give a pod tolerations.
const NODE_TAINTS: [&str; 7] = [
    "not-ready",
    "unreachable",
    "unschedulable",
    "memory-pressure",
    "disk-pressure",
    "network-unavailable",
    "pid-pressure",
];

pub fn resource() -> Resource<Client> {
    const MUST_EXIST: &str = "Admission refuses a pod whose class does not exist.";
    let spec = pod_spec::fixed()
        .adjust("active_deadline_seconds", |deadline| deadline.replaces_if(is_extended))
        .adjust("service_account_name", |account| account.without_examples().example("default"))
        .adjust("runtime_class_name", |class| class.exempt(Law::NothingIgnored, MUST_EXIST))
        // Admission fills in the cluster's default class.
        .adjust("priority_class_name", |class| {
            class.cleared_when_removed().without_examples().example("system-node-critical")
        });
    let fields = KIND.with([
        block("spec", spec).required().doc("What it runs. Nearly any change replaces the pod."),
        string_list("target_state")
            .one_of(PHASES)
            .at_least(1)
            .local()
            .doc("The phases, of which a create waits for one; `Running` if unset."),
    ]);
    KIND.resource("Containers that run together on one node.", fields, Pod)
        .timeouts(Timeouts::minutes(5, 20, 20, 5))
        .upgrade(|state| pod_spec::upgrade_resources(state, "spec[0]"))
        .tried_with("metadata.namespace", "${kubernetes_namespace_v1.metadata.name}")
}

pub fn data_source() -> DataSource<Client> {
    let without_token = |pod: &Json, _: &Value| {
        let mut spec = pod.at("spec").clone();
        hide_token(&mut spec, &Value::Null);
        Some(spec)
    };
    let fields = [
        block("spec", pod_spec::fixed()).computed().read_by(without_token).doc("What it runs."),
        string("status").at("status.phase").computed().doc("Its phase."),
    ];
    KIND.data_source("An existing pod. If there is none, `spec` and `status` are null.", fields)
        .tried_with("metadata.name", "${kubernetes_pod_v1.metadata.name}")
        .tried_with("metadata.namespace", "${kubernetes_pod_v1.metadata.namespace}")
}

/// A pod's deadline can only come closer.
fn is_extended(old: &Value, new: &Value) -> bool {
    !old.is_zero() && (new.is_zero() || new.as_i64() > old.as_i64())
}

struct Pod;

#[async_trait]
impl Conduct for Pod {
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, written: Json) -> Result<Json> {
        let mut wanted: Vec<&str> = call.values().texts("target_state").collect();
        if wanted.is_empty() {
            wanted.push("Running");
        }
        if !call.prior().is_null() || wanted.contains(&"Pending") {
            return Ok(written);
        }
        let judge = |pod: Option<&Json>| match pod {
            Some(pod) => progress(path, pod, &wanted),
            None => Err(Error::new(format!("{path} is gone"), "It was deleted before it started. Apply again.")),
        };
        client.wait_until(path, &format!("{path} to be {}", wanted.join(" or ")), judge).await
    }

    fn conceal(&self, call: &mut Call, pod: &mut Json) {
        let (Some(spec), held) = (pod.at_mut("spec"), call.values().at("spec")) else { return };
        hide_token(spec, held);
        hide_node_tolerations(spec, held);
        if spec.flag("hostNetwork") {
            hide_host_ports(spec, held);
        }
    }
}

fn progress(path: &ApiPath, pod: &Json, wanted: &[&str]) -> Result<Progress<Json>> {
    match pod.text("status.phase").unwrap_or("Pending") {
        phase if wanted.contains(&phase) => Ok(Progress::Done(pod.clone())),
        // It has run, if too briefly to be seen.
        "Succeeded" if wanted.contains(&"Running") => Ok(Progress::Done(pod.clone())),
        phase @ ("Succeeded" | "Failed") => {
            let detail =
                format!("{path} is {phase}, and will never be {}. {}", wanted.join(" or "), account(pod.at("status")));
            Err(Error::new("The pod has ended", detail.trim_end()))
        }
        phase => Ok(Progress::Waiting(format!("it is {phase}"))),
    }
}

fn elements<'a>(parent: &'a mut Json, list: &str) -> Option<&'a mut Vec<Json>> {
    parent.at_mut(list).and_then(Json::as_array_mut)
}

fn holds(held: &Value, list: &str, key: &str, text: &str) -> bool {
    held.at(list).items().iter().any(|element| element.text(key).unwrap_or_default() == text)
}

/// Admission mounts the service account's token in every container.
fn hide_token(spec: &mut Json, held: &Value) {
    let secret = format!("{}-token-", spec.text("serviceAccountName").unwrap_or("default"));
    let is_own = |element: &Json| {
        let Some(name) = element.text("name") else {
            // A gap in a reply must not replace the pod.
            return element.text("mountPath") != Some(TOKEN_FOLDER)
                && element.text("projected.sources[1].configMap.name") != Some("kube-root-ca.crt");
        };
        let is_token =
            name.starts_with("kube-api-access") || name.strip_prefix(&secret).is_some_and(|suffix| suffix.len() == 5);
        !is_token || holds(held, "volume", "name", name)
    };
    elements(spec, "volumes").into_iter().for_each(|volumes| volumes.retain(is_own));
    for list in ["containers", "initContainers"] {
        for container in elements(spec, list).into_iter().flatten() {
            elements(container, "volumeMounts").into_iter().for_each(|mounts| mounts.retain(is_own));
        }
    }
}

fn hide_node_tolerations(spec: &mut Json, held: &Value) {
    let Some(tolerations) = elements(spec, "tolerations") else { return };
    tolerations.retain(|toleration| {
        let key = toleration.text("key").unwrap_or_default();
        let is_added = key.strip_prefix("node.kubernetes.io/").is_some_and(|taint| NODE_TAINTS.contains(&taint))
            || key.is_empty() && toleration.at("tolerationSeconds") == DEFAULT_TOLERATION_SECONDS;
        !is_added || holds(held, "toleration", "key", key)
    });
}

/// On the node's network, the server makes each port a host port.
fn hide_host_ports(spec: &mut Json, held: &Value) {
    for (list, name) in [("containers", "container"), ("initContainers", "init_container")] {
        let ports = held.at(name).items().iter().flat_map(|container| container.get("port").items());
        let configured: Vec<i64> = ports.filter_map(|port| port.get("host_port").as_i64()).collect();
        let containers = elements(spec, list).into_iter().flatten();
        for port in containers.filter_map(|container| elements(container, "ports")).flatten() {
            if port.at("hostPort").as_i64().is_some_and(|number| !configured.contains(&number)) {
                port.take_at("hostPort");
            }
        }
    }
}
