//! The stock lifecycle, for objects that are posted to a collection and then read, changed and deleted by their ID.
//!
//! A plain type describes its [`Collection`] and passes `Stock(COLLECTION)` as its lifecycle. One that needs more
//! implements the [`Steps`] that differ. One that is shaped otherwise writes its own lifecycle from the collection's
//! methods.

mod collection;
mod creation;
mod import;
mod outcome;

use tfkeel_sdk::prelude::*;

pub(crate) use self::creation::{create_unique, make_once};
pub use self::{
    collection::Collection,
    import::{id_in_project, import_in_project, import_parts, path_of},
    outcome::{
        already_exists, claim, digest_id, found, invalid_import_id, is_named, not_found, only, refuse_other_kind,
    },
};
use crate::client::{Client, vanished};

/// What a type adds to the [`Stock`] lifecycle.
#[async_trait]
pub trait Steps: Send + Sync + 'static {
    /// Where its objects are.
    fn collection(&self) -> &Collection;

    /// Amends or refuses a plan.
    async fn plan(&self, _planning: &mut Planning<'_, Client>) -> Result<()> {
        Ok(())
    }

    /// Refuses a create or update, or [sets](Call::set) values that its body needs.
    fn derive(&self, _call: &mut Call) -> Result<()> {
        Ok(())
    }

    /// Amends the body of a create or update.
    async fn amend(&self, _client: &Client, _call: &mut Call, _body: &mut Json) -> Result<()> {
        Ok(())
    }

    /// Finishes a create or update, whose reply was `written`, and returns the document to read the state from.
    async fn finish(&self, client: &Client, call: &mut Call, written: Json) -> Result<Json> {
        self.complete(client, call, written).await
    }

    /// Fetches the object, unless it is gone.
    async fn find(&self, client: &Client, call: &Call) -> Result<Option<Json>> {
        client.find(&self.collection().item(call.values())?).await
    }

    /// Sets the values that address the object, from an import ID.
    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        if self.collection().is_in_project() { import_in_project(client, call).await } else { Ok(()) }
    }

    /// Adds to a fetched object what other routes hold.
    async fn complete(&self, _client: &Client, _call: &mut Call, object: Json) -> Result<Json> {
        Ok(object)
    }

    /// Refreshes the object. A type whose other routes do not depend on it asks them all at once instead.
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        match self.find(client, call).await? {
            Some(object) => self.complete(client, call, object).await.map(Some),
            None => Ok(None),
        }
    }

    /// Deletes the object.
    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        self.collection().delete(client, call.values()).await
    }
}

impl Steps for Collection {
    fn collection(&self) -> &Collection {
        self
    }
}

/// The lifecycle of a type with these [`Steps`].
pub struct Stock<S>(pub S);

#[async_trait]
impl<S: Steps> Lifecycle<Client> for Stock<S> {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        self.0.derive(call)?;
        let mut body = call.body()?;
        self.0.amend(client, call, &mut body).await?;
        let (id, written) = self.0.collection().create(client, call.values(), body).await?;
        call.created(id);
        self.0.finish(client, call, written).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        self.0.read(client, call).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        self.0.derive(call)?;
        let (collection, mut may_repeat) = (self.0.collection(), true);
        let item = collection.item(call.values())?;
        let _turn = client.locks.hold([item.path()]).await?;
        loop {
            let live = self.0.find(client, call).await?.ok_or_else(|| vanished(&item))?;
            let mut body = call.updated(&live)?;
            self.0.amend(client, call, &mut body).await?;
            if body == live && !call.is_retry() {
                return self.0.finish(client, call, live).await;
            }
            match collection.update(client, call.values(), &live, body).await {
                // The revision has moved on, perhaps by our own write whose reply was lost.
                Err(refusal) if refusal.is_conflict() && may_repeat => may_repeat = false,
                written => return self.0.finish(client, call, written?).await,
            }
        }
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        self.0.delete(client, call).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        self.0.plan(planning).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        self.0.import(client, call).await
    }
}
