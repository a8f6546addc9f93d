//! Work items. A link between parent and child is stored once, as the child's `parent`.

use serde_json::{Value, json};

use super::{item_patch, nodes};
use crate::devops::context::{Context, caller, same_name};
use crate::devops::processes::{Type, types};
use crate::devops::route::{Location, Release, Route, no_such_route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "62d3d110-0047-428c-ad3c-4fe872c91c74",
        area: "wit",
        resource: "workItems",
        template: "{project}/_apis/{area}/{resource}/${type}",
        release: Release::Released(3),
        routes: &[Route::Project("POST wit/workitems/{}", create)],
    },
    Location {
        id: "72c7ddf8-2cdc-4f60-90cd-ab71c14a399b",
        area: "wit",
        resource: "workItems",
        template: "{project}/_apis/{area}/{resource}/{id}",
        release: Release::Released(3),
        routes: &[
            Route::Project("GET wit/workitems/{}", read),
            Route::Project("PATCH wit/workitems/{}", update),
            Route::Either("DELETE wit/workitems/{}", delete),
        ],
    },
];

pub(super) const TO_PARENT: &str = "System.LinkTypes.Hierarchy-Reverse";
pub(super) const TO_CHILD: &str = "System.LinkTypes.Hierarchy-Forward";

/// The project's work items, as replies have them.
pub(super) fn all(context: &Context) -> Vec<Value> {
    context.state.store.list(&context.in_project("workitems")).map(|item| present(context, item, false)).collect()
}

/// The store's path of a work item. Its number is unique in the organization.
pub(super) fn path(context: &Context, id: &str) -> Result<String, Refusal> {
    let mut paths =
        context.state.store.list("/projects").map(|project| format!("/projects/{}/workitems/{id}", project.text("id")));
    paths.find(|path| context.state.store.get(path).is_some()).ok_or_else(|| missing(id))
}

fn missing(id: &str) -> Refusal {
    Refusal::new(404, "WorkItemUnauthorizedAccessException", format!("TF401232: There is no work item {id}."))
}

fn addressed(context: &Context) -> Result<Value, Refusal> {
    context.find(&context.in_project("workitems"), context.argument(0)).ok_or_else(|| missing(context.argument(0)))
}

fn url(context: &Context, id: &str) -> String {
    context.url(&format!("{}/_apis/wit/workItems/{id}", context.project_id()))
}

/// An item's links, in the order that a patch counts them.
pub(super) fn relations(context: &Context, item: &Value) -> Vec<Value> {
    let link = |kind, name, id: String| json!({"rel": kind, "url": url(context, &id), "attributes": {"isLocked": false, "name": name}});
    let others = context.state.store.list(&context.in_project("workitems"));
    let children = others.filter(|other| other.has("parent") && other.at("parent") == item.at("id"));
    let parent = path(context, &item.scalar("parent")).ok().map(|_| link(TO_PARENT, "Parent", item.scalar("parent")));
    let children = children.map(|child| link(TO_CHILD, "Child", child.scalar("id")));
    item.items("links").iter().cloned().chain(children).chain(parent).collect()
}

fn present(context: &Context, item: &Value, with_relations: bool) -> Value {
    let (tree, mut fields) = (nodes::tree(context), item.copy("fields"));
    // What was in a node that is gone falls to the root.
    let path_of = |key, root| tree.get(&item.scalar(key)).or(tree.get(root)).map(|node| tree.names(node).join("\\"));
    let relations = if with_relations { relations(context, item) } else { Vec::new() };
    fields.merge(json!({
        "System.TeamProject": context.project.text("name"),
        "System.AreaPath": path_of("area", nodes::AREAS),
        "System.IterationPath": path_of("iteration", nodes::ITERATIONS),
        "System.Parent": item.at("parent").filter(|_| relations.iter().any(|link| link.is("rel", TO_PARENT))),
    }));
    let mut reply = json!({"fields": fields, "url": url(context, &item.scalar("id"))});
    reply.inherit(item, &["id", "rev"]);
    if !relations.is_empty() {
        reply.set("relations", relations);
    }
    reply
}

fn read(context: &mut Context) -> Answer {
    let is_expanded = ["all", "relations"].iter().any(|level| context.call.parameter_is("$expand", level));
    Ok(Reply::ok(present(context, &addressed(context)?, is_expanded)))
}

/// The type of this name in the project's process.
fn type_named(context: &Context, name: &str) -> Result<Type, Refusal> {
    let process = context.project.text("capabilities.processTemplate.templateTypeId");
    let found = types::all(context, process)?.into_iter().find(|kind| same_name(kind.body.text("name"), name));
    found.ok_or_else(|| {
        Refusal::new(404, "WorkItemTypeNotFoundException", format!("VS402323: There is no type {name}."))
    })
}

fn create(context: &mut Context) -> Answer {
    let kind = type_named(context, context.argument(0).strip_prefix('$').ok_or_else(|| no_such_route(context.call))?)?;
    ensure(!kind.body.flag("isDisabled"), 400, "WorkItemTypeDisabledException", "The work item type is disabled.")?;
    let fields = json!({
        "System.WorkItemType": kind.body.text("name"),
        "System.State": kind.states(context).first().map(|state| state.text("name")),
        "System.CreatedBy": caller(),
        "System.CreatedDate": generate::now(),
        "Microsoft.VSTS.Common.Priority": 2,
    });
    let mut item = item_patch::applied(context, &kind, json!({"rev": 1, "fields": fields}))?;
    item.set("id", context.state.next_number("workitems"));
    Ok(save(context, item))
}

fn update(context: &mut Context) -> Answer {
    let earlier = addressed(context)?;
    let name = earlier.at("fields").and_then(|fields| fields.get("System.WorkItemType")).map(|name| name.text(""));
    let mut item = item_patch::applied(context, &type_named(context, name.unwrap_or_default())?, earlier.clone())?;
    // A change of the links between work items alone is no new revision.
    let to_resources = |item: &Value| -> Vec<Value> {
        item.items("links").iter().filter(|link| !link.text("rel").contains('.')).cloned().collect()
    };
    let is_edited = ["fields", "area", "iteration"].iter().any(|part| item.at(part) != earlier.at(part));
    if is_edited || to_resources(&item) != to_resources(&earlier) {
        item.set("rev", earlier.integer("rev").unwrap_or(0) + 1);
    }
    Ok(save(context, item))
}

fn delete(context: &mut Context) -> Answer {
    let path = path(context, context.argument(0))?;
    let item = context.state.store.remove(&path).unwrap_or_default();
    Ok(Reply::ok(json!({"id": item.copy("id"), "code": 200})))
}

fn save(context: &mut Context, item: Value) -> Reply {
    context.state.store.put(&context.in_project(&format!("workitems/{}", item.scalar("id"))), item.clone());
    Reply::ok(present(context, &item, true))
}
