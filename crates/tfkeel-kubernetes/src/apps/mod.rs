//! The kinds of the `apps` API group.

mod daemon_set;
mod deployment;
mod rollout;
mod stateful_set;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_daemonset", "kubernetes_daemon_set_v1", daemon_set::resource)
        .twin_resources("kubernetes_deployment", "kubernetes_deployment_v1", deployment::resource)
        .twin_resources("kubernetes_stateful_set", "kubernetes_stateful_set_v1", stateful_set::resource)
}
