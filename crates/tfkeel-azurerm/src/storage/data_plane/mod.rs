//! The service properties at an account's own hosts: the only way to a queue's logging and metrics.

mod shared_key;
mod xml;

use std::time::Duration;

use tfkeel_azure::{Failure, Reply, Request, Url};
use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use self::shared_key::SharedKey;
use crate::{Client, client::Plane};

const VERSION: &str = "2023-11-03";
const ROOT: &str = "StorageServiceProperties";
/// A firewall that drops packets must not hold up a plan.
const READ_LIMIT: Duration = Duration::from_secs(10);
/// How long the hosts of a new account may take to answer.
const NEW_HOST: Duration = Duration::from_mins(2);

pub(super) fn is_available(client: &Client) -> bool {
    client.feature("storage.data_plane_available")
}

/// One service of one account.
pub(super) struct Service<'a> {
    client: &'a Client,
    url: Url,
    key: Option<SharedKey<'a>>,
}

impl<'a> Service<'a> {
    /// The `service` of `account`. It is given `key` if there is one and keys are in use, and otherwise a token.
    pub fn of(client: &'a Client, name: &'a str, account: &Json, service: &str, key: Option<&str>) -> Result<Self> {
        let endpoint = account.at("properties.primaryEndpoints").text(service).and_then(|url| Url::parse(url).ok());
        let mut url = endpoint.ok_or_else(|| {
            Error::new("No such endpoint", format!("Azure gave no {service} endpoint for the account {name}."))
        })?;
        url.set_query(Some("comp=properties&restype=service"));
        let uses_keys = !client.flag("storage_use_azuread") && account.at("properties.allowSharedKeyAccess") != false;
        let key = key.filter(|_| uses_keys).map(|key| SharedKey::new(client, name, key)).transpose()?;
        Ok(Self { client, url, key })
    }

    fn request(&self, method: Method) -> Result<Request> {
        self.client.check_host(Plane::Storage, &self.url)?;
        Request::new(method, self.url.clone()).header("x-ms-version", VERSION)
    }

    async fn send(&self, request: Request) -> Result<Reply, Failure> {
        match &self.key {
            Some(key) => self.client.http.send(request, key).await,
            None => self.client.http.send(request, &self.client.bearer(Plane::Storage)).await,
        }
    }

    /// The properties, with each element's name in camelCase.
    pub async fn read(&self) -> Result<Json> {
        let request = self.request(Method::GET)?;
        let late = Error::new("No reply from the service", format!("{} was not answered.", request.describe()));
        let reply = accepted(tokio::time::timeout(READ_LIMIT, self.send(request)).await.map_err(|_| late)??)?;
        xml::parse(&reply.body, ROOT).ok_or_else(|| {
            Error::new("Unexpected reply", format!("{} was not answered with {ROOT}. Check any proxy.", reply.request))
        })
    }

    /// Sets these sections, and leaves the others.
    pub async fn write(&self, sections: &Json) -> Result<()> {
        let request = self.request(Method::PUT)?.body("application/xml", xml::document(ROOT, sections));
        let mut backoff = Backoff::default();
        loop {
            match self.send(request.clone()).await {
                Ok(reply) if reply.status != 404 => return accepted(reply).map(drop),
                outcome if backoff.elapsed() > NEW_HOST => return accepted(outcome?).map(drop),
                _ => backoff.pause(&format!("{} to be answered", request.describe())).await?,
            }
        }
    }
}

fn accepted(reply: Reply) -> Result<Reply> {
    if reply.status.is_success() {
        return Ok(reply);
    }
    let error = xml::parse(&reply.body, "Error").unwrap_or_default();
    let reason: Vec<&str> = ["code", "message"].iter().filter_map(|key| error.text(key)?.lines().next()).collect();
    let advice = match reply.status.as_u16() {
        401 | 403 => "\nThe account's firewall must admit this machine, and its key or the caller's roles allow this.",
        _ => "",
    };
    let detail = format!("{} was answered with status {}. {}{advice}", reply.request, reply.status, reason.join(": "));
    Err(Error::new("The storage account refused the request", detail))
}
