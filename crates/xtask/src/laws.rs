//! `cargo xtask laws`: the laws of each provider, in their long mode.

use anyhow::{Context, Result, ensure};
use tfkeel_testkit::{Cluster, cluster::CLUSTER_VARIABLE, tools::Tool};

use crate::{cargo, download, providers};

#[derive(clap::Args)]
pub struct Options {
    /// About how many cases to generate for each provider; 0 is the quick run of `cargo xtask test`
    #[arg(long, default_value_t = 0)]
    cases: usize,
    /// The same seed gives the same cases
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only these providers
    #[arg(long, value_parser = providers::ALL.map(|it| it.name), default_values = providers::ALL.map(|it| it.name))]
    provider: Vec<String>,
    /// Only the types whose name matches this regular expression
    #[arg(long, default_value = "")]
    types: String,
    /// Only this law, such as Faults or NothingIgnored
    #[arg(long, default_value = "")]
    law: String,
    /// Only the fields whose dotted path has this text
    #[arg(long, default_value = "")]
    field: String,
}

pub fn run(options: &Options) -> Result<()> {
    let mut cargo = cargo::command();
    // A long run earns back an optimised build. Its profile keeps the debug assertions, which check every plan.
    cargo.args(["test", "--no-fail-fast", "--profile", if options.cases == 0 { "test" } else { "laws" }]);
    cargo.args(options.provider.iter().map(|provider| format!("--package=tfkeel-{provider}")));
    cargo.args(["--tests", "--", "--nocapture", "every_type_obeys_the_laws"]);
    cargo.env("TFKEEL_LAWS_CASES", options.cases.to_string()).env("TFKEEL_LAWS_SEED", options.seed.to_string());
    cargo.envs([
        ("TFKEEL_LAWS_TYPES", &options.types),
        ("TFKEEL_LAWS_LAW", &options.law),
        ("TFKEEL_LAWS_FIELD", &options.field),
    ]);

    let needs_cluster = options.provider.iter().any(|provider| provider == "kubernetes");
    let cluster =
        needs_cluster.then(|| download::missing(&Tool::CLUSTER).and_then(|()| Cluster::start())).transpose()?;
    cargo.envs(cluster.as_ref().map(|cluster| (CLUSTER_VARIABLE, cluster.access_file())));
    ensure!(cargo.status().context("could not run cargo")?.success(), "the laws did not pass");
    Ok(())
}
