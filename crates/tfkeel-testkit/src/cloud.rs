//! The simulator on loopback, for tests that have no runtime of their own.

use std::ops::Deref;

use anyhow::{Context, Result};
use serde_json::Value;
use tfkeel_sim::{ClusterAccess, Server, Simulator};

use crate::{Access, Cluster, background};

/// An empty Azure subscription and Azure DevOps organization, served until this is dropped.
///
/// It dereferences to the [`Simulator`], for faults, requests and documents.
pub struct Cloud {
    simulator: Simulator,
    server: Server,
}

impl Cloud {
    /// Serves a new simulator.
    pub fn start() -> Result<Self> {
        let simulator = Simulator::new();
        let served = simulator.clone();
        let server = background::wait(async move { served.serve().await })?.context("could not serve the simulator")?;
        Ok(Self { simulator, server })
    }

    /// Serves a new simulator whose AKS clusters hand out credentials for `cluster`.
    pub fn with_cluster(cluster: &Cluster) -> Result<Self> {
        let cloud = Self::start()?;
        let server = cluster.access().server();
        let Access { ca_pem, client_cert_pem, client_key_pem, token, .. } = cluster.access().clone();
        cloud.set_cluster_access(ClusterAccess { server, ca_pem, client_cert_pem, client_key_pem, token });
        Ok(cloud)
    }

    /// Where it is served.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The variables that point the two Azure providers at it.
    pub fn env(&self) -> Vec<(String, String)> {
        self.server.env()
    }

    /// The bodies of the documents whose path starts with `prefix`, such as `/endpoints/`.
    pub fn documents_below(&self, prefix: &str) -> Vec<Value> {
        let documents = self.documents().into_iter();
        documents.filter(|document| document.path.starts_with(prefix)).map(|document| document.body).collect()
    }
}

impl Deref for Cloud {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.simulator
    }
}
