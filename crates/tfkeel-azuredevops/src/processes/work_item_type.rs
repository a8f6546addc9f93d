//! `azuredevops_workitemtrackingprocess_workitemtype`.

use tfkeel_sdk::prelude::*;

use super::fields::{color, is_enabled, process_id, url};
use crate::{
    client::{Client, Method, Refusal, Route},
    fields::NAME,
    graph::subject::says,
    rest::{create_unique, is_named},
    workitems::tracked::{self, Tracked, id_at},
};

pub(super) const TYPES: Route = Route::new("_apis/work/processes/{process_id}/workitemtypes", 2);
const TYPE: Route = Route::new("_apis/work/processes/{process_id}/workitemtypes/{id}", 2);

const PARENT: &str = "parent_work_item_reference_name";
const BUG: &str = "Microsoft.VSTS.WorkItemTypes.Bug";

/// What the resource and the data sources have in common.
pub(super) fn fields() -> Block {
    Block::new([
        string("name").required().replaces().format(&NAME).example("Bug").example("Request").doc("The type's name."),
        string("description").when_removed("").doc("What the type is for."),
        color().default("#009ccc"),
        string("icon").default("icon_clipboard").example("icon_insect").example("icon_book").doc("The icon's name."),
        is_enabled().doc("Whether work items of the type can be made."),
        string(PARENT)
            .replaces()
            .format(&NAME)
            .at("inheritsFrom")
            .read_by(|kind, _| Some(kind.at("inherits").clone()))
            .example(BUG)
            .doc("The reference name of the built-in type that it inherits from, if any."),
        string("reference_name").computed().doc("Its name in the API."),
        url(),
    ])
}

pub(super) fn resource() -> Resource<Client> {
    let node = || Block::new([string("id").computed().doc("Its ID.")]);
    let holding = |name, inner, doc| node().and([blocks(name, inner).computed().doc(doc)]);
    let group = holding("controls", node(), "The group's controls.");
    let page = holding("sections", holding("groups", group, "The section's groups."), "The page's columns.")
        .and([string("page_type").computed().doc("`custom`, `history`, `links` or `attachments`.")]);
    let pages = blocks("pages", page).computed().at("layout.pages").doc("The pages of its form.");
    let fields = Block::new([process_id()]).and(fields().fields.clone()).and([pages]);
    tracked::resource("A type of work item in a process.", fields, WorkItemType)
        .replacing_loses("its states, rules and form and, unless it inherits from another, all its work items")
        .tried_with(PARENT, BUG)
}

struct WorkItemType;

#[async_trait]
impl Tracked for WorkItemType {
    const IMPORT: &'static str = "PROCESS_ID/ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&TYPE.of(values)?.query("$expand", "layout")).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (name, parent, address) = (call.required("name")?, call.text(PARENT), TYPES.of(call.values())?);
        let is_same = |kind: &Json| match parent {
            Some(parent) => says(kind, "inherits", parent),
            None => is_named(kind, name) && !says(kind, "customization", "system"),
        };
        let find = || async {
            id_at("referenceName")(&client.list(&address).await?.into_iter().find(is_same).unwrap_or_default())
        };
        let what = format!("the work item type {name:?}");
        let id = create_unique(client, &what, (&address, &call.body()?), find, id_at("referenceName")).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        let mut body = call.updated(&call.body()?)?;
        for fixed in ["name", "inheritsFrom"] {
            body.take_at(fixed);
        }
        client.send(Method::PATCH, &TYPE.of(call.values())?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&TYPE.of(values)?).await
    }
}
