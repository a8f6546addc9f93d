//! `azuredevops_workitemtrackingprocess_state`.

use tfkeel_sdk::prelude::*;

use super::fields::{color, in_type, order, ordered_body, url};
use crate::{
    client::{Client, Method, Refusal, Route},
    fields::NAME,
    rest::Collection,
    workitems::tracked::{self, Tracked},
};

pub(super) const STATES: Collection =
    Collection::at(Route::new("_apis/work/processes/{process_id}/workItemTypes/{work_item_type_id}/states", 1));

pub(super) fn resource() -> Resource<Client> {
    let fields = in_type("work_item_type_id").and([
        string("name").required().replaces().format(&NAME).doc("The state's name."),
        color().required(),
        string("state_category")
            .required()
            .one_of(&["Proposed", "InProgress", "Resolved", "Completed", "Removed"])
            .doc("What boards and backlogs take it for."),
        order().follows(&["state_category"]).doc("Its place among the states."),
        url(),
    ]);
    tracked::resource("A state that is added to a work item type.", fields, State)
}

struct State;

#[async_trait]
impl Tracked for State {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&STATES.item(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (id, _) = STATES.create(client, call.values(), call.body()?).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        let mut body = ordered_body(call)?;
        body.take_at("name");
        client.send(Method::PATCH, &STATES.item(call.values())?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&STATES.item(values)?).await
    }
}
