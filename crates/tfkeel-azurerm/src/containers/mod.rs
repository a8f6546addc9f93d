//! Azure Kubernetes Service: clusters and their node pools.

mod cluster;
mod node_pool;
mod pool;

use tfkeel_sdk::Provider;

use crate::Client;

/// The api-version of `Microsoft.ContainerService`.
const VERSION: &str = "2025-10-01";

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_kubernetes_cluster", cluster::resource)
        .resource("azurerm_kubernetes_cluster_node_pool", node_pool::resource)
}
