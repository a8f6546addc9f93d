//! Service hooks: subscriptions that pass a publisher's events on to a consumer.

mod storage_queue_pipelines;
mod tfs_events;
mod webhook_tfs;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    client::{Client, Route},
    rest::{Collection, Steps, Stock, refuse_other_kind},
};

/// Subscriptions have no name, and a listing masks their secrets.
const SUBSCRIPTIONS: Collection = Collection::at(Route::new("_apis/hooks/subscriptions", 1)).told_by(&[
    "eventType",
    "publisherInputs.projectId",
    "consumerInputs.url",
    "consumerInputs.accountName",
    "consumerInputs.queueName",
]);

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_servicehook_storage_queue_pipelines", storage_queue_pipelines::resource)
        .resource("azuredevops_servicehook_webhook_tfs", webhook_tfs::resource)
}

/// Where the events of a type's subscriptions come from, and what is done with them.
struct Hook {
    publisher: &'static str,
    consumer: &'static str,
    action: &'static str,
}

impl Hook {
    fn resource(self, doc: &'static str, fields: Block) -> Resource<Client> {
        let fields = fields
            .constant("publisherId", self.publisher)
            .constant("consumerId", self.consumer)
            .constant("consumerActionId", self.action);
        Resource::new(doc, fields, Stock(Subscriptions(SUBSCRIPTIONS.listed_where("consumerId", self.consumer))))
            .timeouts(Timeouts::minutes(10, 5, 10, 10))
    }
}

fn project() -> Field {
    string("project_id")
        .required()
        .at("publisherInputs.projectId")
        .format(&format::ANY_CASE)
        .refers_to("azuredevops_project", "id")
        .doc("The ID of the project whose events are passed on.")
}

/// The block that subscribes to events of one `kind`. Its fields narrow them.
fn event(name: &'static str, kind: &'static str, filters: impl IntoIterator<Item = Field>) -> Field {
    block(name, Block::new(under("publisherInputs", filters)).marked_by("eventType", kind)).inline().zero_differs()
}

struct Subscriptions(Collection);

#[async_trait]
impl Steps for Subscriptions {
    fn collection(&self) -> &Collection {
        &self.0
    }

    async fn find(&self, client: &Client, call: &Call) -> Result<Option<Json>> {
        refuse_other_kind(call, client.find(&self.0.item(call.values())?).await?, &["publisherId", "consumerId"])
    }
}
