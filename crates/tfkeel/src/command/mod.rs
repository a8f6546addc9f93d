//! The `tfkeel` command: tries tfkeel on a project, switches the project to it, and takes it back.
//!
//! Nothing here writes a state, takes its lock or edits a `.tf` file.

mod check;
mod cli_config;
mod client;
mod files;
mod journal;
mod lock_file;
mod package;
mod progress;
mod project;
mod revert;
mod status;
mod switch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

use self::project::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The exit statuses are those of `diff`.
const DIFFERENT: u8 = 1;
const TROUBLE: u8 = 2;

/// Try tfkeel's kubernetes, azuredevops and azurerm providers on a Terraform or OpenTofu project, switch to them, and
/// go back. No command edits a .tf file or writes the state.
#[derive(Parser)]
#[command(
    name = "tfkeel",
    version,
    after_help = "\
Examples:
  tfkeel check       Plan with upstream and with tfkeel, and compare
  tfkeel switch      Make plain terraform or tofu use tfkeel here
  tfkeel revert      Go back to upstream"
)]
struct Cli {
    /// Work as if started in this folder
    #[arg(short = 'C', long, global = true, value_name = "FOLDER")]
    chdir: Option<PathBuf>,
    /// terraform, tofu, or the path of either [default: the one that wrote the lock file, else the one on PATH]
    #[arg(long, global = true, env = "TFKEEL_CLIENT")]
    client: Option<PathBuf>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Plan with upstream and with tfkeel, and show each difference. Changes nothing
    #[command(after_help = "\
Exit status: 0 if the plans agree, 1 if they differ, 2 if they could not be compared.

Examples:
  tfkeel check
  tfkeel check -- -var-file=production.tfvars
  tfkeel check --json > check.json")]
    Check {
        #[command(flatten)]
        format: Format,
        /// Passed on to `plan`
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Make plain terraform or tofu use tfkeel in this project. Run it on each machine and in each pipeline
    #[command(after_help = "\
Examples:
  tfkeel switch --dry-run
  tfkeel switch
  tfkeel -C infra/production --client tofu switch")]
    Switch {
        #[command(flatten)]
        mode: Mode,
        /// Passed on to `init -backend=false`, which runs only if upstream is not installed yet
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Undo the switch, and name whatever upstream will refuse in the configuration
    #[command(after_help = "\
Examples:
  tfkeel revert --dry-run
  tfkeel revert")]
    Revert {
        #[command(flatten)]
        mode: Mode,
        /// Passed on to `validate`
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Show which binary and version serves each provider here
    #[command(after_help = "\
Examples:
  tfkeel status
  tfkeel status --json | jq -e 'all(.providers[]; .served_by == \"tfkeel\")'")]
    Status(Format),
    /// Print the completions for a shell
    #[command(after_help = "\
Examples:
  tfkeel completions bash > ~/.local/share/bash-completion/completions/tfkeel
  tfkeel completions fish > ~/.config/fish/completions/tfkeel.fish")]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Mode {
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(TROUBLE)
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    progress::defer_interrupts()?;
    let project = || Project::open(cli.chdir.as_deref(), cli.client.as_deref());
    let mut status = ExitCode::SUCCESS;
    let text = match &cli.action {
        Action::Check { format, arguments } => {
            let report = check::run(&project()?, arguments)?;
            if !report.agree {
                status = ExitCode::from(DIFFERENT);
            }
            format.render(&report)?
        }
        Action::Switch { mode, arguments } => switch::run(&project()?, mode.dry_run, arguments)?,
        Action::Revert { mode, arguments } => revert::run(&project()?, mode.dry_run, arguments)?,
        Action::Status(format) => format.render(&status::of(&project()?)?)?,
        Action::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "tfkeel", &mut script);
            String::from_utf8(script)?
        }
    };
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

impl Format {
    fn render(&self, report: &(impl serde::Serialize + ToString)) -> Result<String> {
        Ok(if self.json { serde_json::to_string_pretty(report)? } else { report.to_string() })
    }
}

/// A heading with its lines below it, or nothing if there are none.
fn section(heading: &str, lines: &[String]) -> String {
    let body: String = lines.iter().flat_map(|line| line.lines()).map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { String::new() } else { format!("{heading}\n{body}\n") }
}
