//! The services that the laws run against.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use anyhow::Result;
use tfkeel_sdk::{
    Document, Json, json,
    transport::{Bytes, NoReply, http},
};
use tfkeel_sim::Simulator;
use tokio::time::Instant;

use super::bookkeeping;
use crate::Cluster;

/// A service, and how a provider is pointed at it.
pub trait Service: Sync {
    /// The provider's environment variables.
    fn variables(&self) -> Vec<(String, String)>;

    /// The provider's block.
    fn settings(&self) -> Json {
        json!({})
    }

    /// A place to try one case.
    fn world(&self) -> Result<Arc<dyn World>>;

    /// Whether all its worlds are one real server, so that each case must use new names and clear up after itself.
    fn is_shared(&self) -> bool {
        false
    }

    /// A reply's text, with only what the object was told to be: nothing of its history, its progress or chance.
    fn as_told(&self, reply: Json) -> String {
        reply.to_string()
    }
}

/// What one case sees of a service.
pub trait World: Send + Sync {
    /// Answers a request. It may block: the laws' clock stands still meanwhile.
    fn answer(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply>;

    /// How many objects exist that were made through it, once every operation under way has ended.
    fn objects(&self) -> usize;
}

/// The simulator of Azure DevOps, Resource Manager and Entra: a new one for each case.
pub struct Simulated;

impl Service for Simulated {
    fn variables(&self) -> Vec<(String, String)> {
        tfkeel_sim::provider_env("cloud.tfkeel.test")
    }

    fn world(&self) -> Result<Arc<dyn World>> {
        let simulator = Simulator::new();
        // Generated values name subnets, identities and the like that no case has made.
        simulator.set_reference_checks(false);
        Ok(Arc::new(simulator))
    }
}

impl World for Simulator {
    fn answer(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        self.handle(request).map_err(|cut| NoReply::Lost(cut.to_string()))
    }

    fn objects(&self) -> usize {
        self.finish_operations();
        self.documents().len()
    }
}

/// The [shared](Cluster::shared) real API server, with more variables for the provider.
pub struct RealCluster(pub &'static [(&'static str, &'static str)]);

impl Service for RealCluster {
    fn variables(&self) -> Vec<(String, String)> {
        self.0.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
    }

    fn settings(&self) -> Json {
        json!({"host": "https://cluster.tfkeel.test", "token": "replaced-by-the-transport"})
    }

    fn world(&self) -> Result<Arc<dyn World>> {
        Ok(Arc::new(ClusterView {
            cluster: Cluster::shared()?,
            made: Mutex::default(),
            repeats: Mutex::default(),
            spare_nodes: Mutex::default(),
        }))
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn as_told(&self, reply: Json) -> String {
        bookkeeping::stripped(reply)
    }
}

/// After so many polls, which take half a minute, no controller is going to end the wait, and it may time out at once.
const PATIENT_POLLS: usize = 22;

struct ClusterView {
    cluster: &'static Cluster,
    /// The paths of the objects that were created through this view.
    made: Mutex<BTreeSet<String>>,
    /// The paths read since the last write, and when by the laws' clock.
    repeats: Mutex<Vec<(String, Instant)>>,
    /// The paths of the nodes that were registered for this view.
    spare_nodes: Mutex<BTreeSet<String>>,
}

impl ClusterView {
    /// The provider's pauses take no time, so a poll waits here instead, for the controllers.
    fn pace(&self, method: &http::Method, path: &str) {
        // No controller changes a lease, so a generated wait on one may as well time out at once.
        if path.contains("/leases/") {
            return;
        }
        let mut read = self.repeats.lock().unwrap_or_else(PoisonError::into_inner);
        if method != http::Method::GET {
            return read.clear();
        }
        // A read with no pause since the last one of its path is another case, and no poll.
        let now = Instant::now();
        if read.iter().any(|(earlier, at)| earlier == path && *at == now) {
            read.retain(|(earlier, _)| earlier != path);
        }
        let polls = read.iter().rev().take(64).filter(|(earlier, _)| earlier == path).count().saturating_sub(1);
        read.push((path.to_owned(), now));
        if polls > PATIENT_POLLS {
            return;
        }
        thread::sleep(
            Duration::from_millis(10)
                .saturating_mul(u32::try_from(polls * polls).unwrap_or(0))
                .min(Duration::from_secs(2)),
        );
    }

    /// No type makes a node, so one named `spare-...` joins when a case first asks for it. It takes no pods.
    fn register_spare_node(&self, path: &str) {
        let Some(name) = path.strip_prefix("/api/v1/nodes/").filter(|name| name.starts_with("spare-")) else { return };
        if self.spare_nodes.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned()) {
            let taint = json!({"key": "spare", "effect": "NoSchedule"});
            _ = self.cluster.create("/api/v1/nodes", json!({"metadata": {"name": name}, "spec": {"taints": [taint]}}));
        }
    }

    /// Does the namespace controller's last step, which it would put off for five seconds.
    fn finalize(&self, path: &str, mut namespace: Json) {
        namespace.put("spec.finalizers", json!([]));
        namespace.take_at("metadata.resourceVersion");
        _ = self.cluster.request("PUT", &format!("{path}/finalize"), Some(namespace));
    }
}

impl Drop for ClusterView {
    fn drop(&mut self) {
        for path in self.spare_nodes.get_mut().unwrap_or_else(PoisonError::into_inner).iter() {
            _ = self.cluster.request("DELETE", path, None);
        }
    }
}

impl World for ClusterView {
    fn answer(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let (method, path) = (request.method().clone(), request.uri().path().to_owned());
        let is_dry_run = request.uri().query().is_some_and(|query| query.contains("dryRun"));
        self.pace(&method, &path);
        self.register_spare_node(&path);
        let response = self.cluster.relay(request).map_err(|error| NoReply::Lost(format!("{error:#}")))?;
        if method == http::Method::GET || is_dry_run {
            return Ok(response);
        }
        let object: Json = serde_json::from_slice(response.body()).unwrap_or_default();
        if let (http::StatusCode::CREATED, Some(name)) = (response.status(), object.text("metadata.name")) {
            let own = if method == http::Method::POST { format!("{path}/{name}") } else { path };
            self.made.lock().unwrap_or_else(PoisonError::into_inner).insert(own);
        } else if method == http::Method::DELETE && object.text("kind") == Some("Namespace") {
            self.finalize(&path, object);
        }
        Ok(response)
    }

    fn objects(&self) -> usize {
        let made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let is_there = |path: &&String| matches!(self.cluster.find(path), Ok(Some(object)) if object.at("metadata.deletionTimestamp").is_null());
        made.iter().filter(is_there).count()
    }
}
