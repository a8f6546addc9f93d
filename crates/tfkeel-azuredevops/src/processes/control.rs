//! `azuredevops_workitemtrackingprocess_control`.

use tfkeel_sdk::prelude::*;

use super::{
    fields::{address_part, in_type, order, ordered_body, visible},
    layout,
};
use crate::{
    client::{Client, Method, Refusal},
    fields::NAME,
    graph::subject::says,
    rest::create_unique,
    workitems::tracked::{self, Tracked, id_at},
};

const TEXTS: [&str; 3] = ["label", "metadata", "watermark"];

/// What a control has, as a resource and as a block of its group.
pub(super) fn fields() -> [Field; 10] {
    let contribution = Block::new([
        string("contribution_id").required().format(&format::NOT_BLANK).doc("`PUBLISHER.EXTENSION.CONTRIBUTION`."),
        integer("height").optional_computed().omitted_at_default().doc("The height in pixels."),
        string_map("inputs").doc("The settings that the extension defines."),
        boolean("show_on_deleted_work_item").default(false).doc("Whether the form of a deleted item shows it."),
    ]);
    [
        string("label").doc("What the form calls it."),
        string("metadata").doc("Settings that depend on the kind of control."),
        string("watermark").doc("What it shows while it is empty."),
        visible(),
        boolean("read_only").default(false).doc("Whether users cannot change its value."),
        boolean("is_contribution")
            .default(false)
            .tried_with("contribution", json!({}))
            .doc("Whether an extension provides it."),
        block("contribution", contribution).tried_with("is_contribution", true).doc("The extension's control."),
        string("control_type").computed().follows(&["is_contribution"]).doc("The kind of control."),
        boolean("inherited").computed().doc("Whether it comes from the parent process."),
        boolean("overridden").computed().doc("Whether it is inherited and has been changed."),
    ]
}

/// Whether a field is one of a control's texts, which an update keeps unless it is sent.
pub(super) fn is_text(field: &Field) -> bool {
    TEXTS.contains(&field.name)
}

pub(super) fn resource() -> Resource<Client> {
    let own = [
        string("group_id")
            .required()
            .format(&NAME)
            .not_sent()
            .refers_to("azuredevops_workitemtrackingprocess_group", "id")
            .doc("The ID of the group that holds it. A change moves it."),
        address_part("control_id")
            .example("System.AssignedTo")
            .example("System.CreatedDate")
            .doc("The reference name of its field; for an extension's control, any ID."),
        order().follows(&["group_id"]).doc("Its place in the group."),
    ];
    let shared = fields().map(|field| if is_text(&field) { field.optional_computed() } else { field });
    let fields = in_type("work_item_type_reference_name").and(own).and(shared);
    tracked::resource("A control that is added to the form of a work item type.", fields, Control)
}

/// A control's ID is only its field's name, so nothing but its texts tells a moved one from a namesake.
fn may_be_moved(control: &Json, values: &Value) -> bool {
    let is_same = |name: &str| control.text(name).unwrap_or_default() == values.text(name).unwrap_or_default();
    says(control, "id", values.text("id").unwrap_or_default())
        && !control.flag("inherited")
        && TEXTS.into_iter().all(is_same)
}

struct Control;

#[async_trait]
impl Tracked for Control {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_REFERENCE_NAME/GROUP_ID/CONTROL_ID";

    /// In its own group, or else in the only one to which it can have been moved.
    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        let (groups, id) = (layout::groups(client, values).await?, values.text("id").unwrap_or_default());
        if let Some(control) = layout::control_in(&groups, values, id)? {
            return Ok(Some(control));
        }
        let mut elsewhere = groups.iter().filter_map(|group| {
            let mut control = group.items("controls").iter().find(|it| may_be_moved(it, values))?.clone();
            control.put("groupId", group.text("id"));
            Some(control)
        });
        Ok(elsewhere.next().filter(|_| elsewhere.next().is_none()))
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (values, id, mut body) = (call.values(), call.required("control_id")?, call.body()?);
        body.put("id", id);
        let find = || async {
            Ok(layout::control_in(&layout::groups(client, values).await?, values, id)?.map(|_| id.to_owned()))
        };
        let what = format!("the control {id:?} in that group");
        let id = create_unique(client, &what, (&layout::controls_address(values)?, &body), find, id_at("id")).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let (address, body) = (layout::controls_address(call.values())?.join(call.id()?)?, ordered_body(call)?);
        let from = live.text("groupId").or(call.prior().text("group_id")).unwrap_or_default();
        if (NAME.same)(from, call.required("group_id")?) {
            return Ok(client.send(Method::PATCH, &address, &body).await.map(drop)?);
        }
        let Err(refusal) = client.send(Method::PUT, &address.query("removeFromGroupId", from), &body).await else {
            return Ok(());
        };
        // An attempt whose reply was lost may have moved it.
        let now = if refusal.may_have_taken_effect { self.find(client, call.values()).await? } else { None };
        if now.is_some_and(|control| self.shows(call.values(), &control)) { Ok(()) } else { Err(refusal.into()) }
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&layout::controls_address(values)?.join(values.text("id").unwrap_or_default())?).await
    }

    fn shows(&self, _: &Value, live: &Json) -> bool {
        live.at("groupId").is_null()
    }
}
