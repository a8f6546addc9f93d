//! Runs the real Terraform or OpenTofu in a temporary project.
//!
//! Every command fails on a sign of a crash or of an inconsistent plan, also where an error is expected.
//! The client and its providers see none of the user's settings: only what [`Project::env`] gives them.

mod plan;
mod provider;
mod run;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub use self::plan::{Change, Plan};
pub use self::provider::Provider;
pub use self::run::Run;
use crate::scratch::Scratch;
use crate::tools::Client;

const PLAN_FILE: &str = "saved.tfplan";

/// A folder with a configuration and its state. It is removed on drop, and nothing in it is destroyed first.
pub struct Project {
    scratch: Scratch,
    client: PathBuf,
    providers: Vec<Provider>,
    env: BTreeMap<String, String>,
    secrets: Vec<String>,
    transcript: String,
    echo: bool,
}

impl Project {
    /// An empty project, for the client that [`Client::from_env`] chooses.
    pub fn new(providers: impl IntoIterator<Item = Provider>) -> Result<Self> {
        Self::with_client(&Client::from_env(), providers)
    }

    /// An empty project, for one particular client.
    pub fn with_client(client: &Client, providers: impl IntoIterator<Item = Provider>) -> Result<Self> {
        let mut project = Self {
            scratch: Scratch::new()?,
            client: client.locate()?,
            providers: Vec::new(),
            env: BTreeMap::new(),
            secrets: Vec::new(),
            transcript: String::new(),
            echo: false,
        };
        fs::create_dir(project.folder())?;
        providers.into_iter().try_for_each(|provider| project.use_provider(provider))?;
        Ok(project)
    }

    /// Adds a provider, or switches to another binary for one that the project has.
    pub fn use_provider(&mut self, provider: Provider) -> Result<()> {
        provider.link_into(&self.provider_folder())?;
        self.providers.retain(|other| other.name() != provider.name());
        self.providers.push(provider);
        Ok(())
    }

