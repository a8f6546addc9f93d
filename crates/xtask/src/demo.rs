//! `cargo xtask demo`: one apply across the three providers, an empty plan, and a destroy.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::Value;
use tfkeel_testkit::tools::{Client, workspace_root};
use tfkeel_testkit::{Cloud, Cluster, Project, Provider};

use crate::{
    cargo,
    providers::{self, Named},
};

const EXAMPLE: &str = "examples/cluster-to-pipelines";

#[derive(Args)]
pub struct Options {
    /// Use another binary for one provider, such as azurerm=PATH; may be repeated
    #[arg(long = "provider", value_name = "NAME=PATH", value_parser = providers::named_binary)]
    other_binaries: Vec<(String, PathBuf)>,
    /// Apply the .tf files of this folder instead of the example's
    #[arg(long, value_name = "FOLDER")]
    configuration: Option<PathBuf>,
}

pub fn run(client: PathBuf, options: Options) -> Result<()> {
    announce(1, "Building the providers");
    let providers = options.providers()?;
    let folder = options.configuration.unwrap_or_else(|| workspace_root().join(EXAMPLE));
    let mut project = Project::with_client(&Client::Binary(client.clone()), providers.clone())?;
    project.copy_configuration(&folder)?;

    announce(2, "Starting a cluster and the simulator, on this machine alone");
    let cluster = Cluster::start()?;
    let cloud = Cloud::with_cluster(&cluster)?;
    project.env(cloud.env());
    println!("Real       {}", client.display());
    for provider in &providers {
        println!("           {}", provider.binary().display());
    }
    println!("           kube-apiserver at {}, with etcd and kube-controller-manager", cluster.access().server());
    println!("Simulated  Azure DevOps, Resource Manager and Entra at {}", cloud.server().url());
    println!("           the AKS cluster, whose kubeconfig leads to the real API server");
    println!("           the cluster's node: pods are reported as run, but no container starts");

    announce(3, &format!("Applying {}", folder.display()));
    // The plan itself runs to several hundred lines.
    let plan = project.plan()?;
    println!("{}\n", plan.run.stdout.lines().find(|line| line.starts_with("Plan:")).unwrap_or_default());
    project.echo(true).apply_saved_plan()?;
    show_results(&cluster, &cloud)?;

    announce(4, "Planning again");
    project.echo(false).expect_empty_plan()?;
    println!("No changes: the services hold what the configuration says.");

    announce(5, "Destroying");
    project.plan_destroy()?;
    project.echo(true).apply_saved_plan()?;

    drop((project, cloud, cluster));
    println!("\nApplied in one run, planned with no change, and destroyed. Nothing is left running.");
    Ok(())
}

impl Options {
    fn providers(&self) -> Result<Vec<Provider>> {
        let served = |provider: Named| {
            let binary = match provider.binary_among(&self.other_binaries) {
                Some(other) => other.to_owned(),
                None => cargo::build(&provider.binary_name())?,
            };
            Ok(Provider::new(provider.source, binary))
        };
        providers::ALL.into_iter().map(served).collect()
    }
}

fn announce(step: u8, title: &str) {
    println!("\n==> {step}/5 {title}\n");
}

/// Asks the services themselves, not the state.
fn show_results(cluster: &Cluster, cloud: &Cloud) -> Result<()> {
    println!("\nThe API server now has:");
    let jobs = cluster.get("/apis/batch/v1/jobs")?;
    for job in jobs.get("items").and_then(Value::as_array).into_iter().flatten() {
        let succeeded = job.pointer("/status/succeeded").and_then(Value::as_u64).unwrap_or_default();
        let (namespace, name) = (text(job, "/metadata/namespace"), text(job, "/metadata/name"));
        println!("  job {namespace}/{name} (pods succeeded: {succeeded})");
    }
    println!("Azure DevOps now has:");
    for endpoint in cloud.documents_below("/endpoints/") {
        println!("  service connection {} to {}", text(&endpoint, "/name"), text(&endpoint, "/url"));
    }
    Ok(())
}

fn text<'a>(document: &'a Value, pointer: &str) -> &'a str {
    document.pointer(pointer).and_then(Value::as_str).unwrap_or("?")
}
