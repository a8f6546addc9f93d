//! The kinds of the `policy` API group.

mod disruption_budget;

use tfkeel_sdk::Provider;

use crate::Client;

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    const OLD: &str = "kubernetes_pod_disruption_budget";
    provider
        .resource(OLD, || disruption_budget::unversioned().deprecated("Use kubernetes_pod_disruption_budget_v1."))
        .resource("kubernetes_pod_disruption_budget_v1", || disruption_budget::resource().moved_from(OLD))
}
