//! `azuredevops_workitemtrackingprocess_list`.

use tfkeel_sdk::prelude::*;

use super::fields::url;
use crate::{
    client::{Client, Refusal, Route, spelling},
    rest::Collection,
    workitems::tracked::{self, Tracked},
};

const LISTS: Collection = Collection::at(Route::new("_apis/work/processes/lists", 1));

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        string("name").required().format(&format::NOT_BLANK).doc("The list's name."),
        string("type").default("string").replaces().one_of(&["string", "integer"]).doc("What the items are."),
        string_list("items")
            .required()
            .at_least(1)
            .example(json!(["1", "2", "3"]))
            .example(json!(["8", "5"]))
            .doc("The values to pick from."),
        boolean("is_suggested").default(false).doc("Whether other values are allowed too."),
        url(),
    ]);
    tracked::resource("A list from which the value of a field is picked.", fields, List)
}

struct List;

#[async_trait]
impl Tracked for List {
    const IMPORT: &'static str = "ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&LISTS.item(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (id, _) = LISTS.create(client, call.values(), call.body()?).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let mut body = call.body()?;
        body.take_at("type");
        body.put("id", call.id()?);
        LISTS.update(client, call.values(), live, body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&LISTS.item(values)?).await
    }

    fn shows(&self, values: &Value, live: &Json) -> bool {
        live.text("name") == values.text("name")
            && live.flag("isSuggested") == values.flag("is_suggested")
            && live.items("items").iter().filter_map(spelling).eq(values.texts("items"))
    }
}
