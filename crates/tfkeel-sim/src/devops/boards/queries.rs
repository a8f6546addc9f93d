//! Saved queries and their folders.

use serde_json::{Value, json};

use super::tree::{Tree, depth};
use super::wiql;
use crate::devops::context::{Context, caller, invalid, listing, required, same_name};
use crate::devops::people::subjects::derived;
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "a67d190c-c41f-424b-814d-0e906f659301",
    area: "wit",
    resource: "queries",
    template: "{project}/_apis/{area}/{resource}/{*query}",
    release: Release::Released(2),
    routes: &[
        Route::Project("GET wit/queries", roots),
        Route::Project("GET wit/queries/{*}", read),
        Route::Project("POST wit/queries/{*}", create_or_move),
        Route::Project("PATCH wit/queries/{*}", update),
        Route::Project("DELETE wit/queries/{*}", delete),
    ],
}];

const SHARED: &str = "Shared Queries";
const MAX_READ_DEPTH: usize = 2;

fn tree(context: &Context) -> Tree {
    let root = |(name, rank)| json!({"id": derived(context.project_id(), rank), "name": name, "isFolder": true});
    Tree::load(context, "queries", [("My Queries", 49), (SHARED, 48)].map(root))
}

/// The item with this ID or path.
fn find(tree: &Tree, key: &str) -> Result<Value, Refusal> {
    let (first, rest) = key.split_once('/').unwrap_or((key, ""));
    let root = tree.items.iter().find(|item| !item.has("parent") && same_name(item.text("name"), first));
    let missing = || Refusal::new(404, "QueryItemNotFoundException", format!("TF401243: There is no query {key}."));
    tree.get(key).or_else(|| tree.walk(root?, rest)).cloned().ok_or_else(missing)
}

fn present(context: &Context, tree: &Tree, item: &Value, depth: usize) -> Value {
    let (names, children) = (tree.names(item), tree.children(item));
    let mut reply = json!({
        "id": item.text("id"),
        "name": item.text("name"),
        "path": names.join("/"),
        "createdBy": caller(),
        "isPublic": names.first() == Some(&SHARED),
        "url": context.url(&format!("{}/_apis/wit/queries/{}", context.project_id(), item.text("id"))),
    });
    let is_expanded = context.call.parameter("$expand").is_some_and(|level| !level.eq_ignore_ascii_case("none"));
    if item.flag("isFolder") {
        reply.merge(json!({"isFolder": true, "hasChildren": !children.is_empty()}));
    } else if is_expanded || context.call.method != "GET" {
        reply.inherit(item, &["wiql"]);
    }
    if depth > 0 && item.flag("isFolder") {
        reply.set("children", Value::from_iter(children.iter().map(|child| present(context, tree, child, depth - 1))));
    }
    reply
}

fn read_depth(context: &Context) -> Result<usize, Refusal> {
    Some(depth(context)).filter(|depth| *depth <= MAX_READ_DEPTH).ok_or_else(|| invalid("$depth must be 0, 1 or 2."))
}

fn roots(context: &mut Context) -> Answer {
    let (tree, depth) = (tree(context), read_depth(context)?);
    Ok(listing(tree.items.iter().filter(|item| !item.has("parent")).map(|root| present(context, &tree, root, depth))))
}

fn read(context: &mut Context) -> Answer {
    let tree = tree(context);
    Ok(Reply::ok(present(context, &tree, &find(&tree, context.argument(0))?, read_depth(context)?)))
}

fn create_or_move(context: &mut Context) -> Answer {
    let (tree, body) = (tree(context), context.call.json_object()?);
    let parent = find(&tree, context.argument(0))?;
    ensure(parent.flag("isFolder"), 400, "LegacyQueryItemException", "The parent is not a folder.")?;
    if body.has("id") {
        let mut item = below_root(&tree, body.text("id"))?;
        ensure(!tree.is_within(&parent, &item), 400, "LegacyQueryItemException", "A folder cannot hold itself.")?;
        item.set("parent", parent.text("id"));
        return save(context, tree, item, 200);
    }
    let mut item = json!({"id": generate::guid(), "parent": parent.text("id"), "isFolder": body.flag("isFolder")});
    item.inherit(&body, &["name", "wiql"]);
    save(context, tree, item, 201)
}

fn update(context: &mut Context) -> Answer {
    let (tree, mut item) = (tree(context), json!({}));
    item.inherit(&context.call.json_object()?, &["name", "wiql"]);
    item.fill(below_root(&tree, context.argument(0))?);
    save(context, tree, item, 200)
}

fn delete(context: &mut Context) -> Answer {
    let tree = tree(context);
    let item = below_root(&tree, context.argument(0))?;
    tree.remove(context, &item);
    Ok(Reply::empty(204))
}

fn below_root(tree: &Tree, key: &str) -> Result<Value, Refusal> {
    Some(find(tree, key)?).filter(|item| item.has("parent")).ok_or_else(|| invalid("A root folder cannot be changed."))
}

fn save(context: &mut Context, mut tree: Tree, mut item: Value, status: u16) -> Answer {
    let name = required(&item, "name")?;
    let is_valid = !name.contains(|letter| r#"/\<>*?"+|:"#.contains(letter));
    ensure(is_valid, 400, "LegacyQueryItemException", format!("'{name}' is no valid name."))?;
    ensure(!tree.clashes(&item), 400, "LegacyQueryItemException", format!("TF237018: The folder has {name} already."))?;
    if !item.flag("isFolder") {
        item.set("wiql", wiql::respelt(required(&item, "wiql")?)?);
    }
    tree.save(context, &item);
    Ok(Reply::json(status, present(context, &tree, &item, 0)))
}
