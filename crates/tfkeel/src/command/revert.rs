//! `tfkeel revert`: undoes a switch, and says what upstream will make of the configuration.

use std::ffi::OsString;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::check::Side;
use super::journal::{Guard, Journal};
use super::project::{HOME, Project, Verified};
use super::{client, files, lock_file, progress, section};

/// The part of `validate -json` that is safe to show: it also quotes lines and values.
#[derive(Deserialize)]
struct Validation {
    diagnostics: Vec<Finding>,
}

#[derive(Deserialize, PartialEq)]
struct Finding {
    severity: String,
    summary: String,
    #[serde(default)]
    detail: String,
    range: Option<Place>,
}

#[derive(Deserialize, PartialEq)]
struct Place {
    filename: String,
    start: Position,
}

#[derive(Deserialize, PartialEq)]
struct Position {
    line: u64,
}

pub fn run(project: &Project, dry_run: bool, arguments: &[OsString]) -> Result<String> {
    let _guard = (!dry_run).then(|| Guard::take(project)).transpose()?;
    let Some(journal) = Journal::load(project)? else {
        return Ok("This project is not switched. Nothing was changed.".into());
    };
    // The way back must be open also when the configuration is broken.
    let objections = progress::step("Asking upstream about the configuration", || {
        Ok(objections(project, arguments).unwrap_or_else(|error| {
            section("Whether upstream accepts the configuration is not known:", &[format!("{error:#}")])
        }))
    })?;
    let changes = changes(project, &journal)?;
    let mut next = Vec::new();
    if let Some(file) = project.config.explicit_in()
        && project.config.uses_mirror(&project.folder, &project.mirror())
        && !journal.made_folders.is_empty()
    {
        next.push(format!("Take the lines that you added for tfkeel out of {}.", file.display()));
    }
    if dry_run {
        return Ok(section("Nothing was changed. A revert would do this:", &changes) + &objections);
    }

    progress::step("Restoring upstream", || journal.undo(project))
        .context("the revert may not be complete: run `tfkeel revert` again")?;
    let client = project.client.flavour.command();
    if project.upstreams()?.is_none() {
        next.push(format!("Run `{client} init`."));
    }
    next.push(format!("Run `{client} plan`, to see that upstream has nothing to change."));
    Ok(section("This project uses upstream again.", &changes) + &objections + &section("Next:", &next))
}

fn changes(project: &Project, journal: &Journal) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for slot in journal.providers.iter().map(|provider| &provider.slot) {
        lines.push(format!("remove   {}", project.show(&project.mirrored(slot))));
        lines.push(format!("restore  {}", project.show(&project.installed(slot))));
    }
    match (files::read(&project.lock_file())?, journal.lock_to_restore(project)?) {
        (now, then) if now == then => {}
        (_, None) => lines.push(format!("remove   {}, which the switch made", lock_file::NAME)),
        _ => lines.push(format!("restore  {}, without tfkeel's hashes", lock_file::NAME)),
    }
    lines.push(format!("remove   {HOME}"));
    Ok(lines)
}

/// The errors that upstream finds and tfkeel does not. Asking both covers every module and every upstream version.
fn objections(project: &Project, arguments: &[OsString]) -> Result<String> {
    let upstreams = project.upstreams()?.context("no copy of upstream matches the lock file")?;
    let mut refused = errors(project, Side::Upstream, &upstreams, arguments)?;
    if refused.is_empty() {
        return Ok(String::new());
    }
    let shared = errors(project, Side::Tfkeel, &upstreams, arguments)?;
    refused.retain(|finding| !shared.contains(finding));
    let describe = |findings: &[Finding]| findings.iter().map(Finding::describe).collect::<Vec<_>>();
    Ok(section(
        "Upstream refuses these, which tfkeel accepts. Change them, and run `validate`, which may then find more:",
        &describe(&refused),
    ) + &section("Both refuse these, which may hide more:", &describe(&shared)))
}

fn errors(project: &Project, side: Side, upstreams: &[Verified], arguments: &[OsString]) -> Result<Vec<Finding>> {
    let (mut command, _config) = side.command(project, upstreams)?;
    let output = command.args(["validate", "-json"]).args(arguments).output().context("could not run `validate`")?;
    let validation: Validation =
        serde_json::from_slice(&output.stdout).ok().with_context(|| client::complaint(&output))?;
    Ok(validation.diagnostics.into_iter().filter(|finding| finding.severity == "error").collect())
}

impl Finding {
    fn describe(&self) -> String {
        let place = self.range.as_ref().map(|place| format!("{}:{}: ", place.filename, place.start.line));
        let words = [self.summary.as_str(), self.detail.lines().next().unwrap_or_default()].join(". ");
        format!("{}{}", place.unwrap_or_default(), words.trim_end())
    }
}
