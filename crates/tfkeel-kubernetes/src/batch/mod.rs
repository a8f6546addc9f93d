//! The kinds of the `batch` API group.

mod job;
mod job_spec;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.twin_resources("kubernetes_job", "kubernetes_job_v1", job::resource)
}
