//! Areas and iterations.

use serde_json::{Value, json};

use super::tree::{MAX_DEPTH, Tree, depth};
use crate::devops::context::{Context, escape, invalid, listing, required, same_name};
use crate::devops::people::subjects::derived;
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "a70579d1-f53a-48ee-a5be-7be8659023b9",
        area: "wit",
        resource: "classificationNodes",
        template: "{project}/_apis/{area}/{resource}",
        release: Release::Released(2),
        routes: &[Route::Project("GET wit/classificationnodes", list)],
    },
    Location {
        id: "5a172953-1b41-49d3-840a-33f79c3ce89f",
        area: "wit",
        resource: "classificationNodes",
        template: "{project}/_apis/{area}/{resource}/{structureGroup}/{*path}",
        release: Release::Released(2),
        routes: &[
            Route::Project("GET wit/classificationnodes/{}/{*}", read),
            Route::Project("POST wit/classificationnodes/{}/{*}", create_or_move),
            Route::Project("PATCH wit/classificationnodes/{}/{*}", update),
            Route::Project("DELETE wit/classificationnodes/{}/{*}", delete),
        ],
    },
];

pub(super) const AREAS: &str = "1";
pub(super) const ITERATIONS: &str = "2";
/// Lower numbers are those of the nodes that a project starts with.
const FIRST_OWN: i64 = 100;

pub(super) fn tree(context: &Context) -> Tree {
    let project = context.project.text("name");
    let first = [project, project, "Iteration 1", "Iteration 2", "Iteration 3"].into_iter().zip(1u8..);
    let node = |(name, id): (&str, u8)| {
        json!({
            "id": id,
            "identifier": derived(context.project_id(), 16 + u128::from(id)),
            "name": name,
            "structureType": if id == 1 { "area" } else { "iteration" },
            "parent": (id > 2).then_some(2),
        })
    };
    Tree::load(context, "nodes", first.map(node))
}

/// The node that a work item's path names, which starts with the project.
pub(super) fn at_item_path<'a>(tree: &'a Tree, root: &str, path: &str) -> Option<&'a Value> {
    let (project, below) = path.split_once('\\').unwrap_or((path, ""));
    tree.walk(tree.get(root).filter(|root| same_name(root.text("name"), project))?, below)
}

fn missing() -> Refusal {
    Refusal::new(404, "WorkItemTrackingTreeNodeNotFoundException", "VS402485: There is no such area or iteration.")
}

fn addressed(context: &Context, tree: &Tree) -> Result<Value, Refusal> {
    let root = match context.argument(0).to_lowercase().as_str() {
        "areas" => AREAS,
        "iterations" => ITERATIONS,
        _ => return Err(invalid("The structure group must be areas or iterations.")),
    };
    tree.get(root).and_then(|root| tree.walk(root, context.argument(1))).cloned().ok_or_else(missing)
}

fn present(context: &Context, tree: &Tree, node: &Value, depth: usize) -> Value {
    let group = if node.is("structureType", "area") { "Area" } else { "Iteration" };
    let below = || tree.names(node).into_iter().skip(1);
    let path: String =
        [context.project.text("name"), group].into_iter().chain(below()).flat_map(|n| ["\\", n]).collect();
    let tail: String = below().flat_map(|name| ["/".to_owned(), escape(name)]).collect();
    let url = context.url(&format!("{}/_apis/wit/classificationNodes/{group}s{tail}", context.project_id()));
    let children = tree.children(node);
    let mut reply = json!({"hasChildren": !children.is_empty(), "path": path, "url": url});
    reply.inherit(node, &["id", "identifier", "name", "structureType", "attributes"]);
    if depth > 0 && !children.is_empty() {
        reply.set("children", Value::from_iter(children.iter().map(|child| present(context, tree, child, depth - 1))));
    }
    reply
}

fn list(context: &mut Context) -> Answer {
    let tree = tree(context);
    let ids = context.call.parameter("ids").map_or(vec![AREAS, ITERATIONS], |ids| ids.split(',').collect());
    let found = ids.into_iter().map(|id| match tree.get(id) {
        Some(node) => Ok(present(context, &tree, node, depth(context))),
        None if context.call.parameter_is("errorPolicy", "omit") => Ok(Value::Null),
        None => Err(missing()),
    });
    found.collect::<Result<Vec<_>, _>>().map(listing)
}

fn read(context: &mut Context) -> Answer {
    let tree = tree(context);
    Ok(Reply::ok(present(context, &tree, &addressed(context, &tree)?, depth(context))))
}

fn create_or_move(context: &mut Context) -> Answer {
    let (tree, body) = (tree(context), context.call.json_object()?);
    let parent = addressed(context, &tree)?;
    if tree.lineage(&parent).len() >= MAX_DEPTH {
        return Err(invalid(format!("A path has at most {MAX_DEPTH} levels.")));
    }
    if body.has("id") {
        let mut node = changeable(context, &tree, tree.get(&body.scalar("id")).cloned().ok_or_else(missing)?)?;
        if tree.is_within(&parent, &node) || parent.at("structureType") != node.at("structureType") {
            return Err(invalid("The node cannot be moved there."));
        }
        node.set("parent", parent.copy("id"));
        return save(context, tree, &node, 200);
    }
    let id = FIRST_OWN + context.state.next_number("nodes");
    let mut node = json!({"id": id, "identifier": generate::guid(), "parent": parent.copy("id")});
    node.inherit(&parent, &["structureType"]);
    node.inherit(&body, &["name", "attributes"]);
    save(context, tree, &node, 201)
}

fn update(context: &mut Context) -> Answer {
    let (tree, body) = (tree(context), context.call.json_object()?);
    let mut node = json!({});
    node.inherit(&body, &["name", "attributes"]);
    node.fill(changeable(context, &tree, addressed(context, &tree)?)?);
    save(context, tree, &node, 200)
}

fn delete(context: &mut Context) -> Answer {
    let tree = tree(context);
    let node = changeable(context, &tree, addressed(context, &tree)?)?;
    tree.remove(context, &node);
    Ok(Reply::empty(204))
}

fn changeable(context: &Context, tree: &Tree, node: Value) -> Result<Value, Refusal> {
    if tree.is_built_in(context, &node) { Err(invalid("A project's first nodes cannot be changed.")) } else { Ok(node) }
}

fn save(context: &mut Context, mut tree: Tree, node: &Value, status: u16) -> Answer {
    let name = required(node, "name")?;
    let is_valid = name.chars().count() <= 255 && !name.contains(|letter| r#"\/$?*:"&><#|+"#.contains(letter));
    ensure(is_valid, 400, "ClassificationNodeInvalidNameException", format!("'{name}' is no valid name."))?;
    let message = format!("VS402371: The parent has a node named {name} already.");
    ensure(!tree.clashes(node), 409, "ClassificationNodeDuplicateNameException", message)?;
    tree.save(context, node);
    Ok(Reply::json(status, present(context, &tree, node, 0)))
}
