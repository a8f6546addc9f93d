//! Signing a request with an account's key.

use std::collections::BTreeMap;

use aws_lc_rs::hmac;
use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_azure::{Authorize, Request};
use tfkeel_sdk::prelude::*;

use crate::{Client, client::Plane};

pub(super) struct SharedKey<'a> {
    client: &'a Client,
    account: &'a str,
    key: hmac::Key,
}

impl<'a> SharedKey<'a> {
    pub fn new(client: &'a Client, account: &'a str, key: &str) -> Result<Self> {
        let invalid = |_| Error::new("Unexpected reply", format!("The key of the account {account} is not base64."));
        Ok(Self { client, account, key: hmac::Key::new(hmac::HMAC_SHA256, &STANDARD.decode(key).map_err(invalid)?) })
    }
}

#[async_trait]
impl Authorize for SharedKey<'_> {
    async fn authorize(&self, request: Request) -> Result<Request> {
        self.client.check_host(Plane::Storage, &request.url)?;
        let now = jiff::Timestamp::now().strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
        let request = request.header("x-ms-date", &now)?;
        let signature = STANDARD.encode(hmac::sign(&self.key, text_to_sign(&request, self.account).as_bytes()));
        request.header("authorization", &format!("SharedKey {}:{signature}", self.account))
    }
}

/// For requests with no condition, range or encoding, whose lines stay empty.
fn text_to_sign(request: &Request, account: &str) -> String {
    let header = |name: &str| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let length = if request.body.is_empty() { String::new() } else { request.body.len().to_string() };
    let mut lines = vec![format!("{}\n\n\n{length}\n\n{}\n\n\n\n\n\n", request.method, header("content-type"))];

    let mut own: Vec<&str> = request.headers.keys().map(|name| name.as_str()).collect();
    own.retain(|name| name.starts_with("x-ms-"));
    own.sort_unstable();
    lines.extend(own.iter().map(|name| format!("{name}:{}", header(name).trim())));

    lines.push(format!("/{account}{}", request.url.path()));
    let query: BTreeMap<_, _> = request.url.query_pairs().map(|(name, value)| (name.to_lowercase(), value)).collect();
    lines.extend(query.iter().map(|(name, value)| format!("{name}:{value}")));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use tfkeel_sdk::transport::http::Method;

    use super::*;

    #[test]
    fn headers_and_parameters_are_signed_in_order() {
        let url = "https://one.queue.example.test/?restype=service&comp=properties".parse().unwrap();
        let request = Request::new(Method::PUT, url).body("application/xml", "<a/>");
        let request = request.header("x-ms-version", "v").unwrap().header("x-ms-date", "d").unwrap();
        assert_eq!(
            text_to_sign(&request, "one"),
            "PUT\n\n\n4\n\napplication/xml\n\n\n\n\n\n\nx-ms-date:d\nx-ms-version:v\n/one/\ncomp:properties\nrestype:service"
        );
    }
}
