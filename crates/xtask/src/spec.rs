//! `cargo xtask spec`: azurerm's declarations and requests against a local copy of Azure's specification.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cargo;

#[derive(clap::Args)]
pub struct Options {
    /// The folder internal/azure/generated of a clone of Azure/terraform-provider-azapi
    folder: PathBuf,
    /// Only the types whose name matches this regular expression
    #[arg(long, default_value = "")]
    types: String,
}

pub fn run(options: &Options) -> Result<()> {
    // The test runs in another folder.
    let folder =
        options.folder.canonicalize().with_context(|| format!("could not find {}", options.folder.display()))?;
    let mut cargo = cargo::command();
    cargo.args(["test", "--workspace", "--test", "azurerm", "--", "--ignored", "--nocapture"]);
    cargo.arg("every_type_agrees_with_the_specification");
    cargo.env("TFKEEL_SPECIFICATION", folder).env("TFKEEL_LAWS_TYPES", &options.types);
    ensure!(cargo.status().context("could not run cargo")?.success(), "the check did not pass");
    Ok(())
}
