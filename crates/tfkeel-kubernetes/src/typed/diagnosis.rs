//! What the cluster can tell of why a wait failed.

use std::collections::BTreeSet;

use tfkeel_sdk::{prelude::*, wait};

use crate::{Client, client::ApiPath};

const MOST_PODS: usize = 20;
const MOST_LINES: usize = 3;

/// `error`, with the troubles of the object's pods and its last warning events, as far as they can be read.
pub async fn explained(client: &Client, object: &Json, mut error: Error) -> Error {
    let look = async { Ok(futures::join!(pod_troubles(client, object), warnings(client, object))) };
    let (troubles, warnings) = wait::in_grace(look).await.unwrap_or_default();
    for line in troubles.into_iter().chain(warnings).flatten() {
        error.detail += &format!("\n  {line}");
    }
    error
}

async fn pod_troubles(client: &Client, object: &Json) -> Option<Vec<String>> {
    let labels = object.at("spec.selector.matchLabels").as_object().filter(|labels| !labels.is_empty())?;
    let terms: Vec<_> = labels.iter().filter_map(|(key, value)| Some(format!("{key}={}", value.as_str()?))).collect();
    let pods = ApiPath::new("v1", "pods").within(object.text("metadata.namespace")?);
    let pods = client.list_at_most(&pods.query("labelSelector", terms.join(",")), MOST_PODS).await.ok()?;
    let distinct: BTreeSet<_> = pods.iter().flat_map(troubles_of).collect();
    Some(distinct.into_iter().take(MOST_LINES).collect())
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
            _ => waiting.is_object().then(|| format!("Container {name} is waiting: {}", account(waiting))),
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
