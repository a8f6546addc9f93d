//! The horizontal pod autoscaler, under its four names.

mod autoscaler;
mod metric;

use tfkeel_sdk::Provider;

use crate::Client;

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    const UNVERSIONED: &str = "kubernetes_horizontal_pod_autoscaler";
    const BETA: &str = "kubernetes_horizontal_pod_autoscaler_v2beta2";
    const ADVICE: &str =
        "Use kubernetes_horizontal_pod_autoscaler_v2. A `moved` block takes the object there without a change.";
    provider
        .resource(UNVERSIONED, || autoscaler::unversioned().deprecated(ADVICE))
        .resource(BETA, autoscaler::v2beta2)
        .resource("kubernetes_horizontal_pod_autoscaler_v1", || autoscaler::v1().moved_from(UNVERSIONED))
        .resource("kubernetes_horizontal_pod_autoscaler_v2", || {
            autoscaler::v2().moved_from(UNVERSIONED).moved_from(BETA)
        })
}
