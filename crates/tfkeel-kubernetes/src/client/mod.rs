//! The Kubernetes API as plain JSON. One client, with one pool of connections, serves every type.

mod catalog;
mod credentials;
mod failure;
mod link;
mod openapi;
mod path;
mod retry;
mod watch;

use http::Method;
use regex::Regex;
use tfkeel_sdk::{Document, Error, Json, Result, Settings, json, transport::MAX_PAGES};

use self::{catalog::Catalog, link::Link, retry::Request};
pub use self::{
    catalog::{ServedKind, group_of},
    failure::Failure,
    openapi::{ENVELOPE, Pairing, Schema},
    path::{ApiPath, group_route},
    watch::Progress,
};
use crate::settings::{self, Target};

/// When this variable is set, the server refuses a write with a field that it does not know. For tests.
pub const STRICT_VARIABLE: &str = "TFKEEL_KUBERNETES_STRICT";

/// The manager that the cluster has on record for what upstream's typed resources wrote.
const UPDATE_MANAGER: &str = "HashiCorp";
const PAGE_SIZE: usize = 500;

/// A connection to one cluster.
///
/// Every request is tried again after throttling, a server error or a cut connection, for a bounded time.
pub struct Client {
    link: Link,
    catalog: Catalog,
    strict: bool,
    ignored_annotations: Vec<Regex>,
    ignored_labels: Vec<Regex>,
}

/// Who writes by server-side apply.
#[derive(Debug, Clone, Copy)]
pub struct Manager<'a> {
    /// The name under which the cluster records the fields.
    pub name: &'a str,
    /// Whether to take fields from other managers.
    pub force: bool,
}

impl Client {
    pub(crate) async fn connect(settings: Settings) -> Result<Self> {
        Ok(Self {
            link: Link::new(Target::resolve(&settings)?, settings.surroundings.transport()),
            catalog: Catalog::default(),
            strict: settings.surroundings.variable(STRICT_VARIABLE).is_some(),
            ignored_annotations: settings::patterns(&settings.values, "ignore_annotations")?,
            ignored_labels: settings::patterns(&settings.values, "ignore_labels")?,
        })
    }

    /// Whether the provider's `ignore_annotations` matches this key.
    pub fn ignores_annotation(&self, key: &str) -> bool {
        self.ignored_annotations.iter().any(|pattern| pattern.is_match(key))
    }

    /// Whether the provider's `ignore_labels` matches this key.
    pub fn ignores_label(&self, key: &str) -> bool {
        self.ignored_labels.iter().any(|pattern| pattern.is_match(key))
    }

    /// The object; `None` only if the API server says that there is none.
    pub async fn get(&self, path: &ApiPath) -> Result<Option<Json>, Failure> {
        let request = Request::new(Method::GET, path.route()?, format!("read {path}"));
        unless_not_found(self.link.send(&request.expecting("metadata")).await)
    }

    /// As [`get`](Self::get), to learn what a write with no reply made: it is tried even after a timeout or Ctrl-C.
    pub async fn get_after_write(&self, path: &ApiPath) -> Result<Option<Json>, Failure> {
        let mut request = Request::new(Method::GET, path.route()?, format!("read {path}")).expecting("metadata");
        request.outlasts_limit = true;
        unless_not_found(self.link.send(&request).await)
    }

    /// A JSON document outside the resources, such as `/version`. `route` must hold no unescaped text of a user's.
    pub async fn get_route(&self, route: &str) -> Result<Json, Failure> {
        self.link.send(&Request::new(Method::GET, route.to_owned(), format!("read {route}"))).await
    }

    /// Every object of a collection. Give selectors with [`ApiPath::query`].
    pub async fn list(&self, collection: &ApiPath) -> Result<Vec<Json>, Failure> {
        self.list_at_most(collection, usize::MAX).await
    }

