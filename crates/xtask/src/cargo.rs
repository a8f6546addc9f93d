//! Runs Cargo again from inside `cargo xtask`.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tfkeel_testkit::tools::workspace_root;

/// Cargo, at the root of the workspace.
pub fn command() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(workspace_root());
    // These describe xtask. Build scripts that watch them would run again after every plain `cargo build`.
    remove_variables(&mut cargo, |name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"));
    cargo
}

/// Keeps the variables that `unwanted` picks from reaching `command`.
pub fn remove_variables(command: &mut Command, unwanted: impl Fn(&str) -> bool) {
    for (name, _) in env::vars_os().filter(|(name, _)| unwanted(&name.to_string_lossy())) {
        command.env_remove(name);
    }
}

/// Builds one binary of the `tfkeel` package, and returns its path.
pub fn build(binary: &str) -> Result<PathBuf> {
    build_with(binary, &[])
}

/// The same, with further arguments for `cargo build`. Of several binaries it returns the path of any.
pub fn build_with(binary: &str, arguments: &[&str]) -> Result<PathBuf> {
    let output = command()
        .args(["build", "--package", "tfkeel", "--bin", binary, "--message-format", "json-render-diagnostics"])
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .context("could not run cargo")?;
    ensure!(output.status.success(), "could not build {binary}");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map_while(Result::ok);
    let built = messages.filter_map(|message| message.get("executable")?.as_str().map(PathBuf::from)).last();
    built.with_context(|| format!("cargo did not say where {binary} is"))
}
