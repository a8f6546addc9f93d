//! `azuredevops_workitemtrackingprocess_inherited_page` and `_inherited_control`.
//!
//! They are written like the form's own nodes, and a `DELETE` takes them back to what they inherit.

use tfkeel_sdk::prelude::*;

use super::{
    fields::{ALWAYS_THERE, address_part, in_type, label},
    layout,
    page::Page,
};
use crate::{
    client::{Client, Method, Refusal},
    rest::not_found,
    workitems::tracked::{self, Tracked},
};

pub(super) fn page() -> Resource<Client> {
    let page = address_part("page_id")
        .example("${azuredevops_workitemtrackingprocess_workitemtype.pages.0.id}")
        .doc("The page's ID.");
    let doc = "Renames a page that the form of a work item type inherits. Deleting it undoes that.";
    tracked::resource(doc, in_type("work_item_type_id").and([page, label()]), InheritedPage)
        .exempt(Law::NothingStolen, ALWAYS_THERE)
}

pub(super) fn control() -> Resource<Client> {
    let fields = in_type("work_item_type_id").and([
        address_part("group_id")
            .example("${azuredevops_workitemtrackingprocess_workitemtype.pages.0.sections.0.groups.0.id}")
            .doc("The ID of the group that holds the control."),
        address_part("control_id").example("System.Description").doc("The control's ID."),
        string("label").optional_computed().doc("What the form calls it."),
        boolean("visible").optional_computed().zero_differs().doc("Whether the form shows it."),
        string("control_type").computed().doc("The kind of control."),
    ]);
    let doc = "Renames or hides a control that the form of a work item type inherits. Deleting it undoes that.";
    tracked::resource(doc, fields, InheritedControl)
        .tried_with("visible", false)
        .exempt(Law::NothingStolen, ALWAYS_THERE)
}

/// Refuses a node that the form has added, which a destroy would delete.
fn inherited(node: Option<Json>, noun: &str, id: &str) -> Result<Json> {
    let node = node.ok_or_else(|| not_found(noun, id))?;
    let detail = format!("The {noun} {id:?} is not inherited. Use azuredevops_workitemtrackingprocess_{noun}.");
    if node.flag("inherited") { Ok(node) } else { Err(Error::new("Wrong type of resource", detail)) }
}

struct InheritedPage;

#[async_trait]
impl Tracked for InheritedPage {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/PAGE_ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        Ok(layout::with_id(layout::pages(client, values).await?, values.text("page_id").unwrap_or_default()))
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let id = call.required("page_id")?.to_owned();
        let page = inherited(self.find(client, call.values()).await?, "page", &id)?;
        call.created(id);
        self.update(client, call, &page).await
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        Page.update(client, call, live).await
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        Page.delete(client, values).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        inherited(self.find(client, call.values()).await?, "page", call.id()?).map(drop)
    }
}

struct InheritedControl;

#[async_trait]
impl Tracked for InheritedControl {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/GROUP_ID/CONTROL_ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        layout::control_in(
            &layout::groups(client, values).await?,
            values,
            values.text("control_id").unwrap_or_default(),
        )
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let id = call.required("control_id")?.to_owned();
        let control = inherited(self.find(client, call.values()).await?, "control", &id)?;
        call.created(id);
        self.update(client, call, &control).await
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let mut body = call.body()?;
        // A control for links or deployments has no field from which the service could tell its kind.
        body.put("controlType", live.text("controlType"));
        client.send(Method::PATCH, &layout::controls_address(call.values())?.join(call.id()?)?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&layout::controls_address(values)?.join(values.text("id").unwrap_or_default())?).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        inherited(self.find(client, call.values()).await?, "control", call.id()?).map(drop)
    }
}
