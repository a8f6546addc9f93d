//! The trees of areas and of iterations, and the data sources that look into them.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Address, Client, Route},
    fields::project_id,
    graph::subject::needed,
    rest::not_found,
};

pub(super) const NODES: Route = Route::new("{project_id}/_apis/wit/classificationnodes", 2);
pub(super) const AREAS: &str = "areas";

/// The address of the node that `names` lead to from the root of a `tree`.
pub(super) fn address<'a>(values: &Value, tree: &str, names: impl IntoIterator<Item = &'a str>) -> Result<Address> {
    names.into_iter().try_fold(NODES.of(values)?.join(tree)?, Address::join)
}

/// The names in a node's `path` after those of its project and its tree.
pub(super) fn below_root(path: &str) -> impl Iterator<Item = &str> {
    path.split('\\').skip(3)
}

pub(super) fn area() -> DataSource<Client> {
    DataSource::new("Finds an area.", fields(), Node { tree: AREAS, noun: "area" })
}

pub(super) fn iteration() -> DataSource<Client> {
    DataSource::new("Finds an iteration.", fields(), Node { tree: "iterations", noun: "iteration" })
}

fn fields() -> Block {
    let node = Block::new([
        string("name").computed().doc("The name."),
        boolean("has_children").computed().doc("Whether anything is below it."),
        string("path")
            .computed()
            .read_by(|node, _| Some(format!("/{}", Vec::from_iter(below_root(node.text("path")?)).join("/")).into()))
            .doc("The path below the project, with slashes; `/` for the root."),
    ]);
    let child = node.clone().and([
        string("id").computed().at("identifier").doc("The UUID."),
        string("project_id").computed().doc("The project's ID."),
    ]);
    node.adjust("path", |path| {
        let reason = "Slashes part its names, each of which is escaped.";
        path.optional_computed().format(&format::NOT_BLANK).exempt(Law::TextStaysText, reason)
    })
    .and([
        project_id(),
        boolean("fetch_children").default(true).unmapped().doc("Whether to fill in `children`."),
        blocks("children", child).computed().doc("What is directly below it."),
    ])
}

struct Node {
    tree: &'static str,
    noun: &'static str,
}

#[async_trait]
impl Lookup<Client> for Node {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let path = call.text("path").unwrap_or("/").trim();
        let address = address(call.values(), self.tree, path.split(['/', '\\']).filter(|name| !name.is_empty()))?;
        let address = address.query("$depth", if call.flag("fetch_children") { "1" } else { "0" });
        let mut node = client.find(&address).await?.ok_or_else(|| not_found(self.noun, path))?;
        for child in node.at_mut("children").and_then(Json::as_array_mut).into_iter().flatten() {
            child.put("projectId", call.text("project_id"));
        }
        call.set("id", needed(&node, "identifier")?);
        Ok(node)
    }
}
