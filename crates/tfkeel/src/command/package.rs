//! A provider's package: the folder that the client installs, and that a lock file's `h1:` hash covers.

use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use aws_lc_rs::digest::{self, Digest, SHA256};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use walkdir::WalkDir;

use super::{VERSION, files};

/// Holds tfkeel's version. Once a lock file has both hashes, only this tells our package from upstream's.
const MARKER: &str = "tfkeel-version";

/// The name of the folder in which a package is assembled.
pub const STAGING: &str = "tfkeel-staging";

/// The files of a package, by their names in it.
pub struct Package(BTreeMap<String, Content>);

enum Content {
    File(PathBuf),
    Text(String),
}

impl Package {
    /// The package in `folder`.
    pub fn at(folder: &Path) -> Result<Self> {
        let mut contents = BTreeMap::new();
        for entry in WalkDir::new(folder).follow_links(true) {
            let entry = entry.with_context(|| format!("could not read {}", folder.display()))?;
            if entry.file_type().is_file() {
                contents.insert(with_slashes(entry.path().strip_prefix(folder)?), Content::File(entry.into_path()));
            }
        }
        Ok(Self(contents))
    }

    /// Our package for the provider `name`, from the binary beside this command.
    pub fn ours(name: &str) -> Result<Self> {
        Ok(Self(BTreeMap::from([
            (format!("terraform-provider-{name}_v{VERSION}{EXE_SUFFIX}"), Content::File(our_binary(name)?)),
            (MARKER.to_owned(), Content::Text(format!("{VERSION}\n"))),
        ])))
    }

    /// The `h1:` hash: SHA-256 over what `sha256sum` would print for the files, in the order of their names.
    pub fn hash(&self) -> Result<String> {
        let mut listing = String::new();
        for (name, content) in &self.0 {
            let hash = match content {
                Content::File(path) => hash_file(path).with_context(|| format!("could not read {}", path.display()))?,
                Content::Text(text) => digest::digest(&SHA256, text.as_bytes()),
            };
            listing += &format!("{}  {name}\n", hexadecimal(hash));
        }
        Ok(format!("h1:{}", STANDARD.encode(digest::digest(&SHA256, listing.as_bytes()))))
    }

    /// Puts a copy at `target`, in place of what is there, and only if the copy has the hash `expected`.
    ///
    /// It is assembled in `staging`, which must be on the same file system.
    pub fn install(&self, target: &Path, staging: &Path, expected: &str) -> Result<()> {
        let copy = staging.join("new");
        let assemble = || {
            files::remove(staging)?;
            fs::create_dir_all(&copy).with_context(|| format!("could not make {}", copy.display()))?;
            for (name, content) in &self.0 {
                match content {
                    Content::File(path) => files::copy(path, &copy.join(name))?,
                    Content::Text(text) => files::write(&copy.join(name), text)?,
                }
            }
            ensure!(Self::at(&copy)?.hash()? == expected, "the copy for {} differs from its source", target.display());
            discard(target, &staging.join("old"))?;
            files::rename(&copy, target)
        };
        assemble().and(files::remove(staging))
    }
}

/// Removes a package by way of `staging`, so that no part of it is ever left under its own name.
pub fn discard(folder: &Path, staging: &Path) -> Result<()> {
    files::remove(staging)?;
    if files::is_taken(folder) {
        files::rename(folder, staging)?;
    }
    files::remove(staging)
}

/// The hash of the package in `folder`, if one can be read there.
pub fn hash_at(folder: &Path) -> Option<String> {
    Package::at(folder).and_then(|package| package.hash()).ok()
}

/// tfkeel's version, if the package in `folder` is ours.
pub fn our_version(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join(MARKER)).ok().map(|version| version.trim().to_owned())
}

pub fn is_ours(folder: &Path) -> bool {
    our_version(folder).is_some()
}

/// The file that the client runs for the provider `name`: the first in `folder` that is named for it.
pub fn binary(folder: &Path, name: &str) -> Result<PathBuf> {
    let prefix = format!("terraform-provider-{name}");
    let is_binary = |path: &PathBuf| {
        let rest = path.file_name().and_then(|file| file.to_str()?.strip_prefix(&prefix));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.'])) && path.is_file()
    };
    let entries = fs::read_dir(folder).with_context(|| format!("could not read {}", folder.display()))?;
    let found = entries.flatten().map(|entry| entry.path()).filter(is_binary).min();
    found.with_context(|| format!("{} holds no {prefix}", folder.display()))
}

/// Our binary for the provider `name`, which is installed beside this command.
pub fn our_binary(name: &str) -> Result<PathBuf> {
    let command = env::current_exe().context("could not find this command's folder")?;
    // It may have been started through a link, and an upgrade may have replaced it since.
    let command = dunce::canonicalize(&command).unwrap_or(command);
    let binary = command.with_file_name(format!("terraform-provider-{name}{EXE_SUFFIX}"));
    ensure!(binary.is_file(), "{} is missing: the providers belong in one folder with tfkeel", binary.display());
    Ok(binary)
}

/// A relative path as every system can read it.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn sha256(text: &str) -> String {
    hexadecimal(digest::digest(&SHA256, text.as_bytes()))
}

fn hash_file(path: &Path) -> std::io::Result<Digest> {
    let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
    let mut hash = digest::Context::new(&SHA256);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hash.finish());
        }
        hash.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

fn hexadecimal(hash: Digest) -> String {
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_with_another_hash_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (target, staging) = (folder.path().join("target"), folder.path().join("staging"));
        let package = |text: &str| Package(BTreeMap::from([("file".to_owned(), Content::Text(text.into()))]));
        let hash = package("first").hash().unwrap();
        package("first").install(&target, &staging, &hash).unwrap();

        let error = package("second").install(&target, &staging, &hash).unwrap_err();

        assert!(error.to_string().contains("differs from its source"), "{error}");
        assert_eq!(hash_at(&target), Some(hash));
        assert!(!staging.exists());
    }
}
