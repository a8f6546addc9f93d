//! What `switch` has done, written down before it does it, and the undoing of that.
//!
//! Each step of the undoing looks at what is there, so it can follow a switch or an undoing that stopped anywhere.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tfkeel_forward::Record;

use super::package::{self, Package, STAGING};
use super::project::{Project, Slot};
use super::{files, lock_file};

const FORMAT: u32 = 1;
const FILE: &str = "switch.json";
const GUARD: &str = "busy";

#[derive(Serialize, Deserialize)]
pub struct Journal {
    format: u32,
    /// The lock file as it was, if there was one.
    lock_before: Option<String>,
    /// The SHA-256 of each text that `switch` has made of it. Any other text holds someone's changes.
    lock_after: Vec<String>,
    /// Whether `switch` made the data folder.
    made_data_folder: bool,
    /// The folders of the mirror that it made, relative to the project.
    pub made_folders: Vec<String>,
    pub providers: Vec<Switched>,
}

#[derive(Serialize, Deserialize)]
pub struct Switched {
    #[serde(flatten)]
    pub slot: Slot,
    /// Of our package.
    pub hash: String,
    /// Whether the lock file lacked it.
    pub hash_added: bool,
    pub upstream_hash: Option<String>,
    /// Where the installed package led, if it was a link into a cache or a mirror.
    pub installed_link: Option<PathBuf>,
}

/// Keeps a second `switch` or `revert` out until it is dropped, or this process ends.
pub struct Guard {
    home: PathBuf,
    _file: File,
}

impl Guard {
    pub fn take(project: &Project) -> Result<Self> {
        let home = project.home();
        let path = home.join(GUARD);
        let file = fs::create_dir_all(&home).and_then(|()| File::create(&path));
        let file = file.with_context(|| format!("could not write in {}", project.folder.display()))?;
        match file.try_lock() {
            Err(TryLockError::Error(error)) => Err(error).context(format!("could not lock {}", path.display())),
            // The file is gone if its last holder finished between our opening and our locking.
            Ok(()) if path.exists() => Ok(Self { home, _file: file }),
            _ => bail!("another tfkeel is switching or reverting this project: wait for it to end"),
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if !self.home.join(FILE).exists() {
            let _ = fs::remove_file(self.home.join(GUARD));
            let _ = fs::remove_dir(&self.home);
        }
    }
}

impl Journal {
    /// The journal of a project that is not switched.
    pub fn new(project: &Project) -> Result<Self> {
        Ok(Self {
            format: FORMAT,
            lock_before: files::read(&project.lock_file())?,
            lock_after: Vec::new(),
            made_data_folder: !project.data.exists(),
            made_folders: Vec::new(),
            providers: Vec::new(),
        })
    }

    /// `None` if the project is not switched.
    pub fn load(project: &Project) -> Result<Option<Self>> {
        let path = project.home().join(FILE);
        let Some(text) = files::read(&path)? else { return Self::recover(project) };
        let advice = || format!("could not read {}: remove that file, and run this again", project.show(&path));
        let json: serde_json::Value =
            serde_json::from_str(files::without_byte_order_mark(&text)).with_context(advice)?;
        let is_newer = json.get("format").and_then(|format| format.as_u64()) > Some(FORMAT.into());
        ensure!(!is_newer, "a newer tfkeel has switched this project: upgrade, or revert with that one");
        let journal: Self = serde_json::from_value(json).with_context(advice)?;
        journal.providers.iter().try_for_each(|provider| provider.slot.validate()).with_context(advice)?;
        Ok(Some(journal))
    }

