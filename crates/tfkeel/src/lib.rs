//! The kubernetes, azuredevops and azurerm providers for Terraform and OpenTofu, as one package to install.

pub mod command;

use std::{process::ExitCode, sync::Arc};

use tfkeel_forward::{Policy, Routes, Upstream};
use tfkeel_plugin::Server;
use tfkeel_sdk::Diagnostic;

/// One of the three providers.
pub struct Served {
    /// Its name, with which its types begin.
    pub name: &'static str,
    /// Upstream's address, which it takes over.
    pub source: &'static str,
    policy: Policy,
    native: fn() -> Arc<dyn Server>,
    serve: fn(Policy) -> ExitCode,
}

/// `hashicorp/kubernetes`.
pub const KUBERNETES: Served = Served {
    name: "kubernetes",
    source: "hashicorp/kubernetes",
    policy: Policy::up_to_major(3),
    native: || Arc::new(tfkeel_kubernetes::provider()),
    serve: |policy| tfkeel_forward::serve(tfkeel_kubernetes::provider, policy),
};

/// `microsoft/azuredevops`.
pub const AZUREDEVOPS: Served = Served {
    name: "azuredevops",
    source: "microsoft/azuredevops",
    policy: Policy::up_to_major(1),
    native: || Arc::new(tfkeel_azuredevops::provider()),
    serve: |policy| tfkeel_forward::serve(tfkeel_azuredevops::provider, policy),
};

/// `hashicorp/azurerm`.
pub const AZURERM: Served = Served {
    name: "azurerm",
    source: "hashicorp/azurerm",
    policy: Policy::up_to_major(4)
        .locking(tfkeel_azurerm::arm::lineage)
        // Upstream's know more types of ID.
        .with_fallback_functions(&["normalise_resource_id", "parse_resource_id"]),
    native: || Arc::new(tfkeel_azurerm::provider()),
    serve: |policy| tfkeel_forward::serve(tfkeel_azurerm::provider, policy),
};

/// All three.
pub const PROVIDERS: [Served; 3] = [KUBERNETES, AZUREDEVOPS, AZURERM];

impl Served {
    /// Serves Terraform until it is done.
    pub fn serve(&self) -> ExitCode {
        (self.serve)(self.policy)
    }

    /// Whether the native types can stand in for those of this upstream version. If not, every type is forwarded.
    pub fn follows(&self, version: &str) -> bool {
        self.policy.follows(version)
    }

    /// Which types are native beside this upstream binary.
    pub async fn routes(&self, upstream: Option<Upstream>) -> Result<Routes, Diagnostic> {
        Routes::new((self.native)(), upstream, &self.policy).await
    }
}
