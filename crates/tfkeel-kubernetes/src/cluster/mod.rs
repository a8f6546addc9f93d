//! The cluster's own settings and limits, and facts about it.

mod api_service;
mod facts;
mod limit_range;
mod nodes;
mod priority_class;
mod quota;
mod runtime_class;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_api_service", "kubernetes_api_service_v1", api_service::resource)
        .twin_resources("kubernetes_limit_range", "kubernetes_limit_range_v1", limit_range::resource)
        .twin_resources("kubernetes_priority_class", "kubernetes_priority_class_v1", priority_class::resource)
        .twin_resources("kubernetes_resource_quota", "kubernetes_resource_quota_v1", quota::resource)
        .resource("kubernetes_runtime_class_v1", runtime_class::resource)
        .data_source("kubernetes_all_namespaces", facts::all_namespaces)
        .data_source("kubernetes_nodes", nodes::data_source)
        .data_source("kubernetes_server_version", facts::server_version)
}
