//! The kinds of the `batch` API group.

mod cron_job;
mod job;
mod job_spec;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    const ADVICE: &str = "Use kubernetes_cron_job_v1. A `moved` block takes the object there without a change.";
    provider
        .twin_resources("kubernetes_job", "kubernetes_job_v1", job::resource)
        .resource("kubernetes_cron_job", || cron_job::unversioned().deprecated(ADVICE))
        .resource("kubernetes_cron_job_v1", || cron_job::resource().moved_from("kubernetes_cron_job"))
}
