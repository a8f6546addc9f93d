//! Where the upstream binary is.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tfkeel_sdk::{Error, Result};

/// Set for a provider that we start, so that one of our own in upstream's place does not forward in turn.
pub(crate) const FORWARDED: &str = "TFKEEL_FORWARDED";
const FORMAT: u32 = 1;

/// An upstream provider.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upstream {
    /// Its executable. In a [`Record`] the path may start at the project's folder.
    pub binary: PathBuf,
    /// Its version, where that is known.
    pub version: Option<String>,
}

impl Upstream {
    /// The variable that names the binary of the provider `name`.
    pub fn variable(name: &str) -> String {
        format!("TFKEEL_UPSTREAM_{}", name.to_ascii_uppercase())
    }

    /// The binary that its [variable](Self::variable) names, or else the one in the record of the project in `folder`.
    pub fn find(name: &str, folder: &Path) -> Result<Option<Self>> {
        if env::var_os(FORWARDED).is_some() {
            return Ok(None);
        }
        let found = match env::var_os(Self::variable(name)).filter(|path| !path.is_empty()) {
            Some(path) => Some(Self { version: version_in_name(Path::new(&path)), binary: path.into() }),
            None => Record::load(folder)?.providers.remove(name),
        };
        Ok(found.map(|upstream| Self { binary: folder.join(upstream.binary), ..upstream }))
    }
}

/// Releases are named `terraform-provider-NAME_v1.2.3`, often with `_x5` and `.exe` after it.
fn version_in_name(binary: &Path) -> Option<String> {
    // A link to a release has the release's name at its end.
    let target = fs::canonicalize(binary).unwrap_or_else(|_| binary.into());
    let (_, rest) = target.file_name()?.to_str()?.split_once("_v")?;
    Some(rest.trim_end_matches(".exe").split('_').next()?.to_owned())
}

/// The upstream binaries of one project, as `tfkeel switch` notes them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Record {
    /// By the provider's name, such as `azurerm`.
    pub providers: BTreeMap<String, Upstream>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    providers: BTreeMap<String, Upstream>,
}

impl Record {
    /// Its place in a project.
    pub const FILE: &str = ".tfkeel/upstream.json";

    /// The record of the project in `folder`; an empty one if it has none.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = folder.join(Self::FILE);
        let unusable = |cause: String| {
            Error::new(format!("Cannot read {}", file.display()), format!("{cause}. Run `tfkeel switch` again."))
        };
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(|error| unusable(error.to_string()))?,
        };
        match serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| unusable(error.to_string()))? {
            Stored { version: FORMAT, providers } => Ok(Self { providers }),
            Stored { version, .. } => {
                Err(unusable(format!("It has format {version}, from a newer tfkeel, which you should install")))
            }
        }
    }

    /// Writes it into the project in `folder`, whole or not at all.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let file = folder.join(Self::FILE);
        let stored = Stored { version: FORMAT, providers: self.providers.clone() };
        let written = serde_json::to_string_pretty(&stored)
            .map_err(io::Error::from)
            .and_then(|json| replace_file(&file, &[json.as_bytes(), b"\n"]));
        written.map_err(|error| Error::new(format!("Cannot write {}", file.display()), error.to_string()))
    }
}

/// Writes a file, and its folder, so that no reader ever sees a part of it.
pub(crate) fn replace_file(file: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    parts.iter().try_for_each(|part| new.write_all(part))?;
    new.persist(file).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_as_people_save_it() {
        let folder = tempfile::tempdir().unwrap();
        let text = "\u{feff}{\r\n\"version\": 1, \"providers\": {\"azurerm\": {\"binary\": \"bin/up\", \"version\": \"4.74.0\"}}}\r\n";
        replace_file(&folder.path().join(Record::FILE), &[text.as_bytes()]).unwrap();
        let record = Record::load(folder.path()).unwrap();
        assert_eq!(record.providers["azurerm"], Upstream { binary: "bin/up".into(), version: Some("4.74.0".into()) });
        record.save(folder.path()).unwrap();
        assert_eq!(Record::load(folder.path()).unwrap(), record);
    }

    #[test]
    fn a_release_has_its_version_in_its_name() {
        for name in [
            "terraform-provider-azurerm_v5.2.0",
            "terraform-provider-azurerm_v5.2.0_x5",
            "terraform-provider-azurerm_v5.2.0_x5.exe",
        ] {
            assert_eq!(version_in_name(Path::new(name)).as_deref(), Some("5.2.0"));
        }
        assert_eq!(version_in_name(Path::new("terraform-provider-azurerm")), None);
    }
}
