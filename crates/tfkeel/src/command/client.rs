//! Terraform or OpenTofu, as installed on this machine.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// Which of the two it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Terraform,
    OpenTofu,
}

impl Flavour {
    pub fn command(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }

    /// The host of a provider whose `source` names none.
    pub fn registry(self) -> &'static str {
        match self {
            Self::Terraform => "registry.terraform.io",
            Self::OpenTofu => "registry.opentofu.org",
        }
    }
}

#[derive(Clone)]
pub struct Client {
    binary: PathBuf,
    pub flavour: Flavour,
    /// Such as `Terraform v1.15.5`.
    pub title: String,
    /// Such as `linux_amd64`. It is the client's own, which may differ from the machine's.
    pub platform: String,
}

impl Client {
    /// The one that the user `named`. Otherwise the one on `PATH`, and of two the one whose registry `lock` names.
    pub fn find(named: Option<&Path>, folder: &Path, lock: &str) -> Result<Self> {
        let mut flavours = [Flavour::Terraform, Flavour::OpenTofu];
        if lock.contains(Flavour::OpenTofu.registry()) {
            flavours.reverse();
        }
        let binary = match named {
            Some(named) => which::which(named).with_context(|| format!("could not find {}", named.display()))?,
            None => (flavours.into_iter().find_map(|flavour| which::which(flavour.command()).ok()))
                .context("neither terraform nor tofu is on PATH: install one, or name it with --client")?,
        };
        let version = succeed(command(&binary, folder).arg("version"))?;
        let title = version.lines().find(|line| line.starts_with("Terraform v") || line.starts_with("OpenTofu v"));
        let platform = version.lines().find_map(|line| line.strip_prefix("on "));
        let (Some(title), Some(platform)) = (title, platform) else {
            bail!("`{} version` does not answer as Terraform 1.x or OpenTofu does", binary.display());
        };
        let flavour = if title.starts_with("OpenTofu") { Flavour::OpenTofu } else { Flavour::Terraform };
        Ok(Self { flavour, title: title.to_owned(), platform: platform.to_owned(), binary })
    }

    pub fn command(&self, folder: &Path) -> Command {
        command(&self.binary, folder)
    }
}

fn command(binary: &Path, folder: &Path) -> Command {
    let mut command = Command::new(binary);
    command.current_dir(folder).stdin(Stdio::null()).envs([("CHECKPOINT_DISABLE", "1"), ("TF_IN_AUTOMATION", "1")]);
    // Without a file the log goes to standard error, which we quote, and upstream logs whole requests.
    if env::var_os("TF_LOG_PATH").is_none_or(|path| path.is_empty()) {
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TF_LOG")) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command to its end, and returns its standard output. The error is what it said on standard error.
pub fn succeed(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).display().to_string();
    let output = command.output().with_context(|| format!("could not run {program}"))?;
    let action = command.get_args().next().unwrap_or_default().display();
    ensure!(output.status.success(), "`{program} {action}` failed:\n{}", complaint(&output));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// What a failed command said. Its standard output is left out, since that may be JSON with secrets.
pub fn complaint(output: &std::process::Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    if said.trim().is_empty() { output.status.to_string() } else { said.trim().to_owned() }
}

/// Fails if one of `arguments` is among the `refused` options, in any spelling that the client takes.
pub fn refuse(arguments: &[OsString], refused: &[&str], reason: &str) -> Result<()> {
    for argument in arguments.iter().filter_map(|argument| argument.to_str()?.strip_prefix('-')) {
        let name = argument.trim_start_matches('-').split('=').next().unwrap_or_default();
        ensure!(!refused.contains(&name), "-{name} cannot be passed on: {reason}");
    }
    Ok(())
}
