//! The project's own commands: `cargo xtask demo`, `test`, `laws`, `spec`, `bench`, `docs`, `dist` and `tools`.

mod bench;
mod cargo;
mod demo;
mod dist;
mod download;
mod laws;
mod providers;
mod spec;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use tfkeel_testkit::tools::{Client, Tool};

/// The project's own commands. Each takes its tools from PATH, and downloads what is missing into target/.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Apply a stack across the three providers, on this machine alone, and destroy it again
    Demo {
        #[command(flatten)]
        tools: Tools,
        #[command(flatten)]
        options: demo::Options,
    },
    /// Run every test of the workspace, with one local cluster for all of them
    Test {
        #[command(flatten)]
        tools: Tools,
        /// Passed on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Time the providers on a release build, beside upstream if its binary is named
    Bench {
        #[command(flatten)]
        tools: Tools,
        #[command(flatten)]
        options: bench::Options,
    },
    /// Run the laws that every type obeys, on as many generated cases as you like
    Laws(laws::Options),
    /// Check azurerm's paths, enumerations and api-versions against a local copy of Azure's specification
    Spec(spec::Options),
    /// Build the files of a release, and a mirror that `init` accepts
    Dist(dist::Options),
    /// Write the reference pages under docs/providers again, from the declarations
    Docs,
    /// Only get the tools, for use with plain `cargo test`, and print where they are
    Tools(Tools),
}

#[derive(Args)]
struct Tools {
    /// terraform, tofu, or the path of either [default: $TFKEEL_TEST_CLIENT, else the one on PATH, else terraform]
    #[arg(long)]
    client: Option<String>,
}

impl Tools {
    /// Downloads what is missing, and returns the client's binary.
    fn prepare(&self) -> Result<PathBuf> {
        let client = self.client.as_deref().map_or_else(Client::from_env, Client::named);
        let mut needed = Tool::CLUSTER.to_vec();
        match client {
            Client::Tool(tool) => needed.push(tool),
            // A mistyped name should not cost a download first.
            Client::Binary(_) => drop(client.locate()?),
        }
        download::missing(&needed)?;
        client.locate()
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo { tools, options } => demo::run(tools.prepare()?, options),
        Task::Bench { tools, options } => bench::run(&tools.prepare()?, &options),
        Task::Test { tools, arguments } => test::run(&tools.prepare()?, &arguments),
        Task::Laws(options) => laws::run(&options),
        Task::Spec(options) => spec::run(&options),
        Task::Dist(options) => dist::run(&options),
        Task::Docs => {
            let mut cargo = cargo::command();
            cargo
                .args(["test", "--package", "tfkeel", "--test", "cli", "reference::the_pages"])
                .env("TFKEEL_WRITE_DOCS", "1");
            anyhow::ensure!(cargo.status()?.success(), "the pages were not written");
            Ok(())
        }
        Task::Tools(tools) => {
            println!("{}", tools.prepare()?.display());
            for tool in Tool::CLUSTER {
                println!("{}", tool.locate()?.display());
            }
            Ok(())
        }
    }
}

// Ctrl-C needs no handler: the testkit ends what it started, however this process ends.
fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
