//! The REST client of one organization. It contacts nothing until a request needs it.

mod hosts;
mod refusal;
mod route;
mod sign_in;

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tfkeel_azure::{Http, Reply, Request, Url};
pub use tfkeel_sdk::transport::http::Method;
use tfkeel_sdk::{
    Settings,
    lock::Locks,
    prelude::*,
    transport::MAX_PAGES,
    wait::{self, Backoff},
};
use tokio::{sync::OnceCell, time::Instant};

use self::sign_in::SignIn;
pub use self::{
    hosts::Area,
    refusal::{DENIED, Refusal, unless_missing},
    route::{Address, Route, spelling},
};

/// How long a read may lag behind a write before it is believed.
pub const LAG: Duration = Duration::from_secs(30);

const API_VERSION: (u32, u32) = (7, 1);
const ROUTES: Route = Route::new("_apis", 1);
const AREAS: Route = Route::new("_apis/resourceAreas", 1);

/// The connection to one organization, or to one collection of a server on premises.
pub struct Client {
    /// Queues for writes under one parent.
    pub locks: Locks,
    /// `org_service_url` as it was spelt, unless it holds a user name or password.
    pub configured_url: String,
    http: Http,
    sign_in: SignIn,
    organization: Url,
    areas: OnceCell<Vec<Json>>,
    /// What a server that refused our api-version offers instead.
    older_version: OnceCell<String>,
    new_projects: Mutex<BTreeMap<String, Instant>>,
}

impl Client {
    pub(crate) async fn connect(settings: Settings) -> Result<Self> {
        let organization = hosts::organization(settings.values.text("org_service_url"))?;
        let http = Http::new(&settings.surroundings, "azuredevops", None)?;
        let configured_url = settings.values.text("org_service_url").filter(|url| !url.contains('@'));
        Ok(Self {
            locks: Locks::default(),
            configured_url: configured_url.unwrap_or(organization.as_str()).to_owned(),
            sign_in: SignIn::new(&settings, &http, organization.clone()).await?,
            http,
            organization,
            areas: OnceCell::new(),
            older_version: OnceCell::new(),
            new_projects: Mutex::default(),
        })
    }

    /// An object; `None` only if the service says that it is gone, which some routes do with `null`.
    pub async fn find(&self, address: &Address) -> Result<Option<Json>> {
        let Some(reply) = unless_missing(self.exchange(Method::GET, address, None, true).await)? else {
            return Ok(None);
        };
        match reply.json()? {
            Json::Null => Ok(None),
            object @ Json::Object(_) => Ok(Some(object)),
            _ => Err(malformed(&reply.request, "an object")),
        }
    }

    /// An object that must exist, waited for while reads [lag](LAG).
    pub async fn expect(&self, address: &Address) -> Result<Json> {
        let mut backoff = Backoff::default();
        loop {
            match self.find(address).await? {
                Some(object) => return Ok(object),
                None if backoff.elapsed() < LAG => backoff.pause(&format!("{} to appear", address.path())).await?,
                None => return Err(vanished(address)),
            }
        }
    }

    /// Polls an object until it is `done`. `awaited` completes "waiting for ...".
    pub async fn poll(&self, address: &Address, awaited: &str, done: impl Fn(&Json) -> bool) -> Result<Json> {
        let mut backoff = Backoff::default();
        loop {
            let object = self.expect(address).await?;
            if done(&object) {
                return Ok(object);
            }
            backoff.pause(awaited).await?;
        }
    }

    /// Polls an object until it `shows` a write, or is past [lagging](LAG) behind it.
    pub async fn catch_up(&self, address: &Address, shows: impl Fn(&Json) -> bool) -> Result<Json> {
        let started = Instant::now();
        self.poll(address, "the change to show", |object| shows(object) || started.elapsed() >= LAG).await
    }

    /// Every item of a listing, from all its pages.
    pub async fn list(&self, address: &Address) -> Result<Vec<Json>, Refusal> {
        let (mut items, mut page) = (Vec::new(), address.clone());
        for _ in 0..MAX_PAGES {
            let reply = self.exchange(Method::GET, &page, None, true).await?;
            items.append(&mut listed(&reply)?);
            let Some(token) = reply.header("x-ms-continuationtoken") else { return Ok(items) };
            page = address.clone().query("continuationToken", token);
        }
        let detail = format!("{} has more than {MAX_PAGES} pages, which is the most that are read.", address.path());
        Err(Error::new("The listing does not end", detail).into())
    }

    /// Sends a request that does no harm if it arrives twice. A reply without a body is null.
    pub async fn send(&self, method: Method, address: &Address, body: &Json) -> Result<Json, Refusal> {
        written(&self.exchange(method, address, Some(body), true).await?)
    }

    /// Posts a request that must not arrive twice. If its reply is lost, the caller must find out what it did.
    pub async fn post_once(&self, address: &Address, body: &Json) -> Result<Json, Refusal> {
        written(&self.exchange(Method::POST, address, Some(body), false).await?)
    }

    /// Posts bytes [once](Self::post_once).
    pub async fn upload(&self, address: &Address, content: &[u8]) -> Result<Json, Refusal> {
        let fill = |request: Request| request.body("application/octet-stream", content.to_vec());
        written(&self.exchange_with(Method::POST, address, fill, false).await?)
    }

    /// Sends a JSON patch (RFC 6902) that does no harm if it arrives twice.
    pub async fn json_patch(&self, address: &Address, operations: &Json) -> Result<Json, Refusal> {
        let fill = |request: Request| request.body("application/json-patch+json", operations.to_string());
        written(&self.exchange_with(Method::PATCH, address, fill, true).await?)
    }

