//! `azuredevops_workitemtrackingprocess_system_control`. The service lists only those that have been edited.

use tfkeel_sdk::prelude::*;

use super::{
    fields::{ALWAYS_THERE, address_part, in_type, visible},
    layout,
};
use crate::{
    client::{Address, Client, Method, Refusal, unless_missing},
    graph::subject::needed,
    rest::claim,
    workitems::tracked::{self, Tracked},
};

pub(super) fn resource() -> Resource<Client> {
    let fields = in_type("work_item_type_id").and([
        address_part("control_id")
            .example("System.AreaPath")
            .example("System.Reason")
            .doc("`System.AreaPath`, `System.IterationPath` or `System.Reason`."),
        string("label").optional_computed().doc("What the form calls it."),
        visible(),
        string("control_type").computed().doc("The kind of control."),
        boolean("read_only").computed().doc("Whether users cannot change its value."),
    ]);
    let doc = "Renames or hides a control in the head of a work item type's form. Deleting it undoes that.";
    tracked::resource(doc, fields, SystemControl).exempt(Law::NothingStolen, ALWAYS_THERE)
}

fn address(values: &Value) -> Result<Address> {
    layout::address(values, &["systemcontrols", values.text("control_id").unwrap_or_default()])
}

struct SystemControl;

#[async_trait]
impl Tracked for SystemControl {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/CONTROL_ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        let edited =
            unless_missing(client.list(&layout::address(values, &["systemcontrols"])?).await)?.unwrap_or_default();
        edited.iter().try_for_each(|control| needed(control, "id").map(drop))?;
        Ok(layout::with_id(edited, values.text("control_id").unwrap_or_default()))
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let written = client.send(Method::PATCH, &address(call.values())?, &call.body()?).await;
        claim(call, call.required("control_id")?.to_owned(), written).map(drop)
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        client.send(Method::PATCH, &address(call.values())?, &call.body()?).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&address(values)?).await
    }
}
