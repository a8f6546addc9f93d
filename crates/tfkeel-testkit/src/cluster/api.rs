//! Raw JSON requests to the API server. Shares no code with the provider, whose work it checks.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Certificate, Client, Method, RequestBuilder, Response};
use serde_json::Value;
use tfkeel_sdk::transport::{Bytes, http};

use super::Access;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// What the API server answered.
#[derive(Debug)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body; one that is not JSON is given as a string.
    pub body: Value,
}

impl Reply {
    /// The body, if the request succeeded.
    pub fn success(self) -> Result<Value> {
        ensure!((200..300).contains(&self.status), "the API server answered {}: {}", self.status, self.body);
        Ok(self.body)
    }
}

#[derive(Clone)]
pub(super) struct Api {
    client: Client,
    server: String,
    token: String,
}

impl Api {
    pub(super) fn new(access: &Access) -> Result<Self> {
        let authority = Certificate::from_pem(access.ca_pem.as_bytes())?;
        let client = Client::builder().no_proxy().tls_certs_only([authority]).build()?;
        Ok(Self { client, server: access.server(), token: access.token.clone() })
    }

    /// Sends one request. A `PATCH` is a JSON merge patch.
    pub(super) async fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Reply> {
        let mut request = self.request(method.clone(), path)?.timeout(REQUEST_TIMEOUT);
        if let Some(body) = body {
            let media_type = if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
            request = request.header(CONTENT_TYPE, media_type).body(body.to_string());
        }
        let response = request.send().await.with_context(|| format!("{method} {path}"))?;
        let status = response.status().as_u16();
        let text = response.text().await?;
        Ok(Reply { status, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    /// Sends a provider's request as the administrator, whatever host and credentials it names.
    pub(super) async fn relay(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>> {
        let (mut head, body) = request.into_parts();
        head.headers.remove(http::header::AUTHORIZATION);
        let path = head.uri.path_and_query().map_or("/", |path| path.as_str());
        let response =
            self.request(head.method, path)?.headers(head.headers).body(body).timeout(REQUEST_TIMEOUT).send().await?;
        let (status, headers) = (response.status(), response.headers().clone());
        let mut reply = http::Response::new(response.bytes().await?);
        (*reply.status_mut(), *reply.headers_mut()) = (status, headers);
        Ok(reply)
    }

    /// Reports every object of a collection, and then every change.
    pub(super) async fn watch(&self, collection: &str) -> Result<Watch> {
        let response = self.request(Method::GET, &format!("{collection}?watch=true"))?.send().await?;
        Ok(Watch { response: response.error_for_status()?, unread: Vec::new() })
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        ensure!(path.starts_with('/'), "an API path starts with a slash, unlike {path:?}");
        Ok(self.client.request(method, format!("{}{path}", self.server)).bearer_auth(&self.token))
    }
}

pub(super) struct Watch {
    response: Response,
    unread: Vec<u8>,
}

impl Watch {
    /// The next event, or `None` when the server ends the watch.
    pub(super) async fn next(&mut self) -> Result<Option<Value>> {
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                return Ok(Some(serde_json::from_slice(&line)?));
            }
            let Some(chunk) = self.response.chunk().await? else { return Ok(None) };
            self.unread.extend_from_slice(&chunk);
        }
    }
}
