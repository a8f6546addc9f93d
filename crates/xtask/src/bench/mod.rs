//! `cargo xtask bench`: an apply and a plan with no change for each workload, beside upstream where a binary is named.

mod meter;
mod report;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use tfkeel_testkit::{Cloud, Cluster, Project, Provider, tools::Client};

use self::{
    meter::Meter,
    report::{Cost, Row},
};
use crate::{
    cargo,
    providers::{self, AZUREDEVOPS, AZURERM, KUBERNETES, Named},
};

struct Workload {
    name: &'static str,
    provider: Named,
    /// The value of `var.size`.
    size: usize,
    hcl: &'static str,
}

const WORKLOADS: [Workload; 7] = [
    Workload { name: "config maps", provider: KUBERNETES, size: 300, hcl: include_str!("workloads/config-maps.tf") },
    Workload { name: "deployments", provider: KUBERNETES, size: 100, hcl: include_str!("workloads/deployments.tf") },
    Workload { name: "manifests", provider: KUBERNETES, size: 100, hcl: include_str!("workloads/manifests.tf") },
    Workload { name: "connections", provider: AZUREDEVOPS, size: 100, hcl: include_str!("workloads/connections.tf") },
    Workload { name: "variables", provider: AZUREDEVOPS, size: 100, hcl: include_str!("workloads/variables.tf") },
    Workload { name: "identities", provider: AZURERM, size: 100, hcl: include_str!("workloads/identities.tf") },
    Workload { name: "storage accounts", provider: AZURERM, size: 20, hcl: include_str!("workloads/storage.tf") },
];

#[derive(clap::Args)]
pub struct Options {
    /// Only the workloads whose name or provider has this text
    #[arg(default_value = "")]
    only: String,
    /// Measure this upstream binary too, such as azurerm=PATH; may be repeated
    #[arg(long, value_name = "NAME=PATH", value_parser = providers::named_binary)]
    upstream: Vec<(String, PathBuf)>,
    /// How many plans to time; the one with the median wall time is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Make every workload so many times as large
    #[arg(long, default_value_t = 1)]
    scale: usize,
}

pub fn run(client: &Path, options: &Options) -> Result<()> {
    let is_chosen = |it: &&Workload| it.name.contains(&options.only) || it.provider.name.contains(&options.only);
    let chosen: Vec<&Workload> = WORKLOADS.iter().filter(is_chosen).collect();
    ensure!(!chosen.is_empty(), "no workload has {:?}; there are {:?}", options.only, WORKLOADS.map(|it| it.name));
    let built = chosen.iter().map(|it| cargo::build_with(&it.provider.binary_name(), &["--release"]));
    let binaries = built.collect::<Result<Vec<PathBuf>>>()?;

    println!("{}", report::HEADING);
    let mut rows = Vec::new();
    for (workload, ours) in chosen.into_iter().zip(binaries) {
        let measure = |binary: &Path| {
            measure(client, binary, workload, options).with_context(|| format!("{} with {binary:?}", workload.name))
        };
        let ours = measure(&ours)?;
        let upstream = workload.provider.binary_among(&options.upstream).map(measure).transpose()?;
        for (index, (command, ours)) in ["apply", "plan"].into_iter().zip(ours).enumerate() {
            let title = format!("{} {}, {command}", workload.size * options.scale, workload.name);
            let row = Row { title, ours, upstream: upstream.and_then(|costs| costs.get(index).copied()) };
            println!("{}", row.line());
            rows.push(row);
        }
    }
    report::chart(&rows).inspect(|chart| println!("\nEach cell is tfkeel / upstream.\n\n{chart}"));
    Ok(())
}

/// The cost of the apply and of a plan, each binary on an empty service of its own.
fn measure(client: &Path, binary: &Path, workload: &Workload, options: &Options) -> Result<[Cost; 2]> {
    let scripts = tempfile::tempdir()?;
    let all = Meter::new(client, scripts.path().join("client"))?;
    let provider = Meter::new(binary, scripts.path().join("provider"))?;
    let served = Provider::new(workload.provider.source, &provider.script);
    let mut project = Project::with_client(&Client::Binary(all.script.clone()), [served])?;
    project.configure(&format!("variable \"size\" {{ type = number }}\n\n{}", workload.hcl))?;
    project.var("size", (workload.size * options.scale).to_string());

    let cluster = (workload.provider.name == KUBERNETES.name).then(Cluster::start).transpose()?;
    let cloud = cluster.is_none().then(Cloud::start).transpose()?;
    project.env(cluster.iter().flat_map(Cluster::env)).env(cloud.iter().flat_map(Cloud::env));

    let cost = |arguments: &[&str]| -> Result<Cost> {
        let started = Instant::now();
        let run = project.run_unchecked(arguments)?;
        let (wall_seconds, all, provider) = (started.elapsed().as_secs_f64(), all.take()?, provider.take()?);
        ensure!(run.succeeded, "`{}` failed: {}", arguments.join(" "), run.text());
        Ok(Cost {
            wall_seconds,
            provider_seconds: provider.cpu_seconds,
            client_seconds: all.cpu_seconds - provider.cpu_seconds,
            megabytes: provider.megabytes,
            requests: cloud.as_ref().map(|cloud| cloud.take_requests().len()),
        })
    };
    let apply = cost(&["apply", "-auto-approve", "-no-color"])?;
    let plans = (0..options.runs).map(|_| cost(&["plan", "-detailed-exitcode", "-no-color"]));
    let mut plans = plans.collect::<Result<Vec<Cost>>>()?;
    plans.sort_by(|a, b| a.wall_seconds.total_cmp(&b.wall_seconds));
    Ok([apply, *plans.get(plans.len() / 2).context("no plan was timed")?])
}
