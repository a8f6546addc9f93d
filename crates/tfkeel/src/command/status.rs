//! `tfkeel status`: what the client would run for each provider, going by what is on disk and not by the journal.

use std::path::PathBuf;
use std::{env, fmt};

use anyhow::Result;
use serde::Serialize;
use tfkeel_forward::Upstream;

use super::package::{self, Package};
use super::project::{Locked, Project};
use super::{VERSION, lock_file};

#[derive(Serialize)]
pub struct Status {
    format: u32,
    tfkeel: &'static str,
    client: String,
    platform: String,
    providers: Vec<Serving>,
}

#[derive(Serialize)]
struct Serving {
    name: &'static str,
    address: String,
    locked_version: String,
    served_by: Server,
    /// Of the binary, where that is known.
    version: Option<String>,
    binary: Option<PathBuf>,
    forwards_to: Option<PathBuf>,
    notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Server {
    Tfkeel,
    Upstream,
    DevOverrides,
    Nothing,
}

pub fn of(project: &Project) -> Result<Status> {
    Ok(Status {
        format: 1,
        tfkeel: VERSION,
        client: project.client.title.clone(),
        platform: project.client.platform.clone(),
        providers: project.locked()?.iter().map(|locked| serving(project, locked)).collect(),
    })
}

/// What follows from upstream's version, if that is not the major version which the native types follow.
pub fn version_note(Locked { served, slot, .. }: &Locked) -> Option<String> {
    let (name, version) = (served.name, &slot.version);
    if !served.follows(version) {
        return Some(format!("tfkeel's types do not follow {name} {version}, so every type is forwarded to upstream."));
    }
    let major: u64 = version.split('.').next()?.parse().ok()?;
    served.follows(&format!("{}.0.0", major + 1)).then(|| {
        format!(
            "tfkeel's types follow a later major version than {name} {version}. After an apply, going back may need\n\
             that later version of upstream: `tfkeel check` names the types for which this is so."
        )
    })
}

fn serving(project: &Project, locked: &Locked) -> Serving {
    let (slot, name) = (&locked.slot, locked.served.name);
    let installed = project.installed(slot);
    let (served_by, version, folder) =
        match (project.config.dev_override(locked.served.source), package::our_version(&installed)) {
            (Some(folder), _) => (Server::DevOverrides, None, project.folder.join(folder)),
            (None, Some(version)) => (Server::Tfkeel, Some(version), installed),
            (None, None) if installed.exists() => (Server::Upstream, Some(slot.version.clone()), installed),
            (None, None) => (Server::Nothing, None, installed),
        };
    let hash = (served_by != Server::DevOverrides).then(|| package::hash_at(&folder)).flatten();
    let is_switched = project.home().exists() || package::is_ours(&project.mirrored(slot));
    let remedy = match is_switched || served_by == Server::Tfkeel {
        true => "`tfkeel switch`".to_owned(),
        false => format!("`{} init`", project.client.flavour.command()),
    };

    let mut notes = Vec::new();
    let mut forwards_to = None;
    if hash.as_ref().is_some_and(|hash| !locked.entry.accepts(hash)) {
        notes.push(format!("{} lacks this binary's hash, so the client refuses it: run {remedy}.", lock_file::NAME));
    }
    match served_by {
        Server::Tfkeel => {
            match Upstream::find(name, &project.folder) {
                Ok(Some(upstream)) => forwards_to = Some(project.folder.join(upstream.binary)),
                Ok(None) => notes.push(format!("No upstream is recorded, so only native types work: run {remedy}.")),
                Err(problem) => notes.push(problem.to_string()),
            }
            if let Some(binary) = forwards_to.as_ref().filter(|binary| !binary.is_file()) {
                let variable = Upstream::variable(name);
                notes.push(format!(
                    "{} is missing, so no type works: run {remedy}, or correct {variable}.",
                    binary.display()
                ));
            }
            notes.extend(version_note(locked));
            let listed = env::var("TFKEEL_FORWARD").unwrap_or_default();
            let forced: Vec<_> = listed.split(',').map(str::trim).filter(|it| it.starts_with(name)).collect();
            if !forced.is_empty() {
                notes.push(format!("TFKEEL_FORWARD also forwards {}.", forced.join(", ")));
            }
            if Package::ours(name).and_then(|ours| ours.hash()).is_ok_and(|ours| Some(ours) != hash) {
                notes.push(format!("This command is another build of tfkeel ({VERSION}): to use it, run {remedy}."));
            }
        }
        Server::Upstream if is_switched => notes.push(format!("The project is switched, but not this: run {remedy}.")),
        Server::Nothing => notes.push(format!("Run {remedy}.")),
        Server::Upstream | Server::DevOverrides => {}
    }
    let (address, locked_version) = (slot.address.clone(), slot.version.clone());
    let binary = package::binary(&folder, name).ok();
    Serving { name, address, locked_version, served_by, version, binary, forwards_to, notes }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} on {}", self.client, self.platform)?;
        if self.providers.is_empty() {
            writeln!(
                out,
                "\nNone of tfkeel's providers is locked here: the project uses none, or is not initialised."
            )?;
        }
        for provider in &self.providers {
            let version = provider.version.as_deref().unwrap_or_default();
            let server = match provider.served_by {
                Server::Tfkeel => format!("tfkeel {version}, in place of upstream {}", provider.locked_version),
                Server::Upstream => format!("upstream {version}"),
                Server::DevOverrides => "the binary that dev_overrides names".to_owned(),
                Server::Nothing => format!("{} is locked, but not installed", provider.locked_version),
            };
            writeln!(out, "\n{}: {server}", provider.name)?;
            for (what, path) in [("binary", &provider.binary), ("forwards to", &provider.forwards_to)] {
                path.iter().try_for_each(|path| writeln!(out, "  {what:<12} {}", path.display()))?;
            }
            provider.notes.iter().flat_map(|note| note.lines()).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }
}
