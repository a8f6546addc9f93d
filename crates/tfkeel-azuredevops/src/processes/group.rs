//! `azuredevops_workitemtrackingprocess_group`.

use tfkeel_sdk::prelude::*;

use super::{
    control,
    fields::{in_type, label, order, ordered_body, visible},
    layout,
};
use crate::{
    client::{Address, Client, Method, Refusal, unless_missing},
    fields::NAME,
    graph::subject::{needed, says},
    rest::create_unique,
    workitems::tracked::{self, Tracked, create_another, id_at},
};

pub(super) fn resource() -> Resource<Client> {
    let control = Block::new([
        string("id")
            .required()
            .format(&NAME)
            .example("System.AssignedTo")
            .example("System.CreatedDate")
            .doc("The reference name of its field; for an extension's control, any ID."),
        integer("order").computed().follows(&["/control"]).doc("Its place in the group."),
    ])
    .and(control::fields().map(|field| if control::is_text(&field) { field.always_sent() } else { field }));
    let place = |name| string(name).required().format(&NAME).not_sent();
    let fields = in_type("work_item_type_reference_name").and([
        place("page_id")
            .example("${azuredevops_workitemtrackingprocess_workitemtype.pages.0.id}")
            .example("${azuredevops_workitemtrackingprocess_page.id}")
            .doc("The ID of the page that holds it. A change moves it."),
        place("section_id").example("Section1").example("Section2").doc("The ID of the page's column."),
        label(),
        order().follows(&["page_id", "section_id"]).doc("Its place in the column."),
        visible(),
        blocks("control", control).optional_computed().key(&["id"]).at("controls").doc(
            "All its controls, in order; leave them out if `azuredevops_workitemtrackingprocess_control` adds any. \
             One for an HTML field can only be made here, together with the group.",
        ),
    ]);
    tracked::resource("A group of controls that is added to the form of a work item type.", fields, Group)
}

fn section(values: &Value) -> Result<Address> {
    let [page, section] = ["page_id", "section_id"].map(|name| values.text(name).unwrap_or_default());
    layout::address(values, &["pages", page, "sections", section, "groups"])
}

fn is_in_place(group: &Json, values: &Value) -> bool {
    let is_at = |path, name| says(group, path, values.text(name).unwrap_or_default());
    is_at("pageId", "page_id") && is_at("sectionId", "section_id")
}

/// The group's JSON, and apart from it that of its controls.
fn body(call: &Call) -> Result<(Json, Vec<Json>)> {
    let mut group = ordered_body(call)?;
    let mut controls = group.take_at("controls").items("").to_vec();
    controls.iter_mut().enumerate().for_each(|(order, control)| control.put("order", order));
    Ok((group, controls))
}

async fn ids_of_namesakes(client: &Client, values: &Value) -> Result<Vec<String>> {
    let label = values.text("label").unwrap_or_default();
    let groups = layout::groups(client, values).await?;
    let namesakes = groups.iter().filter(|group| is_in_place(group, values) && says(group, "label", label));
    Ok(namesakes.filter_map(|group| group.text("id")).map(str::to_owned).collect())
}

/// A write of a group leaves its controls alone, so each needs its own.
async fn write_controls(client: &Client, call: &Call, live: &[Json], wanted: &[Json]) -> Result<()> {
    let address = layout::address(call.values(), &["groups", call.id()?, "controls"])?;
    let has = |controls: &[Json], id: &str| controls.iter().any(|control| says(control, "id", id));
    let held = call.prior().at("control").items().iter().filter_map(|control| control.text("id"));
    for id in held.filter(|id| has(live, id) && !has(wanted, id)) {
        unless_missing(client.delete(&address.clone().join(id)?).await)?;
    }
    for control in wanted {
        let id = needed(control, "id")?;
        if has(live, id) {
            client.send(Method::PATCH, &address.clone().join(id)?, control).await?;
            continue;
        }
        let find = || async {
            let group = Group.find(client, call.values()).await?.unwrap_or_default();
            Ok(has(group.items("controls"), id).then(|| id.to_owned()))
        };
        create_unique(client, &format!("the control {id:?} in that group"), (&address, control), find, id_at("id"))
            .await?;
    }
    Ok(())
}

struct Group;

#[async_trait]
impl Tracked for Group {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_REFERENCE_NAME/PAGE_ID/SECTION_ID/ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        let mut group = layout::with_id(layout::groups(client, values).await?, values.text("id").unwrap_or_default());
        if let Some(Json::Array(controls)) = group.as_mut().and_then(|group| group.at_mut("controls")) {
            controls.sort_by_key(|control| control.at("order").as_i64().unwrap_or(i64::MAX));
        }
        Ok(group)
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (values, (mut group, controls)) = (call.values(), body(call)?);
        if !controls.is_empty() {
            group.put("controls", controls);
        }
        let address = section(values)?;
        let post = || client.post_once(&address, &group);
        let id = create_another("the group", post, || ids_of_namesakes(client, values)).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let (values, (group, controls)) = (call.values(), body(call)?);
        let address = section(values)?.join(call.id()?)?;
        if is_in_place(live, values) {
            client.send(Method::PATCH, &address, &group).await?;
        } else {
            let address = address.query("removeFromPageId", needed(live, "pageId")?);
            let address = address.query("removeFromSectionId", needed(live, "sectionId")?);
            if let Err(refusal) = client.send(Method::PUT, &address, &group).await {
                // An attempt whose reply was lost may have moved it.
                let now = if refusal.may_have_taken_effect { self.find(client, values).await? } else { None };
                now.filter(|group| is_in_place(group, values)).ok_or(refusal)?;
            }
        }
        if call.changed("control") && !call.config().at("control").is_empty() {
            write_controls(client, call, live.items("controls"), &controls).await?;
        }
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&section(values)?.join(values.text("id").unwrap_or_default())?).await
    }

    fn shows(&self, values: &Value, live: &Json) -> bool {
        let is_new = values.at("control").has_unknown();
        is_in_place(live, values) && (!is_new || live.items("controls").len() >= values.at("control").items().len())
    }
}
