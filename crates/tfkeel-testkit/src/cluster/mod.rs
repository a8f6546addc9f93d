//! A Kubernetes cluster on loopback: a real etcd, API server and controller manager, and one simulated node.
//!
//! No container runs. A pod becomes ready at once, or succeeds if its restart policy is not `Always`;
//! [`FAILING_IMAGE`] and [`NEVER_READY_IMAGE`] ask for the other outcomes.

mod api;
mod control_plane;
mod credentials;
mod node;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use tfkeel_sdk::transport::{Bytes, http};

use self::api::Api;
pub use self::api::Reply;
use self::control_plane::ControlPlane;
pub use self::credentials::Access;
use self::node::Node;
pub use self::node::{FAILING_IMAGE, NEVER_READY_IMAGE, NODE_NAME};
use crate::background;

/// The variable that tells tests of a running cluster. It holds [`Cluster::access_file`].
pub const CLUSTER_VARIABLE: &str = "TFKEEL_TEST_CLUSTER";

const WAIT_TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A running cluster. One that this process started ends when it is dropped, or when the process ends in any way.
pub struct Cluster {
    access: Access,
    access_file: PathBuf,
    api: Api,
    _owned: Option<(Node, ControlPlane)>,
}

impl Cluster {
    /// The cluster that all tests share: the one of `cargo xtask test`, or else one for this process.
    ///
    /// Keep out of other tests' way with [`unique_name`] or [`Cluster::create_namespace`].
    pub fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<Cluster>> = LazyLock::new(|| match env::var_os(CLUSTER_VARIABLE) {
            Some(file) => Cluster::attach(Path::new(&file)),
            None => Cluster::start(),
        });
        SHARED.as_ref().map_err(|error| anyhow!("no test cluster: {error:#}"))
    }

    /// Starts a new cluster, and returns once its controllers run.
    pub fn start() -> Result<Self> {
        let (plane, access) = ControlPlane::start()?;
        let api = Api::new(&access)?;
        let node = Node::join(&api)?;
        Ok(Self { access, access_file: plane.access_file(), api, _owned: Some((node, plane)) })
    }

    /// Uses the cluster whose [`Cluster::access_file`] this is, and leaves it running.
    pub fn attach(access_file: &Path) -> Result<Self> {
        let text = fs::read_to_string(access_file).with_context(|| format!("could not read {access_file:?}"))?;
        let access = serde_json::from_str(&text).with_context(|| format!("{access_file:?} names no test cluster"))?;
        Ok(Self { api: Api::new(&access)?, access, access_file: access_file.into(), _owned: None })
    }

    /// Its address and an administrator's credentials.
    pub fn access(&self) -> &Access {
        &self.access
    }

    /// The file through which other processes [attach](Cluster::attach) to it.
    pub fn access_file(&self) -> &Path {
        &self.access_file
    }

    /// A file that holds [`Access::kubeconfig`].
    pub fn kubeconfig_file(&self) -> PathBuf {
        self.access_file.with_file_name("kubeconfig")
    }

    /// The variables that point an empty `provider "kubernetes"` block at it.
    pub fn env(&self) -> Vec<(String, String)> {
        vec![("KUBE_CONFIG_PATH".into(), self.kubeconfig_file().display().to_string())]
    }

    /// Sends any request as the administrator. A `PATCH` is a JSON merge patch.
    pub fn request(&self, method: &str, path: &str, body: Option<Value>) -> Result<Reply> {
        let (api, method, path) = (self.api.clone(), method.parse()?, path.to_owned());
        background::wait(async move { api.send(method, &path, body).await })?
    }

    pub(crate) fn relay(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>> {
        let api = self.api.clone();
        background::wait(async move { api.relay(request).await })?
    }

    /// Reads an object or a list that must exist.
    pub fn get(&self, path: &str) -> Result<Value> {
        self.request("GET", path, None)?.success()
    }

    /// Reads an object that may not exist.
    pub fn find(&self, path: &str) -> Result<Option<Value>> {
        let reply = self.request("GET", path, None)?;
        (reply.status != 404).then(|| reply.success()).transpose()
    }

    /// Adds an object to a collection, and returns it as stored.
    pub fn create(&self, collection: &str, object: Value) -> Result<Value> {
        self.request("POST", collection, Some(object))?.success()
    }

    /// Merges `changes` into an object, and returns it as stored.
    pub fn patch(&self, path: &str, changes: Value) -> Result<Value> {
        self.request("PATCH", path, Some(changes))?.success()
    }

    /// Deletes an object, and waits until it is gone.
    pub fn delete(&self, path: &str) -> Result<()> {
        self.request("DELETE", path, None)?.success()?;
        self.poll(path, |object| object.is_none().then_some(()))
    }

    /// Waits until an object exists and meets `condition`, and returns it.
    pub fn wait_for(&self, path: &str, condition: impl Fn(&Value) -> bool) -> Result<Value> {
        self.poll(path, |object| object.filter(|object| condition(object)).cloned())
    }

    /// Makes a namespace with a [`unique_name`], and returns that once pods can be made in it.
    pub fn create_namespace(&self, prefix: &str) -> Result<String> {
        let name = unique_name(prefix);
        self.create("/api/v1/namespaces", json!({"metadata": {"name": name}}))?;
        self.wait_for(&format!("/api/v1/namespaces/{name}/serviceaccounts/default"), |_| true)?;
        Ok(name)
    }

    fn poll<T>(&self, path: &str, outcome: impl Fn(Option<&Value>) -> Option<T>) -> Result<T> {
        let deadline = Instant::now() + WAIT_TIMEOUT;
        loop {
            let object = self.find(path)?;
            if let Some(outcome) = outcome(object.as_ref()) {
                return Ok(outcome);
            }
            ensure!(Instant::now() < deadline, "gave up waiting on {path}, which is {:#}", object.unwrap_or_default());
            thread::sleep(POLL_INTERVAL);
        }
    }
}

/// `prefix` with a random ending, for an object in the shared cluster.
pub fn unique_name(prefix: &str) -> String {
    format!("{prefix}-{:08x}", uuid::Uuid::new_v4().as_fields().0)
}
