//! The three providers, as the commands name them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub struct Named {
    pub name: &'static str,
    pub source: &'static str,
}

pub const KUBERNETES: Named = Named { name: "kubernetes", source: "hashicorp/kubernetes" };
pub const AZUREDEVOPS: Named = Named { name: "azuredevops", source: "microsoft/azuredevops" };
pub const AZURERM: Named = Named { name: "azurerm", source: "hashicorp/azurerm" };
pub const ALL: [Named; 3] = [KUBERNETES, AZUREDEVOPS, AZURERM];

impl Named {
    pub fn binary_name(self) -> String {
        format!("terraform-provider-{}", self.name)
    }

    /// The last of the [`named_binary`] arguments that is for this provider.
    pub fn binary_among(self, named: &[(String, PathBuf)]) -> Option<&Path> {
        named.iter().rfind(|(name, _)| name == self.name).map(|(_, path)| path.as_path())
    }
}

/// Reads an argument of the form `NAME=PATH`.
pub fn named_binary(argument: &str) -> Result<(String, PathBuf)> {
    let (name, path) = argument.split_once('=').context("expected NAME=PATH")?;
    let names = ALL.map(|provider| provider.name);
    ensure!(names.contains(&name), "the name must be one of {}", names.join(", "));
    Ok((name.into(), path.into()))
}
