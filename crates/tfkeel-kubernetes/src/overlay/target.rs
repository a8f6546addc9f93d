//! The object that is written into.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    Client,
    client::{ApiPath, Failure, Manager, group_route},
    shared::ownership,
};

pub struct Target {
    pub path: ApiPath,
    api_version: String,
    kind: String,
}

impl Target {
    /// The object that `metadata` names, of a kind in the core group.
    pub fn of_core(kind: &str, plural: &str, call: &Call) -> Result<Self> {
        let path = ApiPath::new("v1", plural).within(call.text("metadata.namespace"));
        Ok(Self { path: path.named(call.required("metadata.name")?), api_version: "v1".into(), kind: kind.into() })
    }

    /// The object that `api_version`, `kind` and `metadata` name.
    pub async fn discover(client: &Client, call: &Call) -> Result<Self> {
        Self::of_kind(client, call, call.required("kind")?).await
    }

    /// The object of this `kind` that `api_version` and `metadata` name.
    pub async fn of_kind(client: &Client, call: &Call, kind: &str) -> Result<Self> {
        let api_version = call.required("api_version")?;
        let listing = client.get_route(&format!("/{}", group_route(api_version)?)).await?;
        let served = listing.items("resources").iter().find_map(|resource| {
            let plural =
                resource.text("name").filter(|name| !name.contains('/') && resource.text("kind") == Some(kind));
            plural.zip(resource.at("namespaced").as_bool())
        });
        let (plural, namespaced) = served.ok_or_else(|| {
            let detail =
                format!("The cluster serves no kind {kind:?} in {api_version:?}. Check `kind` and `api_version`.");
            Error::new("No such kind", detail)
        })?;
        let namespace = namespaced.then(|| call.text("metadata.namespace").unwrap_or("default"));
        let path = ApiPath::new(api_version, plural).within(namespace).named(call.required("metadata.name")?);
        Ok(Self { path, api_version: api_version.into(), kind: kind.into() })
    }

    pub fn missing(&self) -> Error {
        Error::new(format!("Cannot change {}", self.path), "It does not exist. Create it first, or correct `metadata`.")
    }

    /// Applies what `edit` makes of all that the manager has applied so far, given the live object. `None` if there is
    /// no object.
    ///
    /// An apply drops whatever its manager leaves out, and other resources may write under the same name. So the rest
    /// is sent along, for one version of the object alone, which also keeps a deleted one from being made again.
    pub async fn apply(
        &self,
        client: &Client,
        manager: Manager<'_>,
        edit: impl Fn(&Json, &mut Json) -> Result<()>,
    ) -> Result<Option<Json>, Failure> {
        let (mut backoff, mut may_have_applied) = (Backoff::default(), false);
        let outcome = async {
            loop {
                let Some(live) = client.get(&self.path).await? else { return Ok(None) };
                let mut body = ownership::applied_by(&live, manager.name);
                edit(&live, &mut body)?;
                body.put("apiVersion", self.api_version.as_str());
                body.put("kind", self.kind.as_str());
                body.put("metadata.name", self.path.name());
                body.put("metadata.resourceVersion", live.at("metadata.resourceVersion").clone());
                let failure = match client.apply(&self.path, &body, manager).await {
                    Ok(object) => return Ok(Some(object)),
                    Err(failure) => failure,
                };
                may_have_applied |= failure.may_have_applied;
                if failure.status.at("details.causes[reason=FieldManagerConflict]").is_object() {
                    return Err(self.conflict(failure.message()).into());
                } else if !failure.is_conflict() {
                    return Err(failure);
                }
                backoff.pause(&format!("others to stop changing {}", self.path)).await?;
            }
        };
        outcome.await.map_err(|mut failure: Failure| {
            failure.may_have_applied = may_have_applied;
            failure
        })
    }

    pub fn conflict(&self, found: &str) -> Error {
        let detail = format!("Another client manages that part of {}. {found}\n\nSet `force` to take it.", self.path);
        Error::new("Field manager conflict", detail)
    }
}

/// The ID of what `api_version`, `kind` and `metadata` name.
pub fn id(call: &Call) -> String {
    let [api_version, kind, name] = ["api_version", "kind", "metadata.name"].map(|path| call.text(path).unwrap_or(""));
    let namespace = call.text("metadata.namespace").map(|namespace| format!(",namespace={namespace}"));
    format!("apiVersion={api_version},kind={kind},name={name}{}", namespace.unwrap_or_default())
}

/// The outcome of a create's write. Whatever may have been written is recorded under `id`.
pub fn recorded(call: &mut Call, id: String, written: Result<Json, Failure>) -> Result<Json> {
    if written.as_ref().err().is_none_or(|failure| failure.may_have_applied) {
        call.created(id);
    }
    Ok(written?)
}
