//! `tfkeel switch`: puts our package in upstream's slot, both where the client runs it and where `init` looks for it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{fs, process};

use anyhow::{Context, Result, ensure};
use tfkeel_forward::{Record, Upstream};

use super::journal::{Guard, Journal, Switched};
use super::package::{self, Package, STAGING};
use super::project::{HOME, Locked, MIRROR, Project, Slot, Verified};
use super::{VERSION, client, files, lock_file, progress, section, status};

pub fn run(project: &Project, dry_run: bool, arguments: &[OsString]) -> Result<String> {
    let with_state = ["backend", "migrate-state", "force-copy", "reconfigure", "from-module"];
    client::refuse(arguments, &with_state, "tfkeel leaves the backend alone. Run `init` yourself, before or after")?;
    refuse_shared_mirror(project)?;
    let _guard = (!dry_run).then(|| Guard::take(project)).transpose()?;
    let earlier = Journal::load(project)?;
    let needs_init = earlier.is_none() && project.has_foreign_lock()?;
    let found = progress::step("Verifying upstream", || project.upstreams())?.filter(|_| !needs_init);

    let outcome = match (earlier, found) {
        (Some(journal), Some(found)) if is_current(project, &journal, &found)? => {
            if !dry_run {
                found.iter().try_for_each(|upstream| fill_cache(project, upstream))?;
            }
            format!("This project already uses tfkeel {VERSION}. Nothing in it was changed.\n\n")
        }
        (_, found) if dry_run => preview(project, found.is_none())?,
        (Some(mut journal), found) => {
            let switched = switch(project, &mut journal, found.is_none(), arguments);
            switched.context("the switch is not complete: run `tfkeel switch` again, or `tfkeel revert`")?
        }
        (None, found) => {
            let mut journal = Journal::new(project)?;
            switch(project, &mut journal, found.is_none(), arguments).or_else(|error| {
                journal
                    .undo(project)
                    .with_context(|| format!("{error:#}\nRun `tfkeel revert`, since undoing failed"))?;
                Err(error.context("nothing was switched"))
            })?
        }
    };
    Ok(outcome + &advice(project, &project.locked()?))
}

/// Other projects may run from a mirror that a link leads to, and a switch would take their upstream away.
fn refuse_shared_mirror(project: &Project) -> Result<()> {
    let versions = project.locked()?.into_iter().map(|locked| project.mirrored(&locked.slot).with_file_name(""));
    for folder in versions.chain([project.mirror()]) {
        let Some(real) = folder.ancestors().find_map(|folder| dunce::canonicalize(folder).ok()) else { continue };
        ensure!(
            real.starts_with(&project.folder),
            "{MIRROR} leads out of this project, to {}, which others may use: replace the link with a copy",
            real.display()
        );
    }
    Ok(())
}

fn is_current(project: &Project, journal: &Journal, found: &[Verified]) -> Result<bool> {
    let record = Record::load(&project.folder).ok().map(|record| record.providers).unwrap_or_default();
    for Verified { locked, folder, .. } in found {
        let (slot, name) = (&locked.slot, locked.served.name);
        let hash = Package::ours(name)?.hash()?;
        let holds_ours = |folder: PathBuf| package::hash_at(&folder).as_ref() == Some(&hash);
        let is_recorded = |it: &Upstream| project.folder.join(&it.binary).parent() == Some(folder);
        let is_whole = journal.providers.iter().any(|provider| provider.slot == *slot && provider.hash == hash)
            && locked.entry.accepts(&hash)
            && record.get(name).is_some_and(is_recorded)
            && project.leaked(slot).is_none()
            && holds_ours(project.mirrored(slot))
            && holds_ours(project.installed(slot));
        if !is_whole {
            return Ok(false);
        }
    }
    Ok(journal.providers.len() == found.len())
}

fn preview(project: &Project, needs_init: bool) -> Result<String> {
    let mut lines = Vec::new();
    if needs_init {
        let client = project.client.flavour.command();
        lines.push(format!("`{client} init -backend=false` gets upstream first, and may write {}", lock_file::NAME));
    }
    let locked = project.locked()?;
    if locked.is_empty() {
        lines.push(format!("tfkeel goes into {MIRROR}/, upstream into {HOME}/, and our hashes into the lock file"));
    }
    lines.extend(locked.iter().map(|locked| changes(project, &locked.slot)));
    Ok(section("Nothing was changed. A switch would do this:", &lines))
}

/// An earlier switch is withdrawn first, so that every switch starts from a project that runs upstream.
fn switch(project: &Project, journal: &mut Journal, needs_init: bool, arguments: &[OsString]) -> Result<String> {
    journal.withdraw(project)?;
    if needs_init {
        let initialised = project.initialise(&[&["-backend=false".into()], arguments].concat());
        files::read(&project.lock_file())?.inspect(|lock| journal.note_lock(lock));
        journal.save(project).and(initialised)?;
    }
    let upstreams = project.initialised_upstreams()?;
    let mut record = Record::default();
    for upstream in &upstreams {
        let (slot, name) = (&upstream.locked.slot, upstream.locked.served.name);
        progress::step(&format!("Keeping a copy of upstream {name} {}", slot.version), || keep(project, upstream))?;
        let binary = project.show(&package::binary(&project.kept(slot), name)?).into();
        record.providers.insert(name.to_owned(), Upstream { binary, version: Some(slot.version.clone()) });
    }
    progress::step("Installing tfkeel", || install(project, journal, &upstreams, &record))?;

    let lines: Vec<_> = upstreams.iter().map(|upstream| changes(project, &upstream.locked.slot)).collect();
    let mut next = vec![
        format!("Ignore:  {HOME}/ and {MIRROR}/, which are for this machine."),
        format!(
            "Commit:  nothing is needed. {} may be committed: upstream's hashes are all still in it.",
            lock_file::NAME
        ),
        "Repeat:  `tfkeel switch` on each machine and in each pipeline. `tfkeel revert` undoes it.".to_owned(),
    ];
    if needs_init {
        next.insert(
            0,
            format!("Run:     `{} init` as usual, to set up the backend.", project.client.flavour.command()),
        );
    }
    Ok(section(&format!("This project now uses tfkeel {VERSION}."), &lines) + &section("Next:", &next))
}

