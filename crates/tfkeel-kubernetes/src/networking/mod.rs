//! Services, and how traffic reaches them.

mod endpoint_slice;
mod endpoints;
mod ingress;
mod ingress_class;
mod load_balancer;
mod network_policy;
mod service;
mod service_type;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_service", "kubernetes_service_v1", service::resource)
        .twin_resources("kubernetes_endpoints", "kubernetes_endpoints_v1", endpoints::resource)
        .twin_resources("kubernetes_ingress_class", "kubernetes_ingress_class_v1", ingress_class::resource)
        .twin_resources("kubernetes_network_policy", "kubernetes_network_policy_v1", network_policy::resource)
        .resource("kubernetes_endpoint_slice_v1", endpoint_slice::resource)
        .resource("kubernetes_ingress", ingress::former_resource)
        .resource("kubernetes_ingress_v1", ingress::resource)
        .twin_data_sources("kubernetes_service", "kubernetes_service_v1", service::data_source)
        .data_source("kubernetes_endpoints_v1", endpoints::data_source)
        .data_source("kubernetes_endpoint_slice_v1", endpoint_slice::data_source)
        .data_source("kubernetes_ingress", ingress::former_data_source)
        .data_source("kubernetes_ingress_v1", ingress::data_source)
}

fn protocol() -> Field {
    string("protocol").default("TCP").one_of(&["UDP", "TCP", "SCTP"]).doc("The protocol.")
}
