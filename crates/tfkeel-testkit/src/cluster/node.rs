//! A simulated node: it reports what a scheduler and a kubelet would, and runs no container.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use super::api::Api;
use crate::background;

/// A pod with this image fails: its containers exit with status 1.
pub const FAILING_IMAGE: &str = "simulated.invalid/fails";
/// A pod with this image runs until it is deleted, and never becomes ready.
pub const NEVER_READY_IMAGE: &str = "simulated.invalid/never-ready";
/// The name of the cluster's only node.
pub const NODE_NAME: &str = "simulated";

const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);

/// Serves pods until it is dropped.
pub(super) struct Node(JoinHandle<()>);

impl Node {
    pub(super) fn join(api: &Api) -> Result<Self> {
        let labels = json!({"kubernetes.io/hostname": NODE_NAME, "kubernetes.io/os": "linux"});
        let node = json!({
            "metadata": {"name": NODE_NAME, "labels": labels},
            "status": {"conditions": [{"type": "Ready", "status": "True"}]},
        });
        let (registrar, api) = (api.clone(), api.clone());
        background::wait(async move { registrar.send(Method::POST, "/api/v1/nodes", Some(node)).await?.success() })?
            .context("could not register the simulated node")?;
        Ok(Self(background::runtime()?.spawn(async move {
            // A new watch begins with every pod, so whatever an error interrupted is tried again.
            loop {
                if serve_pods(&api).await.is_err() {
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        })))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn serve_pods(api: &Api) -> Result<()> {
    let mut watch = api.watch("/api/v1/pods").await?;
    while let Some(event) = watch.next().await? {
        let exists = matches!(text(&event, "/type"), Some("ADDED" | "MODIFIED"));
        if let Some((method, path, body)) = event.get("object").filter(|_| exists).and_then(next_request) {
            let reply = api.send(method, &path, Some(body)).await?;
            // A refusal means that the pod has changed or gone, which a later event reports.
            if reply.status >= 500 {
                reply.success()?;
            }
        }
    }
    Ok(())
}

/// The request that takes a pod one step further, if it has anywhere to go.
fn next_request(pod: &Value) -> Option<(Method, String, Value)> {
    let (name, uid) = (text(pod, "/metadata/name")?, text(pod, "/metadata/uid")?);
    let path = format!("/api/v1/namespaces/{}/pods/{name}", text(pod, "/metadata/namespace")?);
    let phase = text(pod, "/status/phase")?;
    let report = |fate: Fate| {
        let patch = json!({"metadata": {"uid": uid}, "status": fate.status(pod)});
        (Method::PATCH, format!("{path}/status"), patch)
    };

    if let Some(grace) = pod.pointer("/metadata/deletionGracePeriodSeconds") {
        // A job's controller keeps its finalizer on a pod until the pod has ended.
        if matches!(phase, "Pending" | "Running") {
            return Some(report(Fate::Failed));
        }
        return (grace != 0)
            .then(|| (Method::DELETE, path, json!({"gracePeriodSeconds": 0, "preconditions": {"uid": uid}})));
    }
    if text(pod, "/spec/nodeName").is_none() {
        let binding = json!({"metadata": {"name": name, "uid": uid}, "target": {"kind": "Node", "name": NODE_NAME}});
        return Some((Method::POST, format!("{path}/binding"), binding));
    }
    (phase == "Pending").then(|| report(Fate::of(pod)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Ready,
    NeverReady,
    Succeeded,
    Failed,
}

impl Fate {
    fn of(pod: &Value) -> Self {
        let uses = |image: &str| {
            containers(pod).filter_map(|container| text(container, "/image")).any(|used| used.starts_with(image))
        };
        if uses(FAILING_IMAGE) {
            Self::Failed
        } else if uses(NEVER_READY_IMAGE) {
            Self::NeverReady
        } else if text(pod, "/spec/restartPolicy") == Some("Always") {
            Self::Ready
        } else {
            Self::Succeeded
        }
    }

    fn status(self, pod: &Value) -> Value {
        // Pods take no time here.
        let time = text(pod, "/metadata/creationTimestamp");
        let exit = |code: i32| json!({"terminated": {"exitCode": code, "startedAt": time, "finishedAt": time}});
        let (phase, state) = match self {
            Self::Ready | Self::NeverReady => ("Running", json!({"running": {"startedAt": time}})),
            Self::Succeeded => ("Succeeded", exit(0)),
            Self::Failed => ("Failed", exit(1)),
        };
        let ready = self == Self::Ready;
        let readiness = if ready { "True" } else { "False" };
        let container_status =
            |it: &Value| json!({"name": it.get("name"), "image": it.get("image"), "ready": ready, "state": state});
        json!({
            "phase": phase,
            "startTime": time,
            "conditions": [{"type": "Ready", "status": readiness, "lastTransitionTime": time}],
            "containerStatuses": containers(pod).map(container_status).collect::<Vec<_>>(),
        })
    }
}

fn containers(pod: &Value) -> impl Iterator<Item = &Value> {
    pod.pointer("/spec/containers").and_then(Value::as_array).into_iter().flatten()
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}
