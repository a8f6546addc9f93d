//! The kinds of the core API group.

mod config_map;
mod namespace;
mod pod;
mod replication_controller;
mod secret;
mod service_account;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_config_map", "kubernetes_config_map_v1", config_map::resource)
        .twin_data_sources("kubernetes_config_map", "kubernetes_config_map_v1", config_map::data_source)
        .twin_resources(
            "kubernetes_default_service_account",
            "kubernetes_default_service_account_v1",
            service_account::default_resource,
        )
        .twin_data_sources("kubernetes_service_account", "kubernetes_service_account_v1", service_account::data_source)
        .twin_data_sources("kubernetes_namespace", "kubernetes_namespace_v1", namespace::data_source)
        .twin_resources("kubernetes_namespace", "kubernetes_namespace_v1", namespace::resource)
        .twin_resources("kubernetes_pod", "kubernetes_pod_v1", pod::resource)
        .twin_data_sources("kubernetes_pod", "kubernetes_pod_v1", pod::data_source)
        .twin_resources(
            "kubernetes_replication_controller",
            "kubernetes_replication_controller_v1",
            replication_controller::resource,
        )
        .twin_resources("kubernetes_secret", "kubernetes_secret_v1", secret::resource)
        .twin_resources("kubernetes_service_account", "kubernetes_service_account_v1", service_account::resource)
        .twin_data_sources("kubernetes_secret", "kubernetes_secret_v1", secret::data_source)
}