    /// What our packages tell of a switch whose journal was removed.
    fn recover(project: &Project) -> Result<Option<Self>> {
        let mut journal = Self::new(project)?;
        for locked in project.locked()? {
            let ours_at = |folder: PathBuf| package::is_ours(&folder).then(|| package::hash_at(&folder)).flatten();
            // A release that `init` has installed from the user's own mirror is another package, and none of our doing.
            let is_this_build = |hash: &String| {
                Package::ours(locked.served.name).and_then(|ours| ours.hash()).is_ok_and(|ours| ours == *hash)
            };
            let installed = || ours_at(project.installed(&locked.slot)).filter(is_this_build);
            let Some(hash) = ours_at(project.mirrored(&locked.slot)).or_else(installed) else { continue };
            let upstream_hash = package::hash_at(&project.kept(&locked.slot)).filter(|it| locked.entry.accepts(it));
            journal.note_folders(project, &locked.slot, |_| true);
            let slot = locked.slot;
            journal.providers.push(Switched { slot, hash, hash_added: true, upstream_hash, installed_link: None });
        }
        journal.lock_before = journal.lock_before.as_deref().map(|lock| journal.without_hashes(lock)).transpose()?;
        Ok((!journal.providers.is_empty()).then_some(journal))
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        files::write(&project.home().join(FILE), &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// Notes the folders above our package in the mirror that `is_new` picks.
    pub fn note_folders(&mut self, project: &Project, slot: &Slot, is_new: impl Fn(&Path) -> bool) {
        let mirrored = project.mirrored(slot);
        let folders = mirrored.ancestors().skip(1).take_while(|folder| *folder != project.folder);
        self.made_folders.extend(folders.filter(|folder| is_new(folder)).map(|folder| project.show(folder)));
        self.made_folders.sort();
        self.made_folders.dedup();
    }

    /// Notes that the lock file's text is, or is about to be, of our making.
    pub fn note_lock(&mut self, text: &str) {
        let hash = package::sha256(text);
        if !self.lock_after.contains(&hash) {
            self.lock_after.push(hash);
        }
    }

    /// What `revert` makes of the lock file: the old bytes, unless that would lose someone's changes.
    pub fn lock_to_restore(&self, project: &Project) -> Result<Option<String>> {
        match files::read(&project.lock_file())? {
            Some(lock) if self.lock_after.contains(&package::sha256(&lock)) => Ok(self.lock_before.clone()),
            lock => lock.map(|lock| self.without_hashes(&lock)).transpose(),
        }
    }

    fn without_hashes(&self, lock: &str) -> Result<String> {
        let mut added = self.providers.iter().filter(|provider| provider.hash_added);
        added.try_fold(lock.to_owned(), |lock, it| lock_file::without_hash(&lock, &it.slot.address, &it.hash))
    }

    /// Takes our packages and their hashes out, and puts upstream back. The locked versions stay.
    pub fn withdraw(&mut self, project: &Project) -> Result<()> {
        self.lock_before = self.lock_to_restore(project)?;
        self.save(project)?;
        for provider in &self.providers {
            provider.withdraw(project)?;
        }
        for folder in self.made_folders.drain(..).rev() {
            // One that now holds something else stays.
            let _ = fs::remove_dir(project.folder.join(folder));
        }
        if let Some(lock) = files::read(&project.lock_file())? {
            let stripped = self.without_hashes(&lock)?;
            self.lock_after = vec![package::sha256(&lock)];
            self.note_lock(&stripped);
            self.save(project)?;
            if stripped != lock {
                files::write(&project.lock_file(), &stripped)?;
            }
        }
        files::remove(&project.folder.join(Record::FILE))?;
        self.providers.clear();
        self.save(project)
    }

    /// Leaves the project as it was before the switch.
    pub fn undo(mut self, project: &Project) -> Result<()> {
        self.withdraw(project)?;
        match &self.lock_before {
            None => files::remove(&project.lock_file())?,
            Some(lock) if files::read(&project.lock_file())?.as_ref() == Some(lock) => {}
            Some(lock) => files::write(&project.lock_file(), lock)?,
        }
        // Anything more, such as a backend's settings or the chosen workspace, comes from the user's own commands.
        let mut data = fs::read_dir(&project.data).into_iter().flatten().flatten();
        if self.made_data_folder && data.all(|it| it.file_name() == "providers" || it.file_name() == "modules") {
            files::remove(&project.data)?;
        }
        for entry in
            fs::read_dir(project.home())?.flatten().filter(|it| it.file_name() != FILE && it.file_name() != GUARD)
        {
            files::remove(&entry.path())?;
        }
        files::remove(&project.home().join(FILE))
    }
}

impl Switched {
    fn withdraw(&self, project: &Project) -> Result<()> {
        let (installed, mirrored) = (project.installed(&self.slot), project.mirrored(&self.slot));
        let staging = project.data.join(STAGING);
        files::remove(&staging)?;
        if package::is_ours(&installed) || !installed.exists() {
            package::discard(&installed, &staging)?;
        }
        if let Some(cached) = project.leaked(&self.slot) {
            files::remove(&cached)?;
        }
        if package::is_ours(&mirrored) {
            package::discard(&mirrored, &project.home().join(STAGING))?;
        }
        for path in [self.slot.path(), self.slot.archive()] {
            let (displaced, place) = (project.displaced(&path), project.mirror().join(path));
            if files::is_taken(&displaced) && !files::is_taken(&place) {
                files::rename(&displaced, &place)?;
            }
        }

        let Some(hash) = self.upstream_hash.as_ref().filter(|_| project.data.exists() && !installed.exists()) else {
            return Ok(());
        };
        let holds_upstream = |folder: &PathBuf| package::hash_at(folder).as_ref() == Some(hash);
        let kept = project.kept(&self.slot);
        match &self.installed_link {
            Some(target) if holds_upstream(&installed.with_file_name("").join(target)) => {
                files::link(target, &installed)
            }
            _ if holds_upstream(&kept) => Package::at(&kept)?.install(&installed, &staging, hash),
            _ => Ok(()),
        }
    }
}
