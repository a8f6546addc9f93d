//! Whether a workload has rolled out, by the counts in its status.

use tfkeel_sdk::prelude::*;

pub(super) const KINDS: [&str; 3] = ["Deployment", "DaemonSet", "StatefulSet"];

/// What is still to happen; `None` once the rollout is complete. It fails if the controller has given up.
pub fn pending(workload: &Json) -> Result<Option<String>> {
    let count = |path| workload.at(path).as_i64().unwrap_or_default();
    let short = |path, wanted, state: &str| {
        (count(path) < wanted).then(|| format!("{} of {wanted} pods are {state}", count(path)))
    };
    if count("status.observedGeneration") < count("metadata.generation") {
        return Ok(Some("its controller has not seen the change".to_owned()));
    }
    // With this strategy, pods are updated only as someone deletes them.
    let rolls = workload.text("spec.updateStrategy.type") != Some("OnDelete");
    let replicas = count("spec.replicas");
    Ok(match workload.text("kind") {
        Some("DaemonSet") => {
            let nodes = count("status.desiredNumberScheduled");
            let outdated = short("status.updatedNumberScheduled", nodes, "up to date").filter(|_| rolls);
            outdated.or_else(|| short("status.numberAvailable", nodes, "available"))
        }
        Some("StatefulSet") => {
            let to_update = replicas - count("spec.updateStrategy.rollingUpdate.partition");
            let outdated = short("status.updatedReplicas", to_update, "up to date").filter(|_| rolls);
            let surplus = count("status.replicas") - replicas;
            outdated
                .or_else(|| (surplus > 0).then(|| format!("{surplus} old pods are still running")))
                .or_else(|| short("status.readyReplicas", replicas, "ready"))
        }
        _ => {
            let progress = workload.at("status.conditions[type=Progressing]");
            if progress.text("reason") == Some("ProgressDeadlineExceeded") {
                let detail = format!("{} Look at its pods' events.", progress.text("message").unwrap_or_default());
                return Err(Error::new("The rollout has stalled", detail));
            }
            let old = count("status.replicas") - count("status.updatedReplicas");
            let obstacle = workload.text("status.conditions[type=ReplicaFailure].message");
            short("status.updatedReplicas", replicas, "up to date")
                .or_else(|| (old > 0).then(|| format!("{old} old pods are still running")))
                .or_else(|| short("status.availableReplicas", replicas, "available"))
                .map(|seen| obstacle.map_or_else(|| seen.clone(), |obstacle| format!("{seen}: {obstacle}")))
        }
    })
}
