//! The code of a type: what it sends, and when. `C` is the provider's client.
//!
//! Each step returns a document: the service's reply, or several put together, from which the engine reads the fields.

use std::time::SystemTime;

use async_trait::async_trait;

use crate::{Call, Diagnostic, Error, Json, Path, Result, Value, provider::Connection};

/// The life of a managed resource.
#[async_trait]
pub trait Lifecycle<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// Makes the object, and calls [`Call::created`] as soon as it exists.
    async fn create(&self, client: &C, call: &mut Call) -> Result<Json>;

    /// Fetches the object. `None` says that it is gone; when in doubt, fail.
    async fn read(&self, client: &C, call: &mut Call) -> Result<Option<Json>>;

    /// Changes the object. After an error the prior state stays, so that the next apply tries again.
    async fn update(&self, client: &C, call: &mut Call) -> Result<Json>;

    /// Removes the object, and waits until it is gone. One that is gone already is no error.
    async fn delete(&self, client: &C, call: &mut Call) -> Result<()>;

    /// Sets what [`read`](Self::read) needs, from the ID that the user gave. By default that is the resource's ID.
    async fn import(&self, _client: &C, _call: &mut Call) -> Result<()> {
        Ok(())
    }

    /// Amends or refuses the engine's plan, where a declaration cannot say enough.
    async fn plan(&self, _planning: &mut Planning<'_, C>) -> Result<()> {
        Ok(())
    }
}

/// A plan in the making. It is made twice, and the second, with nothing unknown, must keep what the first has known.
#[non_exhaustive]
pub struct Planning<'a, C> {
    /// The configuration.
    pub config: &'a Value,
    /// The state; null for a create.
    pub prior: &'a Value,
    /// The state after the apply.
    pub planned: Value,
    /// The attributes whose change needs a new object.
    pub requires_replace: Vec<Path>,
    /// Warnings for the user.
    pub warnings: Vec<Diagnostic>,
    pub(crate) connection: &'a Connection<C>,
}

impl<'a, C: Send + Sync + 'static> Planning<'a, C> {
    /// The client; `None` while the provider's settings are unknown.
    pub async fn client(&self) -> Result<Option<&'a C>> {
        self.connection.client_if_known().await
    }
}

/// The one step of a data source.
#[async_trait]
pub trait Lookup<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// Fetches the object, and [sets](Call::set) `id` unless the declaration reads it.
    ///
    /// With null for a document, the result is the [values](Call::values) alone, and what is computed stays null.
    async fn read(&self, client: &C, call: &mut Call) -> Result<Json>;
}

/// The life of an ephemeral resource. Its `handle` is whatever renewing and closing need; Terraform never stores it.
#[async_trait]
pub trait Lease<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// Gets the values.
    async fn open(&self, client: &C, call: &mut Call, handle: &mut Json) -> Result<Json>;

    /// When the lease must be renewed, if ever.
    fn renew_at(&self, _handle: &Json) -> Option<SystemTime> {
        None
    }

    /// Extends the lease.
    async fn renew(&self, _client: &C, _handle: &mut Json) -> Result<()> {
        Err(Error::new("Cannot renew", "This ephemeral resource has no lease to renew."))
    }

    /// Ends the lease.
    async fn close(&self, _client: &C, _handle: &Json) -> Result<()> {
        Ok(())
    }
}
