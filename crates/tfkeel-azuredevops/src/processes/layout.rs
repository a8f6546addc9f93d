//! The form of a work item type, whose pages, groups and controls can only be read all together.

use tfkeel_sdk::prelude::*;

use super::work_item_type::TYPES;
use crate::{
    client::{Address, Client, Route, malformed},
    graph::subject::says,
};

const WRITES: Route = Route::new("_apis/work/processes/{process_id}/workItemTypes", 1);

/// Upstream's types have two names for the attribute.
fn type_name(values: &Value) -> &str {
    values.text("work_item_type_id").or(values.text("work_item_type_reference_name")).unwrap_or_default()
}

/// The address at which a part of the form is written.
pub(super) fn address(values: &Value, segments: &[&str]) -> Result<Address> {
    segments.iter().copied().try_fold(WRITES.of(values)?.join(type_name(values))?.join("layout")?, Address::join)
}

/// The address of the controls in the group at `group_id`.
pub(super) fn controls_address(values: &Value) -> Result<Address> {
    address(values, &["groups", values.text("group_id").unwrap_or_default(), "controls"])
}

/// A node's children at `path`, each with an ID. A reply that lacks any must not be taken to say that one is gone.
fn children<'a>(node: &'a Json, path: &str) -> Result<&'a [Json]> {
    // The controls for links and attachments have no ID, and an extension fills its own page or group.
    let is_known = |child: &Json| child.text("id").is_some() || path == "controls" && is_built_in(child);
    let is_whole = (node.at(path).is_array() || node.flag("isContribution")) && node.items(path).iter().all(is_known);
    if is_whole { Ok(node.items(path)) } else { Err(malformed("the request for a form", &format!("all its `{path}`"))) }
}

fn is_built_in(control: &Json) -> bool {
    ["LinksControl", "AttachmentsControl"].iter().any(|kind| says(control, "controlType", kind))
}

/// The first of the `nodes` with this ID.
pub(super) fn with_id(nodes: impl IntoIterator<Item = Json>, id: &str) -> Option<Json> {
    nodes.into_iter().find(|node| says(node, "id", id))
}

/// The pages; none if the type is gone.
pub(super) async fn pages(client: &Client, values: &Value) -> Result<Vec<Json>> {
    let kind = client.find(&TYPES.of(values)?.join(type_name(values))?.query("$expand", "layout")).await?;
    kind.map_or(Ok(Vec::new()), |kind| Ok(children(kind.at("layout"), "pages")?.to_vec()))
}

/// The groups of all pages, each with its `pageId` and `sectionId`.
pub(super) async fn groups(client: &Client, values: &Value) -> Result<Vec<Json>> {
    let mut groups = Vec::new();
    for page in pages(client, values).await? {
        for section in children(&page, "sections")? {
            for mut group in children(section, "groups")?.iter().cloned() {
                group.put("pageId", page.text("id"));
                group.put("sectionId", section.text("id"));
                groups.push(group);
            }
        }
    }
    Ok(groups)
}

/// The control with this ID in the group at `group_id`.
pub(super) fn control_in(groups: &[Json], values: &Value, id: &str) -> Result<Option<Json>> {
    let group = groups.iter().find(|group| says(group, "id", values.text("group_id").unwrap_or_default()));
    group.map_or(Ok(None), |group| Ok(with_id(children(group, "controls")?.to_vec(), id)))
}
