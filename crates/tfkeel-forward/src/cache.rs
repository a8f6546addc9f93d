//! Upstream's schema on disk, so that a run which uses only native types never starts it.
//!
//! Format 1: the SHA-256 of the rest, then the catalog. A file is named for the format and for its binary's path, size
//! and time of change. Any file may be deleted at any time; one that is damaged is written again.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use aws_lc_rs::digest::{SHA256, SHA256_OUTPUT_LEN, digest};
use tfkeel_plugin::relay::{Bytes, Catalog};
use tfkeel_sdk::Result;

use crate::{process::Process, upstream::replace_file};

fn folder() -> Option<PathBuf> {
    let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_user =
        || variable("XDG_CACHE_HOME").or(variable("LOCALAPPDATA")).or_else(|| Some(env::home_dir()?.join(".cache")));
    variable("TFKEEL_CACHE_DIR").or_else(|| Some(of_user()?.join("tfkeel")))
}

// Hashing the binary itself would take longer than asking it.
fn file_for(binary: &Path) -> Option<PathBuf> {
    let (path, metadata) = (fs::canonicalize(binary).ok()?, fs::metadata(binary).ok()?);
    let key = digest(&SHA256, format!("{path:?} {} {:?}", metadata.len(), metadata.modified().ok()?).as_bytes());
    let name: String = key.as_ref().iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    Some(folder()?.join("schemas-1").join(name))
}

fn read(file: &Path) -> Option<Catalog> {
    let mut bytes = Some(Bytes::from(fs::read(file).ok()?)).filter(|bytes| bytes.len() > SHA256_OUTPUT_LEN)?;
    let checksum = bytes.split_to(SHA256_OUTPUT_LEN);
    (digest(&SHA256, &bytes).as_ref() == checksum).then(|| Catalog::from_bytes(bytes))
}

/// The schema of `binary`.
pub(crate) async fn catalog(binary: &Path) -> Result<Catalog> {
    let file = file_for(binary);
    if let Some(catalog) = file.as_deref().and_then(read) {
        return Ok(catalog);
    }
    let catalog = Catalog::of_peer(&Process::start(binary).await?.peer).await?;
    let bytes = catalog.to_bytes();
    if let Some(Err(error)) = file.map(|file| replace_file(&file, &[digest(&SHA256, &bytes).as_ref(), &bytes])) {
        tracing::warn!("cannot cache the upstream provider's schema: {error}");
    }
    Ok(catalog)
}
