//! `azuredevops_workitemtrackingprocess_inherited_state`. To hide one is a `PUT`, and to show it again a `DELETE`.

use tfkeel_sdk::prelude::*;

use super::{
    fields::{ALWAYS_THERE, address_part, in_type},
    state::STATES,
};
use crate::{
    client::{Client, Method, Refusal},
    graph::subject::{needed, says},
    rest::only,
    workitems::tracked::{self, Tracked},
};

pub(super) fn resource() -> Resource<Client> {
    let fields = in_type("work_item_type_id").and([
        address_part("name")
            .example("Resolved")
            .example("New")
            .exempt(Law::NothingIgnored, "It is sent as the state's ID, which the law takes for a generated value.")
            .doc("The state's name."),
        boolean("visible")
            .optional_computed()
            .zero_differs()
            .at("hidden")
            .sent_as(codec::negated())
            .absent_means(true)
            .doc("Whether work items can be given the state."),
    ]);
    tracked::resource("Hides a state that a work item type inherits. Deleting it shows the state again.", fields, State)
        .tried_with("visible", false)
        .exempt(Law::NothingStolen, ALWAYS_THERE)
}

async fn named(client: &Client, call: &Call) -> Result<Json> {
    let name = call.required("name")?;
    let state = only(STATES.all_named(client, call.values(), name).await?, "state", name)?;
    if says(&state, "customizationType", "custom") {
        let detail = format!("The state {name:?} is not inherited. Use azuredevops_workitemtrackingprocess_state.");
        return Err(Error::new("Wrong type of resource", detail).at("name"));
    }
    Ok(state)
}

struct State;

#[async_trait]
impl Tracked for State {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/NAME";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&STATES.item(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let state = named(client, call).await?;
        call.created(needed(&state, "id")?);
        self.update(client, call, &state).await
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let address = STATES.item(call.values())?;
        match (call.values().at("visible").as_bool(), live.flag("hidden")) {
            (Some(false), false) => client.send(Method::PUT, &address, &call.body()?).await?,
            (Some(true), true) => client.delete(&address).await?,
            _ => Json::Null,
        };
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        let is_hidden = self.find(client, values).await?.is_some_and(|state| state.flag("hidden"));
        if is_hidden { client.delete(&STATES.item(values)?).await } else { Ok(Json::Null) }
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let state = named(client, call).await?;
        call.set("id", needed(&state, "id")?);
        Ok(())
    }
}
