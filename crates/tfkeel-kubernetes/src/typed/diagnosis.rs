//! What the cluster can tell of why a wait failed.

use std::collections::BTreeSet;

use tfkeel_sdk::{prelude::*, wait};

use crate::{Client, client::ApiPath};

const MOST_PODS: usize = 20;
const MOST_LINES: usize = 3;

/// `error`, with the object's failing conditions, the troubles of its pods and the last warning events of both, as far
/// as they can be read.
pub async fn explained(client: &Client, path: &ApiPath, written: Json, mut error: Error) -> Error {
    let look = async {
        let object = client.get(path).await.ok().flatten().unwrap_or(written);
        let (of_pods, warnings) = futures::join!(pod_troubles(client, &object), warnings(client, &object));
        Ok([Some(failing_conditions(&object)), of_pods, warnings])
    };
    for line in wait::in_grace(look).await.unwrap_or_default().into_iter().flatten().flatten() {
        error.detail += &format!("\n  {line}");
    }
    error
}

fn failing_conditions(object: &Json) -> Vec<String> {
    let failing = [("ReplicaFailure", "True"), ("Available", "False")].into_iter().filter_map(|(name, status)| {
        let condition = object.at(&format!("status.conditions[type={name}]"));
        (condition.text("status") == Some(status)).then(|| format!("{name} is {status}: {}", account(condition)))
    });
    failing.collect()
}

async fn pod_troubles(client: &Client, object: &Json) -> Option<Vec<String>> {
    let selector = match object.text("kind")? {
        "Pod" => return Some(troubles_of(object)),
        "ReplicationController" => selector_text(&json!({"matchLabels": object.at("spec.selector")})),
        "PersistentVolumeClaim" => return None,
        _ => selector_text(object.at("spec.selector")),
    };
    let pods = ApiPath::new("v1", "pods").within(object.text("metadata.namespace")?).query("labelSelector", selector?);
    let pods = client.list_at_most(&pods, MOST_PODS).await.ok()?;
    let distinct: BTreeSet<_> = pods.iter().flat_map(troubles_of).collect();
    let of_first = match pods.iter().find(|pod| !troubles_of(pod).is_empty()) {
        Some(pod) => warnings(client, pod).await.unwrap_or_default(),
        None => Vec::new(),
    };
    Some(distinct.into_iter().take(MOST_LINES).chain(of_first).collect())
}

/// A label selector as a query has it; `None` if it is empty.
fn selector_text(selector: &Json) -> Option<String> {
    let labels = selector.at("matchLabels").as_object().into_iter().flatten();
    let expressions = selector.items("matchExpressions").iter().filter_map(|expression| {
        let key = expression.text("key")?;
        let values: Vec<_> = expression.items("values").iter().filter_map(Json::as_str).collect();
        Some(match expression.text("operator")? {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!("{key} {} ({})", operator.to_lowercase(), values.join(",")),
        })
    });
    let equalities = labels.filter_map(|(key, value)| Some(format!("{key}={}", value.as_str()?)));
    Some(equalities.chain(expressions).collect::<Vec<_>>().join(",")).filter(|text| !text.is_empty())
}

fn troubles_of(pod: &Json) -> Vec<String> {
    let unscheduled = Some(pod.at("status.conditions[type=PodScheduled]"))
        .filter(|condition| condition.text("status") == Some("False"))
        .map(|condition| format!("A pod has no node: {}", account(condition)));
    let containers = pod.items("status.initContainerStatuses").iter().chain(pod.items("status.containerStatuses"));
    let stuck = containers.filter_map(|container| {
        let (name, waiting, ended) =
            (container.text("name")?, container.at("state.waiting"), container.at("state.terminated"));
        match ended.at("exitCode").as_i64() {
            // Its last message is the program's own output, which may hold secrets.
            Some(code) if code != 0 => {
                Some(format!("Container {name} exited with {code}: {}", ended.text("reason").unwrap_or("Error")))
            }
            _ if waiting.is_object() => Some(format!("Container {name} is waiting: {}", account(waiting))),
            _ => (container.at("state.running").is_object() && !container.flag("ready"))
                .then(|| format!("Container {name} runs, but is not ready")),
        }
    });
    unscheduled.into_iter().chain(stuck).collect()
}

async fn warnings(client: &Client, object: &Json) -> Option<Vec<String>> {
    let selector = format!("type=Warning,involvedObject.uid={}", object.text("metadata.uid")?);
    let events = ApiPath::new("v1", "events").within(object.text("metadata.namespace").unwrap_or("default"));
    let mut events = client.list(&events.query("fieldSelector", selector)).await.ok()?;
    events.sort_by_key(|event| event.text("lastTimestamp").or(event.text("eventTime")).map(str::to_owned));
    Some(events.iter().rev().take(MOST_LINES).map(|event| format!("Warning event: {}", account(event))).collect())
}

/// The reason and message of a condition, state or event.
pub fn account(report: &Json) -> String {
    ["reason", "message"].iter().filter_map(|part| report.text(part)).collect::<Vec<_>>().join(": ")
}
