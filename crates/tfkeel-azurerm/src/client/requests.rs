//! Requests by resource ID and api-version.

use std::collections::BTreeSet;

use tfkeel_azure::{Reply, Request, Url};
use tfkeel_sdk::{
    prelude::*,
    transport::{MAX_PAGES, http::Method, path_segment},
    wait::Backoff,
};

use super::{Client, Operation, Plane, Refusal};

fn unexpected(reply: &Reply, expected: &str) -> Error {
    let detail = format!("{} was answered with something other than {expected}. Check any proxy.", reply.request);
    Error::new("Unexpected reply", detail)
}

/// The object that a reply must hold.
pub(super) fn object_in(reply: &Reply) -> Result<Json> {
    Some(reply.json()?).filter(Json::is_object).ok_or_else(|| unexpected(reply, "an object"))
}

impl Client {
    /// A request for `id`, which is a resource ID or a route below one, not yet escaped. Add a query to its `url`.
    ///
    /// A user's text gets into `id` only through [`IdType`](crate::arm::IdType) or [`child`](crate::arm::id::child).
    pub fn request(&self, method: Method, id: &str, version: &str) -> Result<Request> {
        let segments = id.trim_matches('/').split('/').map(path_segment).collect::<Result<Vec<_>>>()?;
        let mut url = self.cloud.resource_manager.clone();
        // DNS's specification wants the record names `@` and `*` unescaped. Neither can change a route.
        let route = segments.join("/").replace("%40", "@").replace("%2A", "*");
        url.set_path(&format!("{}/{route}", url.path().trim_end_matches('/')));
        url.query_pairs_mut().append_pair("api-version", version);
        // Resource Manager's patches set values, so sending one twice does no harm.
        let repeatable = method != Method::POST;
        Ok(Request::new(method, url).repeatable(repeatable))
    }

    /// Sends `request` until it succeeds, or is refused for something other than lag. It waits for no operation.
    pub async fn send(&self, request: Request) -> Result<Reply, Refusal> {
        let (mut backoff, mut uncertain) = (Backoff::default(), false);
        loop {
            let (mut refusal, asked) = match self.http.send(request.clone(), &self.bearer(Plane::Management)).await {
                Ok(reply) if reply.status.is_success() => return Ok(reply),
                Ok(reply) => (Refusal::of(&reply), reply.retry_after()),
                Err(failure) => (failure.into(), None),
            };
            uncertain |= refusal.may_have_taken_effect;
            refusal.may_have_taken_effect = uncertain;
            if !self.recent.is_lag(&request, &refusal, backoff.elapsed()) {
                return Err(refusal);
            }
            if let Err(mut error) = backoff.pause_as_asked(asked, "Azure to accept the request").await {
                error.detail = format!("{} {}", error.detail, refusal.error.detail);
                refusal.error = error;
                return Err(refusal);
            }
        }
    }

    /// Sends a write, and returns as soon as Azure has accepted it.
    pub async fn start(&self, request: Request) -> Result<Operation<'_>, Refusal> {
        if request.method == Method::PUT {
            self.register_providers().await?;
        }
        let reply = self.send(request.clone()).await?;
        Ok(Operation { client: self, request, reply })
    }

    /// The object that `request` reads; `None` only if it is known not to exist.
    pub async fn find(&self, request: Request) -> Result<Option<Json>, Refusal> {
        match self.send(request).await {
            Ok(reply) => Ok(Some(object_in(&reply)?)),
            Err(refusal) if refusal.is_gone() => Ok(None),
            Err(refusal) => Err(refusal),
        }
    }

    /// The object at `id`; `None` only if it is known not to exist.
    pub async fn get(&self, id: &str, version: &str) -> Result<Option<Json>> {
        Ok(self.find(self.request(Method::GET, id, version)?).await?)
    }

    /// The object at `id`, which must exist.
    pub async fn existing(&self, id: &str, version: &str) -> Result<Json> {
        object_in(&self.send(self.request(Method::GET, id, version)?).await?)
    }

    /// Writes the object, and waits for the operation.
    pub async fn put(&self, id: &str, version: &str, body: &Json) -> Result<()> {
        self.start(self.request(Method::PUT, id, version)?.json(body)).await?.finish().await.map(drop)
    }

    /// Changes the object, and waits for the operation.
    pub async fn patch(&self, id: &str, version: &str, body: &Json) -> Result<()> {
        self.start(self.request(Method::PATCH, id, version)?.json(body)).await?.finish().await.map(drop)
    }

    /// Runs the action at `route`, once, and waits for its result; null if it has none. A null `body` is not sent.
    pub async fn post(&self, route: &str, version: &str, body: &Json) -> Result<Json> {
        let request = self.request(Method::POST, route, version)?;
        self.start(if body.is_null() { request } else { request.json(body) }).await?.finish().await
    }

    /// The answer of an action that changes nothing, such as `listKeys`, and so is retried like any read.
    pub async fn ask(&self, route: &str, version: &str) -> Result<Json, Refusal> {
        Ok(object_in(&self.send(self.request(Method::POST, route, version)?.only_reading()).await?)?)
    }

    /// Deletes the object, and waits until it is gone. One that is gone already is no error.
    pub async fn delete(&self, id: &str, version: &str) -> Result<()> {
        self.remove(self.request(Method::DELETE, id, version)?).await
    }

    /// As [`delete`](Self::delete), for a request with a query of its own.
    pub async fn remove(&self, request: Request) -> Result<()> {
        match self.start(request).await {
            Ok(operation) => operation.finish().await.map(drop),
            Err(refusal) if refusal.is_gone() => Ok(()),
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// Every item of the collection at `route`.
    pub async fn list(&self, route: &str, version: &str) -> Result<Vec<Json>> {
        Ok(self.pages(self.request(Method::GET, route, version)?).await?)
    }

    /// As [`list`](Self::list); `None` only if the collection's parent is known not to exist.
    pub async fn list_unless_gone(&self, route: &str, version: &str) -> Result<Option<Vec<Json>>> {
        match self.pages(self.request(Method::GET, route, version)?).await {
            Err(refusal) if refusal.is_gone() => Ok(None),
            listed => Ok(Some(listed?)),
        }
    }

    /// Every item of the listing that `request` starts.
    pub async fn pages(&self, mut request: Request) -> Result<Vec<Json>, Refusal> {
        let (mut items, mut seen) = (Vec::new(), BTreeSet::new());
        loop {
            let reply = self.send(request.clone()).await?;
            let mut page = object_in(&reply)?;
            match page.take_at("value") {
                Json::Array(more) => items.extend(more),
                Json::Null => {}
                _ => return Err(unexpected(&reply, "a list").into()),
            }
            let Some(next) = page.text("nextLink") else { return Ok(items) };
            if !seen.insert(next.to_owned()) || seen.len() >= MAX_PAGES {
                return Err(unexpected(&reply, "a list that ends").into());
            }
            request.url = Url::parse(next).map_err(|_| unexpected(&reply, "a link to the next page"))?;
        }
    }
}
