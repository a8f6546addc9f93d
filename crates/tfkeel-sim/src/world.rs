//! Everything that one simulator remembers.

use bytes::Bytes;
use http::{HeaderMap, Method};
use serde_json::Value;

use crate::call::Service;
use crate::fault::Faults;
use crate::{arm, devops, entra};

#[derive(Default)]
pub(crate) struct World {
    pub devops: devops::State,
    pub arm: arm::State,
    pub tokens: entra::Tokens,
    pub faults: Faults,
    pub settings: Settings,
    pub log: Vec<LoggedRequest>,
}

pub(crate) struct Settings {
    /// How many polls find an operation still running.
    pub operation_polls: u32,
    pub page_size: usize,
    pub check_references: bool,
    pub cluster_access: Option<ClusterAccess>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { operation_polls: 1, page_size: 100, check_references: true, cluster_access: None }
    }
}

/// Work that ends after a number of polls, so that no test waits for a clock.
pub(crate) struct Countdown {
    polls_left: u32,
    /// Why the work is to fail, if a fault has ordered that.
    pub failure: Option<String>,
}

impl Countdown {
    pub fn new(settings: &Settings, failure: Option<String>) -> Self {
        Self { polls_left: settings.operation_polls, failure }
    }

    /// Counts one poll, and says whether the work is over.
    pub fn poll(&mut self) -> bool {
        let over = self.polls_left == 0;
        self.polls_left = self.polls_left.saturating_sub(1);
        over
    }
}

/// A Kubernetes API server that simulated AKS clusters hand out credentials for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClusterAccess {
    /// The server's URL.
    pub server: String,
    /// The authority that signed the server's certificate.
    pub ca_pem: String,
    /// A client certificate that the server accepts.
    pub client_cert_pem: String,
    /// That certificate's key.
    pub client_key_pem: String,
    /// A bearer token that the server accepts.
    pub token: String,
}

/// One request that the simulator received, secrets included.
#[derive(Clone, Debug)]
pub struct LoggedRequest {
    /// The service that it was for.
    pub service: Service,
    /// Its method.
    pub method: Method,
    /// Its whole URL, as sent.
    pub url: String,
    /// The URL's path, as sent.
    pub path: String,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body.
    pub body: Bytes,
    /// The status of the reply; `None` if the connection was cut.
    pub status: Option<u16>,
}

impl LoggedRequest {
    /// The body, if it is JSON.
    pub fn json(&self) -> Option<Value> {
        serde_json::from_slice(&self.body).ok()
    }
}