    /// Sends a JSON patch [once](Self::post_once), as one must be that adds to a list or makes an object.
    pub async fn json_patch_once(&self, method: Method, address: &Address, operations: &Json) -> Result<Json, Refusal> {
        let fill = |request: Request| request.body("application/json-patch+json", operations.to_string());
        written(&self.exchange_with(method, address, fill, false).await?)
    }

    /// Reads or [sends](Self::send) an object whose version is in the `ETag` header, and puts that at `eTag`.
    pub async fn versioned(&self, method: Method, address: &Address, body: Option<&Json>) -> Result<Json, Refusal> {
        let reply = self.exchange(method, address, body, true).await?;
        let object = Some(written(&reply)?).filter(Json::is_object);
        let mut object = object.ok_or_else(|| Refusal::unreadable(malformed(&reply.request, "an object")))?;
        object.put("eTag", reply.header("etag").map(|tag| tag.trim_matches('"')));
        Ok(object)
    }

    /// Deletes an object. A reply without a body is null.
    pub async fn delete(&self, address: &Address) -> Result<Json, Refusal> {
        written(&self.exchange(Method::DELETE, address, None, true).await?)
    }

    /// Notes that a project was just made: parts of the service may deny it for a while.
    pub(crate) fn note_new_project(&self, id: &str) {
        self.new_projects().insert(id.to_owned(), Instant::now());
    }

    pub(crate) fn forget_project(&self, id: &str) {
        self.new_projects().remove(id);
    }

    fn new_projects(&self) -> MutexGuard<'_, BTreeMap<String, Instant>> {
        self.new_projects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_lagging(&self, refusal: &Refusal) -> bool {
        refusal.is_missing_project()
            && self.new_projects().iter().any(|(id, made)| made.elapsed() < LAG && refusal.mentions(id))
    }

    async fn exchange(
        &self,
        method: Method,
        address: &Address,
        body: Option<&Json>,
        repeatable: bool,
    ) -> Result<Reply, Refusal> {
        self.exchange_with(method, address, |request| body.into_iter().fold(request, Request::json), repeatable).await
    }

    async fn exchange_with(
        &self,
        method: Method,
        address: &Address,
        fill: impl Fn(Request) -> Request,
        repeatable: bool,
    ) -> Result<Reply, Refusal> {
        let base = match address.area {
            Some(area) => area.base(&self.organization, self.areas().await?)?,
            None => self.organization.clone(),
        };
        let newest = format!("{}.{}-preview.{}", API_VERSION.0, API_VERSION.1, address.revision);
        let mut backoff = Backoff::default();
        loop {
            let older = self.older_version.get();
            let request = fill(Request::new(method.clone(), address.url(&base, Some(older.unwrap_or(&newest)))));
            let request = address.version.iter().try_fold(request, |request, tag| request.header("if-match", tag))?;
            match self.attempt(request.repeatable(repeatable)).await {
                Err(refusal) if older.is_none() && refusal.is_kind("VssVersionOutOfRangeException") => {
                    self.older_version.get_or_try_init(|| self.offered_version()).await?;
                }
                Err(refusal) if self.is_lagging(&refusal) => backoff.pause("the new project to be usable").await?,
                outcome => return outcome,
            }
        }
    }

    async fn attempt(&self, request: Request) -> Result<Reply, Refusal> {
        // Without the second header, bad credentials are redirected to a sign-in page.
        let request = request.header("accept", "application/json")?.header("x-tfs-fedauthredirect", "Suppress")?;
        let reply = self.http.send(request, &self.sign_in).await?;
        Refusal::of(&reply, self.sign_in.advice()).map_or(Ok(reply), Err)
    }

    async fn areas(&self) -> Result<&[Json], Refusal> {
        let fetch = || async { Box::pin(self.list(&AREAS.fixed()?)).await };
        self.areas.get_or_try_init(fetch).await.map(Vec::as_slice)
    }

    /// The server's newest api-version up to ours. A bare `-preview` asks for the latest revision of any route.
    async fn offered_version(&self) -> Result<String> {
        let reply = self.attempt(Request::new(Method::OPTIONS, ROUTES.fixed()?.url(&self.organization, None))).await?;
        let version = |route: &Json| {
            let (major, minor) = route.text("maxVersion")?.split_once('.')?;
            major.parse().ok().zip(minor.parse().ok())
        };
        let newest: Option<(u32, u32)> = listed(&reply)?.iter().filter_map(version).max();
        let (major, minor) = newest.ok_or_else(|| malformed(&reply.request, "an api-version"))?.min(API_VERSION);
        Ok(format!("{major}.{minor}-preview"))
    }
}

fn listed(reply: &Reply) -> Result<Vec<Json>> {
    match reply.json()?.take_at("value") {
        Json::Array(items) => Ok(items),
        _ => Err(malformed(&reply.request, "a list")),
    }
}

fn written(reply: &Reply) -> Result<Json, Refusal> {
    if reply.body.is_empty() { Ok(Json::Null) } else { reply.json().map_err(Refusal::unreadable) }
}

/// Runs a look for what a write made, which a timeout or Ctrl-C must not prevent.
pub async fn even_if_over<T>(look: impl Future<Output = Result<T>>) -> Result<T> {
    if wait::is_over() { wait::in_grace(look).await } else { look.await }
}

/// The error for a reply to `request` that lacks what is `expected`.
pub fn malformed(request: &str, expected: &str) -> Error {
    Error::new("Unexpected reply", format!("The reply to {request} does not hold {expected}. Try again."))
}

/// The error for an object that went missing in the middle of an operation.
pub fn vanished(address: &Address) -> Error {
    Error::new("The object is gone", format!("Azure DevOps has no {}. Plan again.", address.path()))
}
