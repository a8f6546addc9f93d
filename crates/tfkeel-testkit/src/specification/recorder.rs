//! The simulator, with a note of each request to Resource Manager that it has accepted or found nothing for.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::Result;
use tfkeel_sdk::{
    Json,
    transport::{Bytes, NoReply, http},
};

use crate::laws::{Service, Simulated, World};

pub(super) struct Request {
    pub method: http::Method,
    pub path: String,
    pub version: String,
    pub body: Json,
    /// What the last read of that path gave, of which an update sends much back.
    pub fetched: Json,
}

#[derive(Default)]
pub(super) struct Recorder(Arc<Mutex<Vec<Request>>>);

impl Recorder {
    pub fn take(&self) -> Vec<Request> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Service for Recorder {
    fn variables(&self) -> Vec<(String, String)> {
        Simulated.variables()
    }

    fn settings(&self) -> Json {
        Simulated.settings()
    }

    fn world(&self) -> Result<Arc<dyn World>> {
        Ok(Arc::new(Recorded { world: Simulated.world()?, requests: self.0.clone(), fetched: Mutex::default() }))
    }
}

struct Recorded {
    world: Arc<dyn World>,
    requests: Arc<Mutex<Vec<Request>>>,
    fetched: Mutex<BTreeMap<String, Json>>,
}

impl World for Recorded {
    fn answer(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let (method, uri, body) = (request.method().clone(), request.uri().clone(), request.body().clone());
        let response = self.world.answer(request)?;
        let version = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("api-version="));
        let is_managed = ["/subscriptions", "/providers"].iter().any(|root| uri.path().starts_with(root));
        let is_understood = response.status().is_success() || response.status() == http::StatusCode::NOT_FOUND;
        let Some(version) = version.filter(|_| is_managed && is_understood) else { return Ok(response) };

        let mut replies = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        let last = replies.entry(uri.path().to_lowercase()).or_default();
        let body: Json = serde_json::from_slice(&body).unwrap_or_default();
        let fetched = if body.is_null() { Json::Null } else { last.clone() };
        if method == http::Method::GET {
            *last = serde_json::from_slice(response.body()).unwrap_or_default();
        }
        let request = Request { method, path: uri.path().to_owned(), version: version.to_owned(), body, fetched };
        self.requests.lock().unwrap_or_else(PoisonError::into_inner).push(request);
        Ok(response)
    }

    fn objects(&self) -> usize {
        self.world.objects()
    }
}
