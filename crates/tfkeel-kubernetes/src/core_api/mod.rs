//! The kinds of the core API group.

mod namespace;
mod secret;
mod service_account;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_namespace", "kubernetes_namespace_v1", namespace::resource)
        .twin_resources("kubernetes_secret", "kubernetes_secret_v1", secret::resource)
        .twin_resources("kubernetes_service_account", "kubernetes_service_account_v1", service_account::resource)
        .twin_data_sources("kubernetes_secret", "kubernetes_secret_v1", secret::data_source)
}
