//! A kind of object: where it is in the API, and how its objects are identified.

use tfkeel_sdk::prelude::*;

use super::{
    Conduct,
    lifecycle::Stock,
    lookup::{ByName, Existing},
};
use crate::{Client, client::ApiPath, shared::metadata};

/// A kind in one version of its API group.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    pub(super) api_version: &'static str,
    pub(super) name: &'static str,
    plural: &'static str,
    namespaced: bool,
    identity_version: Option<i64>,
}

impl Kind {
    /// A kind whose objects are in a namespace.
    pub const fn namespaced(api_version: &'static str, name: &'static str, plural: &'static str) -> Self {
        Self { api_version, name, plural, namespaced: true, identity_version: Some(1) }
    }

    /// A kind whose objects are in none.
    pub const fn cluster_wide(api_version: &'static str, name: &'static str, plural: &'static str) -> Self {
        Self { api_version, name, plural, namespaced: false, identity_version: Some(1) }
    }

    /// For a type that has no identity upstream, which could not take back a state that had one.
    pub const fn without_identity(self) -> Self {
        Self { identity_version: None, ..self }
    }

    /// For a type whose identity has another version than 1 upstream.
    pub const fn with_identity_version(self, version: i64) -> Self {
        Self { identity_version: Some(version), ..self }
    }

    /// `metadata` and these fields.
    pub fn with(self, fields: impl IntoIterator<Item = Field>) -> Block {
        Block::new([if self.namespaced { metadata::namespaced() } else { metadata::cluster_wide() }]).and(fields)
    }

    /// A resource with the stock lifecycle. `fields` come from [`with`](Self::with).
    pub fn resource(self, doc: &'static str, fields: Block, conduct: impl Conduct) -> Resource<Client> {
        let resource = Resource::new(doc, fields, Stock { kind: self, conduct }).omits_empty();
        self.identity_version.into_iter().fold(resource, |resource, version| resource.identity(self.identity(version)))
    }

    /// A data source that finds one object by `metadata`, and has these fields too.
    pub fn data_source(self, doc: &'static str, fields: impl IntoIterator<Item = Field>) -> DataSource<Client> {
        DataSource::new(doc, self.looked_up(fields), ByName(self))
    }

    /// As [`data_source`](Self::data_source), but a missing object is an error.
    pub fn strict_data_source(self, doc: &'static str, fields: impl IntoIterator<Item = Field>) -> DataSource<Client> {
        DataSource::new(doc, self.looked_up(fields), Existing(self))
    }

    fn looked_up(self, fields: impl IntoIterator<Item = Field>) -> Block {
        Block::new([metadata::looked_up(self.namespaced)]).and(fields)
    }

    /// All its objects in `namespace`, which a cluster-wide kind disregards.
    pub fn collection(self, namespace: Option<&str>) -> ApiPath {
        ApiPath::new(self.api_version, self.plural).within(self.namespaced.then(|| namespace.unwrap_or("default")))
    }

    /// The object with this ID.
    pub(super) fn locate(self, id: &str) -> Result<ApiPath> {
        match id.split('/').collect::<Vec<_>>().as_slice() {
            [name] if !self.namespaced => Ok(self.collection(None).named(name)),
            [namespace, name] if self.namespaced => Ok(self.collection(Some(namespace)).named(name)),
            _ => {
                let form = if self.namespaced { "NAMESPACE/NAME" } else { "NAME" };
                Err(Error::new("Invalid ID", format!("The ID is {id:?}. That of a {} must be {form}.", self.name)))
            }
        }
    }

    fn identity(self, version: i64) -> Identity {
        let identity =
            Identity::new(version, move |state| self.identity_of(state), move |identity| self.id_of(identity))
                .required("api_version", "The API version, such as `v1` or `apps/v1`.")
                .required("kind", "The kind.")
                .required("name", "The object's name.");
        if self.namespaced { identity.optional("namespace", "Its namespace; `default` if unset.") } else { identity }
    }

    fn identity_of(self, state: &Value) -> Option<Value> {
        let path = self.locate(state.text("id")?).ok()?;
        let parts = [("api_version", self.api_version), ("kind", self.name), ("name", path.name()?)];
        let namespace = path.namespace().map(|namespace| ("namespace", namespace));
        Some(Value::object(parts.into_iter().chain(namespace).map(|(key, text)| (key, text.into()))))
    }

    fn id_of(self, identity: &Value) -> Result<String> {
        if let Some(other) = identity.text("kind").filter(|kind| !kind.eq_ignore_ascii_case(self.name)) {
            let detail = format!("Its kind is {other:?}, and this type manages {:?}. Correct one of them.", self.name);
            return Err(Error::new("Invalid identity", detail));
        }
        Ok(id(&self.collection(identity.text("namespace")).named(identity.text("name").unwrap_or_default())))
    }
}

/// `namespace/name`, or `name`.
pub(super) fn id(path: &ApiPath) -> String {
    path.namespace().into_iter().chain(path.name()).collect::<Vec<_>>().join("/")
}
