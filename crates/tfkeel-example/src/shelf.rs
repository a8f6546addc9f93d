//! The client. A real provider would hold an HTTP client and its credentials here.

use std::{io, path::PathBuf};

use tfkeel_sdk::{Settings, prelude::*, transport::path_segment};
use tokio::fs;

pub struct Shelf(PathBuf);

fn failed(error: impl ToString) -> Error {
    Error::new("Cannot use the notes folder", error.to_string())
}

impl Shelf {
    pub async fn open(settings: Settings) -> Result<Self> {
        let folder = PathBuf::from(settings.values.text("folder").unwrap_or_default());
        fs::create_dir_all(&folder).await.map_err(failed)?;
        Ok(Self(folder))
    }

    fn file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.0.join(format!("{}.json", path_segment(name)?)))
    }

    /// `None` only if the note is known not to exist: any other failure must not read as "deleted".
    pub async fn get(&self, name: &str) -> Result<Option<Json>> {
        match fs::read(self.file(name)?).await {
            Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(failed),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }

    pub async fn existing(&self, name: &str) -> Result<Json> {
        self.get(name)
            .await?
            .ok_or_else(|| Error::new("No such note", format!("There is no note {name:?}. Check the name.")))
    }

    /// Stores a note, counting its revisions as a service would.
    pub async fn put(&self, name: &str, mut note: Json) -> Result<Json> {
        note.put("revision", note.at("revision").as_i64().unwrap_or(0) + 1);
        fs::write(self.file(name)?, note.to_string()).await.map_err(failed)?;
        Ok(note)
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.file(name)?).await {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed(error)),
            _ => Ok(()),
        }
    }
}
