//! `tfkeel check`: plans twice, under throw-away settings, and compares the plans.

mod compare;
mod plan;
mod report;

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use tfkeel_forward::{Kind, Upstream};

use self::plan::Plan;
use self::report::{Report, Run, Types};
use super::project::{self, Project, Verified};
use super::{client, files, package, progress, status};

/// Whose binaries a run uses.
#[derive(Clone, Copy)]
pub enum Side {
    Upstream,
    Tfkeel,
}

impl Side {
    /// The client with this side's providers, whatever is installed, and the settings that must outlive its run.
    pub fn command(self, project: &Project, upstreams: &[Verified]) -> Result<(Command, NamedTempFile)> {
        let mut command = project.command();
        let mut folders = Vec::new();
        for Verified { locked, folder, .. } in upstreams {
            let name = locked.served.name;
            let folder = match self {
                Self::Upstream => folder.clone(),
                Self::Tfkeel => {
                    command.env(Upstream::variable(name), forwarded_to(project, name, folder)?);
                    package::our_binary(name)?.with_file_name("")
                }
            };
            folders.push((locked.slot.address.clone(), folder));
        }
        // A remote run would use the same providers twice, and so always agree.
        command.env("TF_FORCE_LOCAL_BACKEND", "1");
        let config = project::configure(&mut command, &project.config.overriding(&folders))?;
        Ok((command, config))
    }
}

/// The binary that tfkeel would forward to after a switch.
fn forwarded_to(project: &Project, name: &str, package: &Path) -> Result<PathBuf> {
    let named = env::var_os(Upstream::variable(name)).filter(|binary| !binary.is_empty());
    named.map_or_else(|| package::binary(package, name), |binary| Ok(project.folder.join(binary)))
}

pub fn run(project: &Project, arguments: &[OsString]) -> Result<Report> {
    client::refuse(arguments, &["out", "generate-config-out", "lock"], "a check writes no file and takes no lock")?;
    client::refuse(arguments, &["refresh-only"], "such a plan has no changes to compare")?;
    // Plans hold secrets. Only its owner can read this folder.
    let mut scratch = tempfile::Builder::new();
    #[cfg(unix)]
    scratch.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let scratch = scratch.prefix("tfkeel-").tempdir().context("could not make a temporary folder")?;

    let is_initialised = project.data.join("providers").exists() && !project.has_foreign_lock()?;
    if let Some(upstreams) = progress::step("Verifying upstream", || project.upstreams())?.filter(|_| is_initialised) {
        return compare_plans(project, &upstreams, scratch.path(), arguments);
    }

    let private = Project { data: scratch.path().join("data"), ..project.clone() };
    // The backend's settings and the chosen workspace.
    for file in ["terraform.tfstate", "environment"].into_iter().filter(|file| project.data.join(file).exists()) {
        files::copy(&project.data.join(file), &private.data.join(file))?;
    }
    // `init` has no option to put the lock file elsewhere.
    let lock = files::read(&project.lock_file())?;
    let report = private
        .initialise(&[])
        .context("the project is not initialised. Run `init` with your usual arguments, and check again")
        .and_then(|()| compare_plans(&private, &private.initialised_upstreams()?, scratch.path(), arguments));
    match lock {
        lock if lock == files::read(&project.lock_file())? => {}
        Some(lock) => files::write(&project.lock_file(), &lock)?,
        None => files::remove(&project.lock_file())?,
    }
    report
}

fn compare_plans(project: &Project, upstreams: &[Verified], scratch: &Path, arguments: &[OsString]) -> Result<Report> {
    // This also fills the cache of upstream's schema, so that tfkeel's time is that of any later run.
    let routes = progress::step("Reading upstream's schema", || {
        let runtime = tokio::runtime::Runtime::new()?;
        let routes = |Verified { locked, folder, .. }: &Verified| {
            let binary = forwarded_to(project, locked.served.name, folder)?;
            let upstream = Upstream { binary, version: Some(locked.slot.version.clone()) };
            Ok((locked.served.name, runtime.block_on(locked.served.routes(Some(upstream)))?))
        };
        upstreams.iter().map(routes).collect::<Result<BTreeMap<_, _>>>()
    })?;
    let plan = |side, name: &str| {
        progress::step(&format!("Planning with {name}"), || {
            plan(project, side, upstreams, &scratch.join(name), arguments)
        })
    };
    let (upstream, theirs) = plan(Side::Upstream, "upstream")?;
    let (tfkeel, ours) = plan(Side::Tfkeel, "tfkeel")?;
    if let (Some(theirs), Some(ours)) = (&upstream.error, &tfkeel.error) {
        let ours = if ours == theirs { String::new() } else { format!("\n\nWith tfkeel:\n{ours}") };
        bail!("neither upstream nor tfkeel can plan this project:\n{theirs}{ours}");
    }

    let mut types = Types::default();
    for (mode, name) in theirs.iter().chain(&ours).flat_map(Plan::types) {
        let Some(routes) = name.split('_').next().and_then(|provider| routes.get(provider)) else { continue };
        let (kind, label) = match mode.as_str() {
            "data" => (Kind::DataSource, format!("data.{name}")),
            "ephemeral" => (Kind::Ephemeral, format!("ephemeral.{name}")),
            _ => (Kind::Resource, name.clone()),
        };
        if routes.is_native(kind, &name) { &mut types.native } else { &mut types.forwarded }.insert(label);
    }
    let both = theirs.as_ref().zip(ours.as_ref());
    let differences = both.map(|(theirs, ours)| compare::plans(theirs, ours)).unwrap_or_default();
    Ok(Report {
        format: 1,
        agree: both.is_some() && !differences.iter().any(compare::Difference::counts),
        upstream,
        tfkeel,
        differences,
        types,
        one_way_types: both.map(|(theirs, ours)| ours.newer_types_than(theirs)).unwrap_or_default(),
        notes: upstreams.iter().filter_map(|upstream| status::version_note(&upstream.locked)).collect(),
    })
}

fn plan(
    project: &Project,
    side: Side,
    upstreams: &[Verified],
    file: &Path,
    arguments: &[OsString],
) -> Result<(Run, Option<Plan>)> {
    let (mut command, _config) = side.command(project, upstreams)?;
    command.args(["plan", "-input=false", "-no-color", "-lock=false", "-out"]).arg(file).args(arguments);
    let started = Instant::now();
    let output = command.output().context("could not run `plan`")?;
    let seconds = (started.elapsed().as_secs_f64() * 100.0).round() / 100.0;
    // 2 is success with changes, under `-detailed-exitcode`.
    if !matches!(output.status.code(), Some(0 | 2)) || !file.exists() {
        return Ok((Run { seconds, changes: None, error: Some(client::complaint(&output)) }, None));
    }
    let (mut command, _config) = side.command(project, upstreams)?;
    let plan = Plan::parse(&client::succeed(command.args(["show", "-json", "-no-color"]).arg(file))?)?;
    Ok((Run { seconds, changes: Some(plan.count_changes()), error: None }, Some(plan)))
}
