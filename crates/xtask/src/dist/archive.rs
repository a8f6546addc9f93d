//! Zip archives that depend on nothing but their content, and the hashes that the clients check them by.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aws_lc_rs::digest::{SHA256, digest};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::download::hexadecimal;

pub struct Entry {
    name: String,
    mode: u32,
    content: Vec<u8>,
}

impl Entry {
    pub fn program(name: String, binary: &Path) -> Result<Self> {
        let content = fs::read(binary).with_context(|| format!("could not read {}", binary.display()))?;
        Ok(Self { name, mode: 0o755, content })
    }

    pub fn text(name: &str, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), mode: 0o644, content: content.into() }
    }
}

pub struct Archive {
    pub path: PathBuf,
    /// The `h1:` hash, as a lock file has it.
    pub content_hash: String,
}

impl Archive {
    pub fn write(path: PathBuf, mut entries: Vec<Entry>) -> Result<Self> {
        eprintln!("Packing {}", path.file_name().unwrap_or_default().display());
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        let mut zip =
            ZipWriter::new(File::create(&path).with_context(|| format!("could not make {}", path.display()))?);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        for Entry { name, mode, content } in &entries {
            zip.start_file(name, options.last_modified_time(DateTime::default()).unix_permissions(*mode))?;
            zip.write_all(content)?;
        }
        zip.finish()?;
        let listing: String = entries.iter().map(|entry| checksum_line(&entry.name, &entry.content)).collect();
        Ok(Self { path, content_hash: format!("h1:{}", STANDARD.encode(digest(&SHA256, listing.as_bytes()))) })
    }
}

/// What `sha256sum` prints for a file.
pub fn checksum_line(name: impl Display, content: &[u8]) -> String {
    format!("{}  {name}\n", hexadecimal(digest(&SHA256, content)))
}