    /// Sets variables of the environment for later commands.
    pub fn env(&mut self, variables: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> &mut Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Sets an input variable for later commands.
    pub fn var(&mut self, name: &str, value: impl Into<String>) -> &mut Self {
        self.env([(format!("TF_VAR_{name}"), value)])
    }

    /// Prints the client's output as it comes, or stops doing so.
    pub fn echo(&mut self, echo: bool) -> &mut Self {
        self.echo = echo;
        self
    }

    /// Fails if any command has printed `secret`, and makes every later one fail that does.
    pub fn keep_secret(&mut self, secret: &str) -> Result<()> {
        ensure!(!secret.trim().is_empty(), "an empty secret cannot be looked for");
        self.secrets.push(run::unwrapped(secret));
        self.check(&self.transcript)
    }

    /// The folder that the client runs in.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    /// Makes `hcl` the configuration, in place of the last one. `required_providers` is added unless it has its own.
    pub fn configure(&self, hcl: &str) -> Result<()> {
        let required = provider::required_providers(&self.providers);
        self.write("required_providers.tf", if hcl.contains("required_providers") { "" } else { &required })?;
        self.write("main.tf", hcl)
    }

    /// Copies the `.tf` files of a complete configuration, and never a state that may lie beside them.
    pub fn copy_configuration(&self, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(folder).with_context(|| format!("could not read {folder:?}"))? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "tf") {
                self.write(entry.file_name(), fs::read(entry.path())?)?;
            }
        }
        Ok(())
    }

    /// Writes a file beside the configuration.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        self.scratch.write(self.folder().join(name), content).map(drop)
    }

    /// Plans, and saves the plan for [`Project::apply_saved_plan`].
    pub fn plan(&mut self) -> Result<Plan> {
        self.save_plan(&[])
    }

    /// Plans to destroy everything, and saves the plan for [`Project::apply_saved_plan`].
    pub fn plan_destroy(&mut self) -> Result<Plan> {
        self.save_plan(&["-destroy"])
    }

    /// Fails unless a plan, with its refresh, finds nothing to do.
    pub fn expect_empty_plan(&mut self) -> Result<Run> {
        let run = self.run(&["plan", "-no-color", "-detailed-exitcode"])?;
        ensure!(run.succeeded, "expected an empty plan:\n{}", run.text());
        Ok(run)
    }

    /// Fails unless planning fails with a message that has `phrase`.
    pub fn expect_plan_error(&mut self, phrase: &str) -> Result<Run> {
        self.fail(&["plan", "-no-color"], phrase)
    }

    /// Plans and applies.
    pub fn apply(&mut self) -> Result<Run> {
        self.succeed(&["apply", "-no-color", "-auto-approve"])
    }

    /// Applies the plan that was last saved.
    pub fn apply_saved_plan(&mut self) -> Result<Run> {
        self.succeed(&["apply", "-no-color", PLAN_FILE])
    }

    /// Fails unless applying fails with a message that has `phrase`.
    pub fn expect_apply_error(&mut self, phrase: &str) -> Result<Run> {
        self.fail(&["apply", "-no-color", "-auto-approve"], phrase)
    }

    /// Imports the object `id` as the resource at `address`.
    pub fn import(&mut self, address: &str, id: &str) -> Result<Run> {
        self.succeed(&["import", "-no-color", address, id])
    }

    /// Destroys everything in the state.
    pub fn destroy(&mut self) -> Result<Run> {
        self.succeed(&["destroy", "-no-color", "-auto-approve"])
    }

    /// The value of an output, sensitive or not.
    pub fn output(&self, name: &str) -> Result<Value> {
        self.query(&["output", "-json", name])
    }

    /// The state file, as the client wrote it.
    pub fn state(&self) -> Result<Value> {
        let text = fs::read_to_string(self.folder().join("terraform.tfstate")).context("there is no state")?;
        Ok(serde_json::from_str(&text)?)
    }

    /// The stored attributes of the resource or data source at `address`, in the root module.
    pub fn attributes(&self, address: &str) -> Result<Value> {
        let state = self.query(&["show", "-json"])?;
        let resources = state.pointer("/values/root_module/resources").and_then(Value::as_array);
        let resource = resources.into_iter().flatten().find(|it| it.get("address").is_some_and(|at| at == address));
        resource.and_then(|it| it.get("values")).cloned().with_context(|| format!("{address} is not in the state"))
    }

    /// Runs any command. It may fail, but not crash or print a secret.
    pub fn run(&mut self, arguments: &[&str]) -> Result<Run> {
        let run = self.capture(arguments, self.echo)?;
        self.transcript.push_str(&run.text());
        self.check(&run.text())?;
        Ok(run)
    }

    /// Runs any command, and checks nothing: for a provider that is meant to misbehave.
    pub fn run_unchecked(&self, arguments: &[&str]) -> Result<Run> {
        self.capture(arguments, self.echo)
    }

    /// Runs a command, and presses Ctrl-C once it has printed `cue`.
    pub fn interrupt(&self, arguments: &[&str], cue: &str) -> Result<Run> {
        let mut command = self.command(arguments)?;
        // A terminal signals the whole group: the client and its providers.
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let run = Run::capture(command, self.echo, Some(cue))?;
        self.check(&run.text()).map(|()| run)
    }

    fn save_plan(&mut self, options: &[&str]) -> Result<Plan> {
        let run = self.succeed(&[&["plan", "-no-color", "-out", PLAN_FILE], options].concat())?;
        Ok(Plan::new(run, self.query(&["show", "-json", PLAN_FILE])?)?)
    }

    fn succeed(&mut self, arguments: &[&str]) -> Result<Run> {
        let run = self.run(arguments)?;
        let output = if self.echo { "see above".into() } else { run.text() };
        ensure!(run.succeeded, "`{}` failed: {output}", arguments.join(" "));
        Ok(run)
    }

    fn fail(&mut self, arguments: &[&str], phrase: &str) -> Result<Run> {
        let run = self.run(arguments)?;
        // Errors go to standard error; the same words in a plan or a warning do not count.
        let found = run::unwrapped(&run.stderr).contains(&run::unwrapped(phrase));
        ensure!(!run.succeeded && found, "expected an error with {phrase:?}:\n{}", run.text());
        Ok(run)
    }

    /// Runs a command whose JSON is meant to hold sensitive values, and is therefore neither shown nor checked.
    fn query(&self, arguments: &[&str]) -> Result<Value> {
        let run = self.capture(arguments, false)?;
        self.check(&run.stderr)?;
        ensure!(run.succeeded, "`{}` failed: {}", arguments.join(" "), run.stderr);
        serde_json::from_str(&run.stdout).with_context(|| format!("`{}` gave no JSON", arguments.join(" ")))
    }

    fn capture(&self, arguments: &[&str], echo: bool) -> Result<Run> {
        Run::capture(self.command(arguments)?, echo, None)
    }

    fn command(&self, arguments: &[&str]) -> Result<std::process::Command> {
        let settings =
            self.scratch.write("cli.tfrc", provider::cli_config(&self.providers, &self.provider_folder()))?;
        let mut command = self.scratch.command(&self.client);
        command.current_dir(self.folder()).args(arguments).envs(&self.env).env("TF_CLI_CONFIG_FILE", settings);
        command.envs([("CHECKPOINT_DISABLE", "1"), ("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0")]);
        Ok(command)
    }

    fn check(&self, output: &str) -> Result<()> {
        if let Some(sign) = run::sign_of_a_fault(output) {
            bail!("a provider crashed or broke its plan ({sign:?}):\n{output}");
        }
        let unwrapped = run::unwrapped(output);
        ensure!(!self.secrets.iter().any(|secret| unwrapped.contains(secret)), "a secret was printed:\n{output}");
        Ok(())
    }

    fn provider_folder(&self) -> PathBuf {
        self.scratch.path().join("providers")
    }
}
