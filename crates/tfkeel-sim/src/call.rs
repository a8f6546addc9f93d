//! A request, taken apart once for all services.

use bytes::Bytes;
use http::{HeaderMap, Method};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::form_urlencoded;

use crate::account::{IDENTITY_HOST, ORGANIZATION, STORAGE_SUFFIX, VAULT_SUFFIX};
use crate::reply::Refusal;

/// The service that a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// Azure DevOps: paths under the organization.
    DevOps,
    /// Azure Resource Manager, with its metadata endpoint.
    ResourceManager,
    /// Entra sign-in.
    Entra,
    /// The data plane of storage accounts.
    Storage,
    /// The data plane of key vaults.
    KeyVault,
}

pub(crate) struct Call {
    pub method: Method,
    /// The scheme and authority, from which every URL in a reply derives.
    pub origin: String,
    pub host: String,
    /// The path as it was sent.
    pub path: String,
    /// The path's segments, decoded. Empty ones are left out, as the services do.
    pub segments: Vec<String>,
    pub query: Vec<(String, String)>,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Call {
    pub fn new(request: http::Request<Bytes>) -> Self {
        let (head, body) = request.into_parts();
        let host_header = head.headers.get(http::header::HOST).and_then(|value| value.to_str().ok());
        let authority = head.uri.authority().map(|authority| authority.as_str()).or(host_header).unwrap_or("localhost");
        let host = authority.split(':').next().unwrap_or_default().to_lowercase();
        // On that host, the path leaves the organization out.
        let implied = (host == IDENTITY_HOST).then_some(ORGANIZATION);
        let segments = implied.into_iter().chain(head.uri.path().split('/').filter(|segment| !segment.is_empty()));
        Self {
            origin: format!("{}://{authority}", head.uri.scheme_str().unwrap_or("https")),
            host,
            path: head.uri.path().to_owned(),
            segments: segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned()).collect(),
            query: form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            method: head.method,
            headers: head.headers,
            body,
        }
    }

    pub fn service(&self) -> Service {
        if self.host.ends_with(STORAGE_SUFFIX) {
            Service::Storage
        } else if self.host.ends_with(VAULT_SUFFIX) {
            Service::KeyVault
        } else if self.segment(0).eq_ignore_ascii_case(ORGANIZATION) || self.segments.iter().any(|s| s == "_apis") {
            Service::DevOps
        } else if matches!(self.segment(1), "oauth2" | "v2.0") {
            Service::Entra
        } else {
            Service::ResourceManager
        }
    }

    pub fn segment(&self, position: usize) -> &str {
        self.segments.get(position).map(String::as_str).unwrap_or_default()
    }

    /// A query parameter that is there and not empty.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let found = self.query.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn parameter_is(&self, name: &str, expected: &str) -> bool {
        self.parameter(name).is_some_and(|value| value.eq_ignore_ascii_case(expected))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// What follows `scheme` in the `Authorization` header.
    pub fn credential(&self, scheme: &str) -> Option<&str> {
        let (given, credential) = self.header("authorization")?.split_once(' ')?;
        given.eq_ignore_ascii_case(scheme).then_some(credential)
    }

    /// This request's URL, with one query parameter set anew.
    pub fn url_with(&self, name: &str, value: &str) -> String {
        let others = self.query.iter().filter(|(key, _)| !key.eq_ignore_ascii_case(name));
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(others).append_pair(name, value).finish();
        format!("{}{}?{query}", self.origin, self.path)
    }

    pub fn json(&self) -> Result<Value, Refusal> {
        if !self.header("content-type").is_some_and(|kind| kind.contains("json")) {
            return Err(Refusal::new(415, "UnsupportedMediaType", "The request's content type must be JSON."));
        }
        serde_json::from_slice(&self.body)
            .map_err(|error| Refusal::new(400, "InvalidRequestContent", format!("The body is not JSON: {error}.")))
    }

    pub fn json_object(&self) -> Result<Value, Refusal> {
        let not_an_object = || Refusal::new(400, "InvalidRequestContent", "The body must be a JSON object.");
        Some(self.json()?).filter(Value::is_object).ok_or_else(not_an_object)
    }
}
