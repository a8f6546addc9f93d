//! The one lifecycle of Resource Manager types, and the steps of it that a type can override.

use tfkeel_sdk::prelude::*;

use super::{Arm, fields::squeezed, ids};
use crate::client::{Client, SUBSCRIPTIONS_VERSION};

/// A resource with the stock lifecycle, and Azure's usual timeouts.
pub fn resource(doc: &'static str, fields: Block, steps: impl Steps) -> Resource<Client> {
    Resource::new(doc, fields, Stock(steps)).timeouts(Timeouts::minutes(30, 5, 30, 30))
}

/// A data source that reads the object which its arguments name.
pub fn data_source(doc: &'static str, fields: Block, steps: impl Steps) -> DataSource<Client> {
    DataSource::new(doc, fields, Stock(steps))
}

/// The steps of the stock lifecycle. By default each is the method of the same name on [`Arm`], which an override can
/// call too. The lifecycle holds the locks, and reads the object back after each write.
#[async_trait]
pub trait Steps: Send + Sync + 'static {
    /// Where the type lives.
    fn arm(&self) -> &Arm;

    /// The ID that the arguments name.
    async fn id(&self, client: &Client, call: &mut Call) -> Result<String> {
        self.arm().id(client, call)
    }

    /// The IDs that a create, update or delete holds.
    fn locks(&self, _call: &Call, id: &str) -> Vec<String> {
        self.arm().locks(id)
    }

    /// All that an update can change, as one document; `None` if the object is gone.
    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        self.arm().fetch(client, id).await
    }

    /// Adds to a fetched document what only the state needs, such as keys. It is never sent back.
    async fn complete(&self, _client: &Client, _call: &mut Call, _id: &str, _document: &mut Json) -> Result<()> {
        Ok(())
    }

    /// Makes the object from the declaration's `body`, and records its ID.
    async fn create(&self, client: &Client, call: &mut Call, id: &str, body: Json) -> Result<()> {
        self.arm().create(client, call, id, body).await
    }

    /// Turns `live`, as it was just fetched, into `wanted`, which is the same with the plan's changes.
    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, wanted: Json) -> Result<()> {
        self.arm().update(client, call, id, live, wanted).await
    }

    /// Deletes the object.
    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        self.arm().delete(client, id).await
    }

    /// Sets the arguments that the ID of an import holds.
    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        self.arm().import(call)
    }

    /// Amends or refuses a plan.
    async fn plan(&self, _planning: &mut Planning<'_, Client>) -> Result<()> {
        Ok(())
    }
}

impl Steps for Arm {
    fn arm(&self) -> &Arm {
        self
    }
}

struct Stock<S>(S);

impl<S: Steps> Stock<S> {
    /// The state's ID, once it is known to be of this type: a state can be edited, and must not lead to another object.
    fn stored_id(&self, call: &Call) -> Result<String> {
        self.0.arm().kind.canonical(call.id()?)
    }

    async fn completed(&self, client: &Client, call: &mut Call, id: &str, mut document: Json) -> Result<Json> {
        self.0.complete(client, call, id, &mut document).await.map(|()| document)
    }

    async fn read_back(&self, client: &Client, call: &mut Call, id: &str) -> Result<Json> {
        let document = self.0.arm().once_visible(id, || self.0.fetch(client, call, id)).await?;
        self.completed(client, call, id, document).await
    }
}

/// A misspelt region must not destroy an object that then cannot be made again. For a new one, Azure's refusal will do.
async fn refuse_unknown_region(planning: &Planning<'_, Client>) -> Result<()> {
    let regions = planning.prior.text("location").zip(planning.planned.text("location"));
    let Some((_, region)) = regions.filter(|(old, new)| squeezed(old) != squeezed(new) && *new != "global") else {
        return Ok(());
    };
    let Some(client) = planning.client().await?.filter(|client| client.flag("enhanced_validation.locations")) else {
        return Ok(());
    };
    let route = format!("{}/locations", ids::SUBSCRIPTION.build(&[client.subscription_id()])?);
    // The check is a courtesy, and not everyone may list the regions.
    let offered = client.list(&route, SUBSCRIPTIONS_VERSION).await.unwrap_or_default();
    if offered.is_empty() || offered.iter().any(|known| known.text("name").is_none_or(|name| name == squeezed(region)))
    {
        return Ok(());
    }
    let detail = format!("location is {region:?}, and the subscription has no such region. Check its spelling.");
    Err(Error::new("Invalid location", detail).at("location"))
}

#[async_trait]
impl<S: Steps> Lifecycle<Client> for Stock<S> {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = self.0.id(client, call).await?;
        let held = client.locks.hold(self.0.locks(call, &id)).await?;
        let body = call.body()?;
        self.0.create(client, call, &id, body).await?;
        drop(held);
        self.read_back(client, call, &id).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let id = self.stored_id(call)?;
        let Some(document) = self.0.fetch(client, call, &id).await? else { return Ok(None) };
        self.0.arm().note_failure(call, &document);
        self.completed(client, call, &id, document).await.map(Some)
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = self.stored_id(call)?;
        let held = client.locks.hold(self.0.locks(call, &id)).await?;
        let arm = self.0.arm();
        let live = arm.at_rest(&id, || self.0.fetch(client, call, &id)).await?.ok_or_else(|| arm.missing(&id))?;
        let wanted = call.updated(&live)?;
        self.0.update(client, call, &id, live, wanted).await?;
        drop(held);
        self.read_back(client, call, &id).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let id = self.stored_id(call)?;
        let _held = client.locks.hold(self.0.locks(call, &id)).await?;
        self.0.delete(client, call, &id).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        self.0.import(client, call).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        refuse_unknown_region(planning).await?;
        self.0.plan(planning).await
    }
}

#[async_trait]
impl<S: Steps> Lookup<Client> for Stock<S> {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = self.0.id(client, call).await?;
        let document = self.0.fetch(client, call, &id).await?.ok_or_else(|| self.0.arm().missing(&id))?;
        call.set("id", id.as_str());
        self.completed(client, call, &id, document).await
    }
}