    /// The first `most` objects of a collection, each with its `apiVersion` and `kind`.
    pub async fn list_at_most(&self, collection: &ApiPath, most: usize) -> Result<Vec<Json>, Failure> {
        let first = collection.clone().query("limit", PAGE_SIZE.min(most).to_string());
        let (mut items, mut next) = (Vec::new(), first.clone());
        for _ in 0..MAX_PAGES {
            let request = Request::new(Method::GET, next.route()?, format!("list {collection}"));
            let mut page = self.link.send(&request.expecting("metadata")).await?;
            if let Json::Array(found) = page.take_at("items") {
                items.extend(found.into_iter().map(|item| with_kind_of(&page, item)));
            }
            match page.text("metadata.continue").filter(|_| items.len() < most) {
                Some(token) => next = first.clone().query("continue", token),
                None => {
                    items.truncate(most);
                    return Ok(items);
                }
            }
        }
        let detail = format!("It has more than {MAX_PAGES} pages. Narrow it with a selector.");
        Err(Error::new(format!("Cannot list {collection}"), detail).into())
    }

    /// Posts `body` to a collection or a subresource.
    ///
    /// After a lost reply it is posted again, so `AlreadyExists` may come with [`Failure::may_have_applied`]. A body
    /// with only a `generateName` is not, since that would make a second object.
    pub async fn create(&self, path: &ApiPath, body: &Json) -> Result<Json, Failure> {
        let name = body.text("metadata.name").filter(|_| path.name().is_none());
        let action = format!("create {}", name.map_or_else(|| path.clone(), |name| path.clone().named(name)));
        let mut request = self.write(Method::POST, path, UPDATE_MANAGER, action)?.body("application/json", body);
        request.repeatable = name.is_some() || path.name().is_some();
        self.link.send(&request).await
    }

    /// Puts `body` in the object's place.
    pub async fn replace(&self, path: &ApiPath, body: &Json) -> Result<Json, Failure> {
        let request = self.write(Method::PUT, path, UPDATE_MANAGER, format!("update {path}"))?;
        self.link.send(&request.body("application/json", body)).await
    }

    /// Changes the object by a JSON merge patch. A `metadata.resourceVersion` in it is a precondition.
    pub async fn merge_patch(&self, path: &ApiPath, patch: &Json) -> Result<Json, Failure> {
        let request = self.write(Method::PATCH, path, UPDATE_MANAGER, format!("update {path}"))?;
        self.link.send(&request.body("application/merge-patch+json", patch)).await
    }

    /// Makes or changes the object by server-side apply.
    pub async fn apply(&self, path: &ApiPath, body: &Json, manager: Manager<'_>) -> Result<Json, Failure> {
        let forced = path.clone().query("force", manager.force.to_string());
        let request = self.write(Method::PATCH, &forced, manager.name, format!("apply {path}"))?;
        self.link.send(&request.body("application/apply-patch+yaml", body)).await
    }

    /// Asks for the object's deletion, and says whether it was there. `options` are `DeleteOptions`, such as
    /// `{"propagationPolicy": "Foreground"}` or `{}`.
    pub async fn delete(&self, path: &ApiPath, options: &Json) -> Result<bool, Failure> {
        let mut body = json!({"apiVersion": "v1", "kind": "DeleteOptions"});
        options.as_object().into_iter().flatten().for_each(|(key, value)| body.put(key, value.clone()));
        let request = Request::new(Method::DELETE, path.route()?, format!("delete {path}"));
        Ok(unless_not_found(self.link.send(&request.body("application/json", &body)).await)?.is_some())
    }

    fn write(&self, method: Method, path: &ApiPath, manager: &str, action: String) -> Result<Request> {
        let path = path.clone().query("fieldManager", manager);
        let path = if self.strict { path.query("fieldValidation", "Strict") } else { path };
        Ok(Request::new(method, path.route()?, action).expecting("metadata"))
    }
}

fn unless_not_found(reply: Result<Json, Failure>) -> Result<Option<Json>, Failure> {
    match reply {
        Err(failure) if failure.is_not_found() => Ok(None),
        other => other.map(Some),
    }
}

/// The items of a built-in kind's listing do not repeat what they are.
fn with_kind_of(page: &Json, mut item: Json) -> Json {
    if let (None, Some(kind)) = (item.text("kind"), page.text("kind").and_then(|kind| kind.strip_suffix("List"))) {
        item.put("kind", kind);
        item.put("apiVersion", page.at("apiVersion").clone());
    }
    item
}
