//! A root module on this machine: its lock file, and the places where a provider's package can lie.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::cli_config::{self, CliConfig};
use super::client::{self, Client};
use super::{files, lock_file, package, progress};
use crate::{PROVIDERS, Served};

/// The mirror that the client searches without being told to.
pub const MIRROR: &str = "terraform.d/plugins";
/// Everything else that `switch` stores.
pub const HOME: &str = ".tfkeel";

#[derive(Clone)]
pub struct Project {
    pub folder: PathBuf,
    /// `.terraform`, unless `TF_DATA_DIR` names another folder.
    pub data: PathBuf,
    pub client: Client,
    pub config: CliConfig,
}

/// What the client files a package under. Ours takes the same slot as upstream's, so every constraint still holds.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub address: String,
    pub version: String,
    pub platform: String,
}

/// One of our three providers, as the lock file has it.
pub struct Locked {
    pub served: &'static Served,
    pub slot: Slot,
    pub entry: lock_file::Entry,
}

/// Upstream's package, which matches the lock file.
pub struct Verified {
    pub locked: Locked,
    pub folder: PathBuf,
    pub hash: String,
}

impl Slot {
    pub fn name(&self) -> &str {
        self.address.rsplit('/').next().unwrap_or_default()
    }

    /// Its place below a mirror or a cache.
    pub fn path(&self) -> PathBuf {
        self.address.split('/').chain([self.version.as_str(), &self.platform]).collect()
    }

    /// Its place in a mirror of archives.
    pub fn archive(&self) -> PathBuf {
        let file = format!("terraform-provider-{}_{}_{}.zip", self.name(), self.version, self.platform);
        Path::new(&self.address).join(file)
    }

    /// Folders are removed by these names, so none of them may lead elsewhere.
    pub fn validate(&self) -> Result<()> {
        let parts: Vec<_> = self.address.split('/').chain([self.version.as_str(), &self.platform]).collect();
        let is_plain = |part: &&str| part.starts_with(char::is_alphanumeric) && !part.contains(['/', '\\']);
        ensure!(parts.len() == 5 && parts.iter().all(is_plain), "{} {} is no provider", self.address, self.version);
        Ok(())
    }
}

impl Project {
    pub fn open(folder: Option<&Path>, client: Option<&Path>) -> Result<Self> {
        let folder = folder.unwrap_or(Path::new("."));
        let folder = dunce::canonicalize(folder).with_context(|| format!("could not open {}", folder.display()))?;
        let mut entries =
            fs::read_dir(&folder).with_context(|| format!("could not read {}", folder.display()))?.flatten();
        let is_module = entries.any(|entry| {
            [".tf", ".tf.json", ".tofu", ".tofu.json"]
                .iter()
                .any(|end| entry.file_name().to_string_lossy().ends_with(end))
        });
        ensure!(is_module, "{} has no .tf files: run this where you run `plan`, or use --chdir", folder.display());

        let lock = files::read(&folder.join(lock_file::NAME))?.unwrap_or_default();
        let client = Client::find(client, &folder, &lock)?;
        let data = env::var_os("TF_DATA_DIR").filter(|data| !data.is_empty()).unwrap_or_else(|| ".terraform".into());
        Ok(Self { data: folder.join(data), config: CliConfig::load(client.flavour, &folder)?, client, folder })
    }

    pub fn lock_file(&self) -> PathBuf {
        self.folder.join(lock_file::NAME)
    }

    pub fn home(&self) -> PathBuf {
        self.folder.join(HOME)
    }

    pub fn mirror(&self) -> PathBuf {
        self.folder.join(MIRROR)
    }

    /// Where our package lies for `init` to find.
    pub fn mirrored(&self, slot: &Slot) -> PathBuf {
        self.mirror().join(slot.path())
    }

    /// Where the client runs the provider from.
    pub fn installed(&self, slot: &Slot) -> PathBuf {
        self.data.join("providers").join(slot.path())
    }

    /// Where the copy of upstream is kept.
    pub fn kept(&self, slot: &Slot) -> PathBuf {
        self.home().join("upstream").join(slot.path())
    }

    /// Where whatever the user had at `path` in the mirror waits for `revert`.
    pub fn displaced(&self, path: &Path) -> PathBuf {
        self.home().join("displaced").join(path)
    }

    /// The plugin cache, if there is one.
    pub fn cache(&self) -> Option<PathBuf> {
        self.config.plugin_cache().map(|cache| self.folder.join(cache)).filter(|cache| cache.is_dir())
    }

    /// The entry of the plugin cache that `init` has linked to our package, where other projects would meet it.
    pub fn leaked(&self, slot: &Slot) -> Option<PathBuf> {
        let cached = self.cache()?.join(slot.path());
        let is_link = fs::read_link(&cached).is_ok_and(|target| files::is_same(&target, &self.mirrored(slot)));
        (is_link && package::is_ours(&cached)).then_some(cached)
    }

