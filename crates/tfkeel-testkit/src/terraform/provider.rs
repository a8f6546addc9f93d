//! Provider binaries, and the files that make the client use them without `init`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::tools::is_executable;

/// A provider's address and the binary that serves it, ours or anyone's.
#[derive(Clone, Debug)]
pub struct Provider {
    source: String,
    binary: PathBuf,
}

impl Provider {
    /// `source` is `NAMESPACE/NAME`. Without a host, it suits both Terraform's registry and OpenTofu's.
    pub fn new(source: &str, binary: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), binary: binary.into() }
    }

    /// A binary for `hashicorp/kubernetes`.
    pub fn kubernetes(binary: impl Into<PathBuf>) -> Self {
        Self::new("hashicorp/kubernetes", binary)
    }

    /// A binary for `microsoft/azuredevops`.
    pub fn azuredevops(binary: impl Into<PathBuf>) -> Self {
        Self::new("microsoft/azuredevops", binary)
    }

    /// A binary for `hashicorp/azurerm`.
    pub fn azurerm(binary: impl Into<PathBuf>) -> Self {
        Self::new("hashicorp/azurerm", binary)
    }

    /// The last part of its address, with which its types begin.
    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or(&self.source)
    }

    /// The binary that serves it.
    pub fn binary(&self) -> &Path {
        &self.binary
    }

    /// Links the binary into `folder` by the name that the client looks for, in place of any earlier one.
    pub(super) fn link_into(&self, folder: &Path) -> Result<()> {
        ensure!(is_executable(&self.binary), "the {} provider is not a binary: {:?}", self.name(), self.binary);
        let link = folder.join(format!("terraform-provider-{}", self.name()));
        fs::create_dir_all(folder)?;
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        symlink(path::absolute(&self.binary)?, &link).with_context(|| format!("could not make {link:?}"))
    }
}

/// The client's settings. With no other way to install listed, it cannot turn to a registry.
pub(super) fn cli_config(providers: &[Provider], folder: &Path) -> String {
    let folder = serde_json::Value::from(folder.to_string_lossy());
    let entries: String =
        providers.iter().map(|provider| format!("    \"{}\" = {folder}\n", provider.source)).collect();
    format!("provider_installation {{\n  dev_overrides {{\n{entries}  }}\n}}\n")
}

pub(super) fn required_providers(providers: &[Provider]) -> String {
    let entry = |provider: &Provider| format!("    {} = {{ source = \"{}\" }}\n", provider.name(), provider.source);
    format!("terraform {{\n  required_providers {{\n{}  }}\n}}\n", providers.iter().map(entry).collect::<String>())
}
