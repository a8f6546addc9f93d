//! The seam between a provider and the network, and what keeps users' text from becoming part of a route.

use async_trait::async_trait;
pub use bytes::Bytes;
pub use http;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Error, Result};

/// The largest reply that is read. A listing of large Kubernetes objects stays far below it, page by page.
pub const MAX_REPLY_BYTES: usize = 128 << 20;

/// The most pages of one listing that are followed.
pub const MAX_PAGES: usize = 10_000;

/// Sends one request and returns its whole reply, with no retry and no redirect.
#[async_trait]
pub trait Transport: Send + Sync {
    /// The request's URI is absolute.
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply>;
}

/// Why a request has no reply. Each holds the cause, in words.
#[derive(Debug, Clone)]
pub enum NoReply {
    /// It never reached the service, and may the next time.
    NotSent(String),
    /// It may have taken effect.
    Lost(String),
    /// Trying again cannot help: a certificate is not trusted, or the reply is too large.
    Refused(String),
}

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `text` as the value of a query parameter.
pub fn query_value(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// `text` as one segment of a URL's path. What no escape can keep from changing the route is refused.
pub fn path_segment(text: &str) -> Result<String> {
    // Servers and proxies decode an escaped slash before they route.
    if matches!(text, "" | "." | "..") || text.contains(['/', '\\']) || text.contains(char::is_control) {
        let detail = format!(
            "{text:?} cannot be part of a URL. A name must not be empty, \".\" or \"..\", nor hold a slash or a line break."
        );
        return Err(Error::new("Invalid name", detail));
    }
    Ok(query_value(text))
}
