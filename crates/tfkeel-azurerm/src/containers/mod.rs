//! Azure Kubernetes Service: clusters and their node pools.

mod cluster;
mod node_pool;
mod pool;
mod service_versions;

use tfkeel_sdk::Provider;

use crate::Client;

/// The api-version of `Microsoft.ContainerService`.
const VERSION: &str = "2025-10-01";

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_kubernetes_cluster", cluster::resource)
        .resource("azurerm_kubernetes_cluster_node_pool", node_pool::resource)
        .data_source("azurerm_kubernetes_cluster", cluster::data_source)
        .data_source("azurerm_kubernetes_service_versions", service_versions::data_source)
}
