//! A user's machine: a home folder, a mirror that has "upstream", and a project with a nested module.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;
use tfkeel_testkit::Cloud;
use tfkeel_testkit::tools::Client;
use walkdir::WalkDir;

pub const LOCK: &str = ".terraform.lock.hcl";
const AZURERM: &str = env!("CARGO_BIN_EXE_terraform-provider-azurerm");

const MAIN: &str = r#"
terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 3.100" }
  }
}
provider "azurerm" {
  features {}
}
variable "stage" { default = "trial" }
module "outer" {
  source = "./outer"
  stage  = var.stage
}
"#;
const OUTER: &str = r#"
variable "stage" {}
module "inner" {
  source = "./inner"
  stage  = var.stage
}
"#;
const INNER: &str = r#"
variable "stage" {}
resource "azurerm_resource_group" "this" {
  name     = "quay"
  location = "westeurope"
  tags     = { stage = var.stage }
}
"#;

pub struct Machine {
    pub cloud: Cloud,
    /// Further variables for every command.
    pub variables: Vec<(&'static str, &'static str)>,
    home: TempDir,
    pub client: PathBuf,
    /// `HOST/hashicorp/azurerm`.
    pub address: String,
    platform: String,
}

impl Machine {
    pub fn new() -> Result<Self> {
        let (home, client) = (TempDir::new()?, Client::from_env().locate()?);
        let mut machine = Self {
            cloud: Cloud::start()?,
            variables: Vec::new(),
            home,
            client,
            address: String::new(),
            platform: String::new(),
        };
        for (file, text) in [("main.tf", MAIN), ("outer/main.tf", OUTER), ("outer/inner/main.tf", INNER)] {
            machine.write(file, text)?;
        }
        // With no `direct` among the methods, no `init` can turn to a registry.
        machine.configure("", "", "")?;
        let version = machine.client(&["version"])?;
        let host = if version.starts_with("OpenTofu") { "registry.opentofu.org" } else { "registry.terraform.io" };
        machine.address = format!("{host}/hashicorp/azurerm");
        machine.platform = version.lines().find_map(|line| line.strip_prefix("on ")).context("no platform")?.into();
        machine.publish("../mirror", "3.117.1")?;
        machine.upstream_does("")?;
        Ok(machine)
    }

    /// Writes the CLI configuration as Notepad would, with further `methods` before the machine's mirror.
    pub fn configure(&self, settings: &str, methods: &str, exclusion: &str) -> Result<()> {
        let mirror = self.home.path().join("mirror");
        let text = format!(
            "{settings}\nprovider_installation {{\n{methods}\nfilesystem_mirror {{\npath = {mirror:?}\n{exclusion}\n}}\n}}\n"
        );
        self.write("../.terraformrc", text.replace('\n', "\r\n"))
    }

    /// Puts a release of "upstream" in a mirror: a script that runs our own binary.
    pub fn publish(&self, mirror: &str, version: &str) -> Result<()> {
        let file = format!("{mirror}/{}/terraform-provider-azurerm_v{version}_x5", self.slot(version));
        let start = r#"touch "$HOME/upstream-ran"; . "$HOME/upstream.sh"; export TFKEEL_FORWARDED=1"#;
        self.write(&file, format!("#!/bin/sh\n# {version}\n{start}\nexec '{AZURERM}' \"$@\"\n"))?;
        Ok(fs::set_permissions(self.path(&file), fs::Permissions::from_mode(0o755))?)
    }

    /// Makes upstream run these lines first, without a change to its hash.
    pub fn upstream_does(&self, script: &str) -> Result<()> {
        self.write("../upstream.sh", script)
    }

    /// Whether upstream has started since this was last asked.
    pub fn upstream_ran(&self) -> bool {
        fs::remove_file(self.path("../upstream-ran")).is_ok()
    }

    pub fn slot(&self, version: &str) -> String {
        format!("{}/{version}/{}", self.address, self.platform)
    }

    /// From the project's folder. `..` is the home folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("project").join(name)
    }

    pub fn read(&self, name: &str) -> Result<String> {
        fs::read_to_string(self.path(name)).with_context(|| format!("could not read {name}"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(self.path(name).parent().context("no folder")?)?;
        Ok(fs::write(self.path(name), content)?)
    }

    pub fn remove(&self, folder: &str) -> Result<()> {
        Ok(fs::remove_dir_all(self.path(folder))?)
    }

    /// Every file, folder and link of the project.
    pub fn files(&self) -> Result<BTreeMap<PathBuf, String>> {
        let describe = |path: &Path| match fs::read_link(path) {
            Ok(target) => format!("link to {target:?}"),
            Err(_) => format!("{:?} {:?}", path.metadata().map(|it| it.permissions()), fs::read_to_string(path).ok()),
        };
        let entries = WalkDir::new(self.path("")).into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(entries.iter().map(|entry| (entry.path().to_owned(), describe(entry.path()))).collect())
    }

    /// Runs Terraform or OpenTofu, which must succeed.
    pub fn client(&self, arguments: &[&str]) -> Result<String> {
        self.run(&self.client, arguments, 0)
    }

    pub fn expect_empty_plan(&self, arguments: &[&str]) -> Result<()> {
        let plan = self.client(&[&["plan", "-no-color", "-detailed-exitcode"], arguments].concat())?;
        ensure!(!plan.contains("Warning"), "{plan}");
        Ok(())
    }

    /// Runs our command, or the installed one that `TFKEEL_TEST_COMMAND` names, and expects this exit status.
    pub fn tfkeel(&self, arguments: &[&str], status: i32) -> Result<String> {
        let command = env::var_os("TFKEEL_TEST_COMMAND").unwrap_or_else(|| env!("CARGO_BIN_EXE_tfkeel").into());
        self.run(Path::new(&command), arguments, status)
    }

    /// What `status` says of azurerm.
    pub fn status(&self) -> Result<Value> {
        Ok(serde_json::from_str::<Value>(&self.tfkeel(&["status", "--json"], 0)?)?["providers"][0].take())
    }

    /// Returns standard output, and after status 2 standard error too.
    fn run(&self, program: &Path, arguments: &[&str], status: i32) -> Result<String> {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.path("")).args(arguments).envs(self.cloud.env());
        command.envs(env::var_os("PATH").map(|path| ("PATH", path))).env("CHECKPOINT_DISABLE", "1");
        command.env("HOME", self.home.path()).env("TMPDIR", self.home.path()).env("TFKEEL_CLIENT", &self.client);
        let output = command.envs(self.variables.clone()).output()?;
        let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        ensure!(output.status.code() == Some(status), "{arguments:?}: {}\n{stdout}{stderr}", output.status);
        Ok(if status == 2 { stdout + &stderr } else { stdout })
    }
}