fn keep(project: &Project, upstream: &Verified) -> Result<()> {
    let kept = project.kept(&upstream.locked.slot);
    if upstream.folder != kept {
        Package::at(&upstream.folder)?.install(&kept, &project.home().join(STAGING), &upstream.hash)?;
    }
    // Copies of the versions that the project has left behind.
    let current = kept.parent().unwrap_or(&kept);
    let versions = fs::read_dir(current.parent().unwrap_or(current))?.flatten().map(|entry| entry.path());
    versions.filter(|version| version != current).try_for_each(|version| files::remove(&version))
}

/// In this order the client can run upstream, or tfkeel with upstream behind it, after each step.
fn install(project: &Project, journal: &mut Journal, upstreams: &[Verified], record: &Record) -> Result<()> {
    let mut lock = files::read(&project.lock_file())?.unwrap_or_default();
    for Verified { locked, hash: upstream_hash, .. } in upstreams {
        let hash = Package::ours(locked.served.name)?.hash()?;
        lock = lock_file::with_hash(&lock, &locked.slot.address, &hash)?;
        journal.note_folders(project, &locked.slot, |folder| !folder.exists());
        journal.providers.push(Switched {
            slot: locked.slot.clone(),
            hash_added: !locked.entry.accepts(&hash),
            hash,
            upstream_hash: Some(upstream_hash.clone()),
            installed_link: fs::read_link(project.installed(&locked.slot)).ok(),
        });
    }
    journal.note_lock(&lock);
    journal.save(project)?;

    record.save(&project.folder)?;
    files::write(&project.lock_file(), &lock)?;
    for (upstream, Switched { slot, hash, .. }) in upstreams.iter().zip(&journal.providers) {
        fill_cache(project, upstream)?;
        let ours = Package::ours(slot.name())?;
        ours.install(&project.installed(slot), &project.data.join(STAGING), hash)?;
        for path in [slot.path(), slot.archive()] {
            if files::is_taken(&project.mirror().join(&path)) {
                files::remove(&project.displaced(&path))?;
                files::rename(&project.mirror().join(&path), &project.displaced(&path))?;
            }
        }
        ours.install(&project.mirrored(slot), &project.home().join(STAGING), hash)?;
    }
    Ok(())
}

/// A cache has one package for a slot, shared by all projects. While upstream is there, `init` never puts ours in.
fn fill_cache(project: &Project, upstream: &Verified) -> Result<()> {
    let slot = &upstream.locked.slot;
    let Some(cache) = project.cache().filter(|cache| !files::is_taken(&cache.join(slot.path()))) else { return Ok(()) };
    let staging = cache.join(format!(".{STAGING}-{}", process::id()));
    Package::at(&project.kept(slot))?.install(&cache.join(slot.path()), &staging, &upstream.hash)
}

fn changes(project: &Project, slot: &Slot) -> String {
    let mut places = vec![
        ("upstream, verified", project.kept(slot)),
        ("tfkeel, for init", project.mirrored(slot)),
        ("tfkeel, installed", project.installed(slot)),
        ("tfkeel's hash", project.lock_file()),
    ];
    let displaced = [slot.path(), slot.archive()].map(|path| project.displaced(&path));
    places.extend(displaced.into_iter().filter(|path| files::is_taken(path)).map(|path| ("your own package", path)));
    let lines = places.iter().map(|(what, path)| format!("\n  {what:<19} {}", project.show(path)));
    format!("{} {}{}", slot.name(), slot.version, lines.collect::<String>())
}

/// What on this machine would keep the switch from holding.
fn advice(project: &Project, locked: &[Locked]) -> String {
    let mut notes: Vec<_> = locked.iter().filter_map(status::version_note).collect();
    for Locked { served, .. } in locked.iter().filter(|it| project.config.dev_override(it.served.source).is_some()) {
        notes.push(format!("dev_overrides names {}, and wins over tfkeel: remove that line.", served.source));
    }
    let data = project.show(&project.data);
    if let Some(cache) = project.cache() {
        notes.push(format!(
            "The plugin cache {} holds upstream, for your other projects. If {data} is removed,\n\
             `init` takes upstream from there: run `tfkeel switch` again then.",
            cache.display()
        ));
    }
    let is_ignored = !locked.is_empty() && !project.config.uses_mirror(&project.folder, &project.mirror());
    if let Some(file) = project.config.explicit_in().filter(|_| is_ignored) {
        let addresses: Vec<_> = locked.iter().map(|locked| format!("\"{}\"", locked.slot.address)).collect();
        let (addresses, path) = (addresses.join(", "), serde_json::Value::from(project.mirror().to_string_lossy()));
        notes.push(format!(
            "{} has a provider_installation block, so `init` ignores {MIRROR}.\n\
             The switch holds until {data} is removed. To make it last, add these lines before the block's other methods:\n\n  \
             filesystem_mirror {{\n    path    = {path}\n    include = [{addresses}]\n  }}\n\n\
             and this line to each of those methods:\n\n  exclude = [{addresses}]\n\n\
             If other projects use that file, make the change in a copy, and name the copy in TF_CLI_CONFIG_FILE.",
            file.display()
        ));
    }
    notes.into_iter().map(|note| section("Note:", &[note])).collect()
}
