use std::time::Duration;

use http::{HeaderMap, StatusCode};
use tfkeel_sdk::{Error, Json, Result, transport::Bytes};

/// The service's last word on a request, whatever its status.
#[non_exhaustive]
pub struct Reply {
    /// The status.
    pub status: StatusCode,
    /// The headers.
    pub headers: HeaderMap,
    /// The body.
    pub body: Bytes,
    /// The request, [described](crate::Request::describe) for messages.
    pub request: String,
    /// An attempt may have taken effect without saying so: an earlier one, or this one if it is a server error.
    /// So a conflict may be with our own write.
    pub may_have_taken_effect: bool,
}

impl Reply {
    /// A header's value, unless it is missing or empty.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().filter(|value| !value.is_empty())
    }

    /// The body as JSON. An empty body is an error too: only the caller knows where that is normal.
    pub fn json(&self) -> Result<Json> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body).map_err(|error| {
            let kind = self.header("content-type").unwrap_or("no content type");
            let detail = format!(
                "{} was answered with status {} and {} bytes ({kind}) that cannot be read as JSON: {error}. Check the address and any proxy.",
                self.request, self.status, body.len(),
            );
            Error::new("The reply is not JSON", detail)
        })
    }

    /// How long the service asks us to wait before the next request.
    pub fn retry_after(&self) -> Option<Duration> {
        let milliseconds = self.header("retry-after-ms").or(self.header("x-ms-retry-after-ms"));
        milliseconds.and_then(|count| count.parse().ok()).map(Duration::from_millis).or_else(|| {
            let value = self.header("retry-after")?;
            let until_date = || {
                jiff::fmt::rfc2822::parse(value)
                    .ok()?
                    .timestamp()
                    .duration_since(jiff::Timestamp::now())
                    .try_into()
                    .ok()
            };
            value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until_date)
        })
    }
}
