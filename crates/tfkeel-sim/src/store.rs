//! A service's documents, by path. Paths compare without regard to case, as Azure's names do.

use std::collections::BTreeMap;
use std::ops::Bound;

use serde_json::Value;

/// One stored object, with its secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The resource ID in Resource Manager; in Azure DevOps, a path such as `/endpoints/ID`
    /// or `/projects/ID/repositories/ID`.
    pub path: String,
    /// The object as the service holds it.
    pub body: Value,
}

#[derive(Clone, Default)]
pub(crate) struct Store {
    documents: BTreeMap<String, Document>,
}

impl Store {
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.documents.get(&path.to_lowercase()).map(|document| &document.body)
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Value> {
        self.documents.get_mut(&path.to_lowercase()).map(|document| &mut document.body)
    }

    pub fn put(&mut self, path: &str, body: Value) {
        self.documents.insert(path.to_lowercase(), Document { path: path.to_owned(), body });
    }

    /// Removes a document and everything below its path.
    pub fn remove(&mut self, path: &str) -> Option<Value> {
        let below = format!("{}/", path.to_lowercase());
        self.documents.retain(|key, _| !key.starts_with(&below));
        self.documents.remove(&path.to_lowercase()).map(|document| document.body)
    }

    /// Every document below `path`, at any depth.
    pub fn below(&self, path: &str) -> impl Iterator<Item = &Document> + use<'_> {
        let prefix = format!("{}/", path.to_lowercase());
        self.documents
            .range((Bound::Included(prefix.clone()), Bound::Unbounded))
            .take_while(move |(key, _)| key.starts_with(&prefix))
            .map(|(_, document)| document)
    }

    /// The documents exactly one segment below `collection`.
    pub fn list(&self, collection: &str) -> impl Iterator<Item = &Value> + use<'_> {
        let depth = collection.matches('/').count() + 1;
        self.below(collection).filter(move |found| found.path.matches('/').count() == depth).map(|found| &found.body)
    }
}
