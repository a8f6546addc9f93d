//! The set-up that the tests share.

use std::env;

use anyhow::{Context, Result};
use serde_json::Value;
use tfkeel_sim::{CLIENT_SECRET, PERSONAL_ACCESS_TOKEN};
use tfkeel_testkit::{Cloud, Cluster, Project, Provider};

/// Our binary, unless `TFKEEL_TEST_AZURERM` or its like names another to try the same tests on.
fn provider(source: &str, variable: &str, ours: &str) -> Provider {
    Provider::new(source, env::var_os(variable).unwrap_or_else(|| ours.into()))
}

/// A project for `hcl` with all three providers, signed in to `cloud`.
pub fn project(cloud: &Cloud, hcl: &str) -> Result<Project> {
    let mut project = Project::new([
        provider("hashicorp/kubernetes", "TFKEEL_TEST_KUBERNETES", env!("CARGO_BIN_EXE_terraform-provider-kubernetes")),
        provider(
            "microsoft/azuredevops",
            "TFKEEL_TEST_AZUREDEVOPS",
            env!("CARGO_BIN_EXE_terraform-provider-azuredevops"),
        ),
        provider("hashicorp/azurerm", "TFKEEL_TEST_AZURERM", env!("CARGO_BIN_EXE_terraform-provider-azurerm")),
    ])?;
    project.env(cloud.env()).configure(hcl)?;
    project.keep_secret(CLIENT_SECRET)?;
    project.keep_secret(PERSONAL_ACCESS_TOKEN)?;
    Ok(project)
}

/// Gives `project` a namespace of its own in the shared cluster, as `var.namespace`, and returns its name.
pub fn namespace(project: &mut Project, cluster: &Cluster) -> Result<String> {
    let namespace = cluster.create_namespace("report")?;
    project.var("namespace", &namespace).keep_secret(&cluster.access().token)?;
    Ok(namespace)
}

/// The service connection called `name`, as Azure DevOps holds it.
pub fn endpoint(cloud: &Cloud, name: &str) -> Result<Value> {
    let found = cloud.documents_below("/endpoints/").into_iter().find(|endpoint| endpoint["name"] == name);
    found.with_context(|| format!("there is no service connection called {name}"))
}

/// The ID in the state of the resource at `address`.
pub fn id(project: &Project, address: &str) -> Result<String> {
    Ok(project.attributes(address)?["id"].as_str().context("it has no ID")?.to_owned())
}
