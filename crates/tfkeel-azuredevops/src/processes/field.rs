//! `azuredevops_workitemtrackingprocess_field`.

use tfkeel_sdk::prelude::*;

use super::fields::{in_type, url};
use crate::{
    client::{Client, Method, Refusal, Route},
    fields::NAME,
    graph::subject::says,
    rest::create_unique,
    workitems::tracked::{self, Tracked, import_id},
};

const FIELDS: Route = Route::new("_apis/work/processes/{process_id}/workItemTypes/{work_item_type_id}/fields", 2);
const FIELD: Route =
    Route::new("_apis/work/processes/{process_id}/workItemTypes/{work_item_type_id}/fields/{field_id}", 2);

pub(super) fn resource() -> Resource<Client> {
    let fields = in_type("work_item_type_id").and([
        string("field_id")
            .required()
            .replaces()
            .format(&NAME)
            .at("referenceName")
            .refers_to("azuredevops_workitemtracking_field", "id")
            .doc("The field's reference name."),
        string("default_value").when_removed("").doc("The value that a new work item has."),
        boolean("read_only").default(false).doc("Whether users cannot change its value."),
        boolean("required").default(false).doc("Whether it must have a value."),
        boolean("allow_groups")
            .write_only("field_id")
            .doc("Whether a field for identities takes groups too. The service never returns it."),
        string("customization").computed().doc("`system`, `inherited` or `custom`."),
        boolean("is_locked").computed().doc("Whether the field's definition is locked against edits."),
        url(),
    ]);
    tracked::resource("Gives a work item type a field, or customizes one that it inherits.", fields, TypeField)
}

struct TypeField;

#[async_trait]
impl Tracked for TypeField {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/FIELD_ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&FIELD.of(values)?.query("$expand", "all")).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (values, id) = (call.values(), import_id::<Self>(call.values()));
        // An inherited field is there already, and posting it again does no harm.
        let find = || async {
            let field = self.find(client, values).await?;
            Ok(field.filter(|field| says(field, "customization", "custom")).and(id.clone()))
        };
        let what = format!("the field {:?} in that type", call.required("field_id")?);
        let id = create_unique(client, &what, (&FIELDS.of(values)?, &call.body()?), find, |_| Ok(id.clone())).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        let mut body = call.updated(&call.body()?)?;
        body.take_at("referenceName");
        client.send(Method::PATCH, &FIELD.of(call.values())?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&FIELD.of(values)?).await
    }

    async fn import(&self, _: &Client, call: &mut Call) -> Result<()> {
        call.set("id", import_id::<Self>(call.values()));
        Ok(())
    }
}
