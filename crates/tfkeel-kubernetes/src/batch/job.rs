//! A job.

use tfkeel_sdk::prelude::*;

use super::job_spec;
use crate::{
    Client,
    client::{ApiPath, Progress},
    pod_spec::template,
    shared::metadata,
    typed::{Conduct, Kind, account},
};

const KIND: Kind = Kind::namespaced("batch/v1", "Job", "jobs");

/// By these the cluster ties a job to its pods.
const GENERATED_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];

pub fn resource() -> Resource<Client> {
    let fields = KIND.with([
        block("spec", job_spec::fixed()).required().doc("What it runs, and how often."),
        boolean("wait_for_completion").default(true).local().doc("Whether an apply waits until the job has succeeded."),
    ]);
    KIND.resource("Pods that run to completion.", fields.adjust("metadata.labels", Field::optional_computed), Job)
        .timeouts(Timeouts::minutes(1, 20, 1, 1))
        .upgrade(template::upgrade)
        .tried_with("spec.parallelism", 0)
}

struct Job;

#[async_trait]
impl Conduct for Job {
    const DELETES_DEPENDANTS_FIRST: bool = true;

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, written: Json) -> Result<Json> {
        if !call.flag("wait_for_completion") {
            return Ok(written);
        }
        let expires = call.text("spec.ttl_seconds_after_finished").is_some();
        let judge = |job: Option<&Json>| match job {
            Some(job) => progress(path, job),
            None if expires => Ok(Progress::Done(written.clone())),
            None => Err(Error::new(format!("{path} is gone"), "It was deleted before it completed. Apply again.")),
        };
        client.wait_until(path, &format!("the completion of {path}"), judge).await
    }

    fn is_settled(&self, job: &Json) -> bool {
        is_complete(job)
    }

    fn conceal(&self, call: &mut Call, job: &mut Json) {
        metadata::hide_inherited_labels(call, job);
        for (stored, held) in [
            ("metadata.labels", "metadata.labels"),
            ("spec.template.metadata.labels", "spec.template.metadata.labels"),
            ("spec.selector.matchLabels", "spec.selector.match_labels"),
        ] {
            let (Some(Json::Object(labels)), held) = (job.at_mut(stored), call.values().at(held)) else { continue };
            labels.retain(|key, _| held.get(key).as_str().is_some() || !GENERATED_LABELS.contains(&key.as_str()));
        }
    }
}

fn is_complete(job: &Json) -> bool {
    job.text("status.conditions[type=Complete].status") == Some("True")
}

fn progress(path: &ApiPath, job: &Json) -> Result<Progress<Json>> {
    let failed = job.at("status.conditions[type=Failed]");
    if failed.text("status") == Some("True") {
        return Err(Error::new("The job failed", format!("{path} is in failed state. {}", account(failed))));
    }
    if is_complete(job) {
        return Ok(Progress::Done(job.clone()));
    }
    let [active, succeeded, failed] =
        ["status.active", "status.succeeded", "status.failed"].map(|pods| job.at(pods).as_i64().unwrap_or(0));
    Ok(Progress::Waiting(format!("pods: {active} active, {succeeded} succeeded, {failed} failed")))
}
