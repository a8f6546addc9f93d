//! A local copy of the specification: `ANY/NAMESPACE/VERSION/types.json`, each read when it is first needed.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, ensure};
use tfkeel_sdk::{Document, Json};

use super::shape::Shape;

/// A resource type at one api-version, or an action of one.
#[derive(Clone)]
pub(super) struct Part {
    /// Such as `Microsoft.Storage/storageAccounts/listKeys`.
    pub name: String,
    pub version: String,
    pub request: Option<Shape>,
    pub reply: Option<Shape>,
}

impl Part {
    pub fn title(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }
}

pub(super) struct Catalog {
    /// By namespace and version, in lower case.
    files: BTreeMap<(String, String), Vec<PathBuf>>,
    parts: BTreeMap<(String, String), Vec<Part>>,
}

fn folders(parent: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = fs::read_dir(parent).with_context(|| format!("could not read {}", parent.display()))?;
    let named = entries.flatten().map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()));
    Ok(named.filter(|(_, path)| path.is_dir()).collect())
}

fn key(name: &str, version: &str) -> (String, String) {
    (name.split('/').next().unwrap_or_default().to_lowercase(), version.to_lowercase())
}

fn parts_in(file: &Path, version: &str) -> Result<Vec<Part>> {
    let types: Vec<Json> =
        serde_json::from_slice(&fs::read(file)?).with_context(|| format!("{} is no list of types", file.display()))?;
    let types: Rc<[Json]> = types.into();
    let part = |entry: &Json| {
        let (name, request, reply) = match entry.text("$type")? {
            "ResourceType" => (entry.text("name")?.split('@').next()?.to_owned(), "body", "body"),
            "ResourceFunctionType" => {
                (format!("{}/{}", entry.text("resourceType")?, entry.text("name")?), "input", "output")
            }
            _ => return None,
        };
        let [request, reply] = [request, reply].map(|at| Shape::referred(&types, entry.at(at)));
        Some(Part { name, version: version.to_owned(), request, reply })
    };
    Ok(types.iter().filter_map(part).collect())
}

impl Catalog {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (_, service) in folders(folder)? {
            for (namespace, path) in folders(&service)? {
                for (version, path) in folders(&path)? {
                    let file = Some(path.join("types.json")).filter(|file| file.is_file());
                    file.into_iter()
                        .for_each(|file| files.entry((namespace.clone(), version.clone())).or_default().push(file));
                }
            }
        }
        ensure!(!files.is_empty(), "{} has no SERVICE/NAMESPACE/VERSION/types.json", folder.display());
        Ok(Self { files, parts: BTreeMap::new() })
    }

    pub fn has_namespace_of(&self, name: &str) -> bool {
        let (namespace, _) = key(name, "");
        self.files.keys().any(|(known, _)| *known == namespace)
    }

    pub fn find(&mut self, name: &str, version: &str) -> Result<Option<Part>> {
        let key = key(name, version);
        if !self.parts.contains_key(&key) {
            let read = self.files.get(&key).into_iter().flatten().map(|file| parts_in(file, version));
            self.parts.insert(key.clone(), read.collect::<Result<Vec<_>>>()?.concat());
        }
        Ok(self.parts.get(&key).into_iter().flatten().find(|part| part.name.eq_ignore_ascii_case(name)).cloned())
    }

    /// The api-versions that have the resource type `name`.
    pub fn versions_of(&self, name: &str) -> Vec<&str> {
        let ((namespace, _), mention) = (key(name, ""), format!("\"{}@", name.to_lowercase()));
        let has_it =
            |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.to_ascii_lowercase().contains(&mention));
        let found = self.files.iter().filter(|((known, _), files)| *known == namespace && files.iter().any(has_it));
        found.map(|((_, version), _)| version.as_str()).collect()
    }

    /// The parts that were `used`, and then those below them, whose form a parent's reply may have too.
    pub fn related(&self, used: &[Part]) -> Vec<Part> {
        let below = |parent: &Part| {
            let (siblings, prefix) = (self.parts.get(&key(&parent.name, &parent.version)), format!("{}/", parent.name));
            siblings.into_iter().flatten().filter(move |part| part.name.starts_with(&prefix))
        };
        used.iter().chain(used.iter().flat_map(below)).cloned().collect()
    }
}
