//! `cargo xtask test`: `cargo test`, with a client and a cluster, and without the user's accounts.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tfkeel_testkit::Cluster;
use tfkeel_testkit::cluster::CLUSTER_VARIABLE;
use tfkeel_testkit::tools::CLIENT_VARIABLE;

use crate::cargo;

const ACCOUNT_PREFIXES: [&str; 5] = ["TF_", "KUBE", "ARM_", "AZDO_", "AZURE_"];
const PROXY_VARIABLES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];

pub fn run(client: &Path, arguments: &[String]) -> Result<()> {
    eprintln!("Testing with {}; starting the local cluster", client.display());
    let cluster = Cluster::start()?;

    let mut cargo = cargo::command();
    cargo.arg("test").args((!names_a_package(arguments)).then_some("--workspace")).args(arguments);
    // The harness shields the client by itself; this is for tests that run a provider in their own process.
    cargo::remove_variables(&mut cargo, leads_off_this_machine);
    // Cargo itself may still need the proxy, to fetch crates.
    if let Some(proxy) = ["CARGO_HTTP_PROXY", "HTTPS_PROXY", "https_proxy"].into_iter().find_map(env::var_os) {
        cargo.env("CARGO_HTTP_PROXY", proxy);
    }
    cargo.env(CLIENT_VARIABLE, client).env(CLUSTER_VARIABLE, cluster.access_file());

    let status = cargo.status().context("could not run cargo")?;
    ensure!(status.success(), "cargo test ended with {status}");
    Ok(())
}

fn names_a_package(arguments: &[String]) -> bool {
    let mut for_cargo = arguments.iter().take_while(|argument| *argument != "--");
    for_cargo.any(|argument| argument.starts_with("-p") || argument.starts_with("--package"))
}

fn leads_off_this_machine(variable: &str) -> bool {
    ACCOUNT_PREFIXES.iter().any(|prefix| variable.starts_with(prefix))
        || PROXY_VARIABLES.iter().any(|proxy| variable.eq_ignore_ascii_case(proxy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_and_proxies_are_kept_from_tests() {
        for name in ["TF_CLI_ARGS", "KUBECONFIG", "KUBERNETES_SERVICE_HOST", "ARM_CLIENT_ID", "https_proxy"] {
            assert!(leads_off_this_machine(name), "{name}");
        }
        for name in ["PATH", CLIENT_VARIABLE, CLUSTER_VARIABLE] {
            assert!(!leads_off_this_machine(name), "{name}");
        }
    }

    #[test]
    fn only_cargos_own_arguments_narrow_the_run_to_a_package() {
        assert!(names_a_package(&["-p".into(), "tfkeel".into()]));
        assert!(!names_a_package(&["reports".into(), "--".into(), "-p".into()]));
    }
}