    /// A path as a message gives it.
    pub fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).map_or_else(|_| path.display().to_string(), package::with_slashes)
    }

    /// Those of our providers that the lock file has.
    pub fn locked(&self) -> Result<Vec<Locked>> {
        let mut entries = lock_file::entries(&files::read(&self.lock_file())?.unwrap_or_default())?;
        entries.sort_by_key(|entry| !entry.address.starts_with(self.client.flavour.registry()));
        let mut locked = Vec::new();
        for served in &PROVIDERS {
            if let Some(at) = entries.iter().position(|entry| cli_config::names(&entry.address, served.source)) {
                let entry = entries.remove(at);
                let (address, version) = (entry.address.clone(), entry.version.clone());
                let slot = Slot { address, version, platform: self.client.platform.clone() };
                slot.validate().with_context(|| format!("could not read {}", lock_file::NAME))?;
                locked.push(Locked { served, slot, entry });
            }
        }
        Ok(locked)
    }

    /// Upstream's package for each locked provider. `None` if only `init` can bring one, or say which are needed.
    pub fn upstreams(&self) -> Result<Option<Vec<Verified>>> {
        let found = self.locked()?.into_iter().map(|locked| self.verify(locked)).collect::<Option<Vec<_>>>();
        Ok(found.filter(|found| !found.is_empty()))
    }

    /// Whether the lock file is the other client's, so that this one's `init` would choose its providers anew.
    pub fn has_foreign_lock(&self) -> Result<bool> {
        let lock = files::read(&self.lock_file())?;
        Ok(lock.is_some_and(|lock| !lock.contains(self.client.flavour.registry())))
    }

    /// Upstream's package, if one is here that the lock file vouches for.
    pub fn verify(&self, locked: Locked) -> Option<Verified> {
        let folders = [self.kept(&locked.slot), self.installed(&locked.slot)].into_iter();
        let mut hashed = folders.filter(|it| !package::is_ours(it)).filter_map(|it| Some((package::hash_at(&it)?, it)));
        let (hash, folder) = hashed.find(|(hash, _)| locked.entry.accepts(hash))?;
        Some(Verified { locked, folder, hash })
    }

    /// Runs `init`, so that the client gets upstream and checks it in its usual way.
    pub fn initialise(&self, arguments: &[OsString]) -> Result<()> {
        let mut init = self.command();
        let config = self.config.for_upstream(&self.folder, &self.mirror());
        let _config = config.map(|text| configure(&mut init, &text)).transpose()?;
        // The user's standing arguments might copy the state to another backend, or choose other versions.
        init.args(["init", "-input=false", "-no-color", "-force-copy=false", "-migrate-state=false", "-upgrade=false"]);
        let message = format!("Running `{} init` to get upstream", self.client.flavour.command());
        progress::step(&message, || client::succeed(init.args(arguments))).map(drop)
    }

    /// Upstream's packages after [`Self::initialise`].
    pub fn initialised_upstreams(&self) -> Result<Vec<Verified>> {
        let locked = self.locked()?;
        if locked.is_empty() {
            bail!("this project uses none of {}", PROVIDERS.each_ref().map(|served| served.source).join(", "));
        }
        let verify = |locked: Locked| {
            let (address, installed) = (locked.slot.address.clone(), self.installed(&locked.slot));
            let origin = dunce::canonicalize(&installed).unwrap_or(installed);
            self.verify(locked).with_context(|| match package::is_ours(&origin) {
                true => format!(
                    "`init` gave tfkeel and not upstream for {address}: remove {}, and take it out of any mirror or \
                     plugin cache that it came from",
                    origin.display()
                ),
                false => format!("{} does not match the hashes of {address} in {}", origin.display(), lock_file::NAME),
            })
        };
        locked.into_iter().map(verify).collect()
    }

    /// The client, about to work on this project.
    pub fn command(&self) -> Command {
        let mut command = self.client.command(&self.folder);
        // `path.module` of a downloaded module begins with this, and may end up in a plan.
        command.env("TF_DATA_DIR", self.data.strip_prefix(&self.folder).unwrap_or(&self.data));
        command
    }
}

/// Gives `command` a CLI configuration, in a file that only its owner can read and that goes when it is dropped.
pub fn configure(command: &mut Command, text: &str) -> Result<NamedTempFile> {
    let file = NamedTempFile::with_prefix("tfkeel-").context("could not make a temporary file")?;
    fs::write(&file, text).context("could not write a temporary file")?;
    command.env("TF_CLI_CONFIG_FILE", file.path());
    Ok(file)
}
