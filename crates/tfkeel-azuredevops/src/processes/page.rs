//! `azuredevops_workitemtrackingprocess_page`.

use tfkeel_sdk::prelude::*;

use super::{
    fields::{in_type, label, order, ordered_body, visible},
    layout,
};
use crate::{
    client::{Client, Method, Refusal, Route},
    rest::Collection,
    workitems::tracked::{self, Tracked},
};

const TYPE: Route = Route::new("_apis/work/processes/{process_id}/workitemtypes/{work_item_type_id}", 2);
const PAGES: Collection =
    Collection::at(Route::new("_apis/work/processes/{process_id}/workItemTypes/{work_item_type_id}/layout/pages", 1))
        .listed_in(TYPE, ("$expand", "layout"), "layout.pages")
        .told_by(&["label"]);

pub(super) fn resource() -> Resource<Client> {
    let section = Block::new([string("id").computed().doc("The section's ID.")]);
    let fields = in_type("work_item_type_id").and([
        label(),
        order().doc("Its place among the pages."),
        visible(),
        blocks("sections", section).computed().doc("Its columns, which hold groups."),
    ]);
    tracked::resource("A page that is added to the form of a work item type.", fields, Page)
}

pub(super) struct Page;

#[async_trait]
impl Tracked for Page {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        Ok(layout::with_id(layout::pages(client, values).await?, values.text("id").unwrap_or_default()))
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let mut body = call.body()?;
        body.put("pageType", "custom");
        let (id, _) = PAGES.create(client, call.values(), body).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        let mut body = ordered_body(call)?;
        body.put("id", call.id()?);
        client.send(Method::PATCH, &layout::address(call.values(), &["pages"])?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&PAGES.item(values)?).await
    }
}
