//! The public handle: answers requests, takes orders, and shows what is stored.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use bytes::Bytes;
use serde_json::Value;

use crate::call::{Call, Service};
use crate::fault::Fault;
use crate::reply::{Answer, Refusal, Reply};
use crate::server::Server;
use crate::store::Document;
use crate::world::{ClusterAccess, LoggedRequest, World};
use crate::{arm, devops, entra, storage, vault};

/// A tenant with one empty subscription and one empty organization. Clones share their state.
#[derive(Clone, Default)]
pub struct Simulator {
    world: Arc<Mutex<World>>,
}

/// A [`Fault`] cut the connection, so there is no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the simulator cut the connection")]
pub struct ConnectionCut;

type Handler = fn(&mut World, &Call) -> Answer;

impl Simulator {
    /// A simulator with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers one request, with no socket and no waiting.
    ///
    /// The URI must be absolute. The path picks the service, so any host will do; URLs in the
    /// reply have the request's own scheme and authority.
    pub fn handle(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, ConnectionCut> {
        let url = request.uri().to_string();
        let call = Call::new(request);
        let service = call.service();
        let (handler, envelope): (Handler, fn(&Refusal) -> Reply) = match service {
            Service::DevOps => (devops::handle, devops::envelope),
            Service::ResourceManager => (arm::handle, arm::envelope),
            Service::Entra => (entra::handle, entra::envelope),
            Service::Storage => (storage::handle, storage::envelope),
            Service::KeyVault => (vault::handle, vault::envelope),
        };

        let mut world = self.world();
        let strikes = world.faults.for_request(&call);
        let reply =
            strikes.around(envelope, || handler(&mut world, &call).unwrap_or_else(|refusal| envelope(&refusal)));

        let Call { method, path, headers, body, .. } = call;
        let status = reply.as_ref().map(|reply| reply.status);
        world.log.push(LoggedRequest { service, method, url, path, headers, body, status });
        reply.map(Reply::into_response).ok_or(ConnectionCut)
    }

    /// Serves HTTPS on 127.0.0.1 until the [`Server`] is dropped.
    pub async fn serve(&self) -> io::Result<Server> {
        Server::start(self.clone()).await
    }

    /// A bearer token for Resource Manager, for tests that send their own requests.
    pub fn resource_manager_token(&self) -> String {
        self.world().tokens.issue(entra::RESOURCE_MANAGER)
    }

    /// Makes the kubeconfig of every simulated AKS cluster point at a real API server.
    pub fn set_cluster_access(&self, access: ClusterAccess) {
        self.world().settings.cluster_access = Some(access);
    }

    /// Sets how many polls find a new operation still running: 1 at first, `u32::MAX` for a hang.
    /// Reading the object that an operation works on counts as a poll.
    pub fn set_operation_polls(&self, polls: u32) {
        self.world().settings.operation_polls = polls;
    }

    /// Ends every running operation and endpoint set-up, as the passing of time would.
    pub fn finish_operations(&self) {
        let mut world = self.world();
        world.arm.finish_operations();
        world.devops.finish_operations();
    }

    /// Sets how many items a page of a listing holds: 100 at first.
    pub fn set_page_size(&self, items: usize) {
        self.world().settings.page_size = items.max(1);
    }

    /// With `false`, whatever a request's body refers to (a subnet, an identity, a role, an agent
    /// pool, a variable group) is taken to exist, which suits generated values. Parents still must.
    pub fn set_reference_checks(&self, check: bool) {
        self.world().settings.check_references = check;
    }

    /// Puts a secret into a Key Vault, for variable groups to link to. Only its name is ever read.
    pub fn add_key_vault_secret(&self, vault: &str, name: &str) {
        self.world().devops.add_key_vault_secret(vault, name);
    }

    /// Orders a fault.
    pub fn inject(&self, fault: Fault) {
        self.world().faults.add(fault);
    }

    /// How many of the ordered faults can still strike.
    pub fn pending_faults(&self) -> usize {
        self.world().faults.pending()
    }

    /// Withdraws every fault.
    pub fn clear_faults(&self) {
        self.world().faults = Default::default();
    }

    /// The requests received so far, oldest first.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        self.world().log.clone()
    }

    /// Empties the request log, and returns what was in it.
    pub fn take_requests(&self) -> Vec<LoggedRequest> {
        std::mem::take(&mut self.world().log)
    }

    /// Everything that requests have made, secrets included: Azure DevOps first, each by path.
    pub fn documents(&self) -> Vec<Document> {
        let world = self.world();
        world.devops.store.below("").chain(world.arm.store.below("")).cloned().collect()
    }

    /// The document at a [path](Document::path), secrets included.
    pub fn document(&self, path: &str) -> Option<Value> {
        let world = self.world();
        world.devops.store.get(path).or(world.arm.store.get(path)).cloned()
    }

    /// Changes a document behind the provider's back, unchecked. Returns whether there is one.
    /// `edit` must not call the simulator.
    pub fn edit_document(&self, path: &str, edit: impl FnOnce(&mut Value)) -> bool {
        let World { devops, arm, .. } = &mut *self.world();
        devops.store.get_mut(path).or(arm.store.get_mut(path)).map(edit).is_some()
    }

    /// Stores a document, unchecked, as if someone else had made it.
    pub fn put_document(&self, path: &str, body: Value) {
        let World { devops, arm, .. } = &mut *self.world();
        let in_resource_manager = ["/subscriptions/", "/providers/"].iter().any(|root| path.starts_with(root));
        if in_resource_manager { &mut arm.store } else { &mut devops.store }.put(path, body);
    }

    /// Deletes a document and those below its path. Returns whether there was one.
    pub fn delete_document(&self, path: &str) -> bool {
        let World { devops, arm, .. } = &mut *self.world();
        devops.store.remove(path).or_else(|| arm.store.remove(path)).is_some()
    }

    fn world(&self) -> MutexGuard<'_, World> {
        // A test's closure may have panicked under the lock; the documents are still sound.
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Simulator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Simulator").finish_non_exhaustive()
    }
}
