//! The kinds that a cluster serves. Each group is fetched when it is first used, and then kept.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use http::StatusCode;
use tfkeel_sdk::{Document, Error, Json, Result, wait::Backoff};
use tokio::{sync::OnceCell, time::Instant};

use super::{ApiPath, Client, Schema, group_route, openapi};

/// How long a group may be in the list of groups before it is served, or after it has gone.
const LISTING_LAG: Duration = Duration::from_secs(10);

/// One kind, in one version of its group.
#[derive(Debug, Clone)]
pub struct ServedKind {
    /// Such as `Deployment`.
    pub name: String,
    /// All its objects.
    pub collection: ApiPath,
    /// Whether its objects are in namespaces.
    pub namespaced: bool,
    /// `None` if the cluster publishes none, or not yet.
    pub schema: Option<Arc<Schema>>,
}

impl ServedKind {
    /// Its schema; without one, anything goes.
    pub fn shape(&self) -> &Schema {
        self.schema.as_deref().unwrap_or(&Schema::Free)
    }
}

type Kinds = Arc<[ServedKind]>;

#[derive(Default)]
struct Group {
    kinds: OnceCell<Kinds>,
    /// When it was first found listed but not served. All who ask for it share one wait.
    lags_since: OnceLock<Instant>,
}

/// By `apiVersion`.
#[derive(Default)]
pub(super) struct Catalog(Mutex<HashMap<String, Arc<Group>>>);

/// The group of an `apiVersion`; empty for the core group.
pub fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

impl Client {
    /// The kinds of `api_version`; none if it is not served.
    pub async fn kinds(&self, api_version: &str) -> Result<Kinds> {
        let group = {
            let mut groups = self.catalog.0.lock().unwrap_or_else(PoisonError::into_inner);
            groups.entry(api_version.to_owned()).or_default().clone()
        };
        group.kinds.get_or_try_init(|| self.discover(api_version, &group)).await.cloned()
    }

    /// Drops what is known of a group, whose definitions may have changed.
    pub fn forget_group(&self, group: &str) {
        self.catalog.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|known, _| group_of(known) != group);
    }

    /// Every `apiVersion` that is served.
    pub async fn api_versions(&self) -> Result<Vec<String>> {
        let listing = self.get_route("/apis").await?;
        let groups = entries(&listing, "APIGroupList", "groups")?;
        let versions = groups.iter().flat_map(|group| group.items("versions")).filter_map(|it| it.text("groupVersion"));
        Ok(versions.chain(["v1"]).map(str::to_owned).collect())
    }

    async fn discover(&self, api_version: &str, group: &Group) -> Result<Kinds> {
        let route = group_route(api_version)?;
        let Some(listing) = self.group_listing(api_version, &route, group).await? else { return Ok(Kinds::default()) };
        let resources = entries(&listing, "APIResourceList", "resources")?;
        let mut schemas = match self.get_route(&format!("/openapi/v3/{route}")).await {
            Err(failure) if failure.code == Some(StatusCode::NOT_FOUND) => HashMap::new(),
            other => openapi::kinds(api_version, &other?),
        };
        let kind = |resource: &Json| {
            let (name, plural) = (resource.text("kind")?, resource.text("name").filter(|name| !name.contains('/'))?);
            Some(ServedKind {
                name: name.to_owned(),
                collection: ApiPath::new(api_version, plural),
                namespaced: resource.flag("namespaced"),
                schema: schemas.remove(name),
            })
        };
        Ok(resources.iter().filter_map(kind).collect())
    }

    /// `None` if the group is not served. Its 404 is plain text, like a proxy's, so the list of groups must bear it out.
    async fn group_listing(&self, api_version: &str, route: &str, group: &Group) -> Result<Option<Json>> {
        let mut backoff = Backoff::default();
        loop {
            match self.get_route(&format!("/{route}")).await {
                Err(failure) if failure.code == Some(StatusCode::NOT_FOUND) => {
                    if !self.api_versions().await?.iter().any(|served| served == api_version) {
                        return Ok(None);
                    }
                    if group.lags_since.get_or_init(Instant::now).elapsed() >= LISTING_LAG {
                        return Err(failure.into());
                    }
                    backoff.pause(&format!("the cluster to serve {api_version}")).await?;
                }
                other => return Ok(Some(other?)),
            }
        }
    }
}

/// A listing that lacks its entries must not pass for an empty one, which would say that objects are gone.
fn entries<'a>(listing: &'a Json, kind: &str, key: &str) -> Result<&'a [Json]> {
    listing.at(key).as_array().map(Vec::as_slice).ok_or_else(|| {
        let detail = format!("The reply is not an {kind}. Check that the provider's host is the API server.");
        Error::new("Cannot discover the cluster's kinds", detail)
    })
}
