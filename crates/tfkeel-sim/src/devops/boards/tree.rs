//! Trees of named things, each a document with an `id`, a `name` and, but for a root, a `parent`.

use serde_json::Value;

use crate::devops::context::{Context, same_name};
use crate::json::Json;

/// The service's limit for areas and iterations.
pub(super) const MAX_DEPTH: usize = 14;

pub(super) struct Tree {
    collection: String,
    pub items: Vec<Value>,
}

impl Tree {
    /// What every project has, and the documents of the project's `collection`.
    pub fn load(context: &Context, collection: &str, built_in: impl IntoIterator<Item = Value>) -> Self {
        let collection = context.in_project(collection);
        let stored = context.state.store.list(&collection).cloned();
        Self { items: built_in.into_iter().chain(stored).collect(), collection }
    }

    pub fn get(&self, id: &str) -> Option<&Value> {
        self.items.iter().find(|item| item.scalar("id").eq_ignore_ascii_case(id))
    }

    pub fn children(&self, parent: &Value) -> Vec<&Value> {
        let mut children: Vec<_> = self.items.iter().filter(|item| item.at("parent") == parent.at("id")).collect();
        children.sort_by_key(|child| child.text("name").to_lowercase());
        children
    }

    pub fn child(&self, parent: &Value, name: &str) -> Option<&Value> {
        self.children(parent).into_iter().find(|child| same_name(child.text("name"), name))
    }

    /// What a path leads to. Either kind of slash parts its names.
    pub fn walk<'a>(&'a self, from: &'a Value, path: &str) -> Option<&'a Value> {
        path.split(['/', '\\']).filter(|name| !name.is_empty()).try_fold(from, |parent, name| self.child(parent, name))
    }

    /// The items from the root down to this one.
    pub fn lineage<'a>(&'a self, item: &'a Value) -> Vec<&'a Value> {
        let upwards = std::iter::successors(Some(item), |item| self.get(&item.scalar("parent")));
        let mut lineage: Vec<_> = upwards.take(self.items.len() + 1).collect();
        lineage.reverse();
        lineage
    }

    pub fn names<'a>(&'a self, item: &'a Value) -> Vec<&'a str> {
        self.lineage(item).into_iter().map(|item| item.text("name")).collect()
    }

    pub fn is_within(&self, item: &Value, ancestor: &Value) -> bool {
        self.lineage(item).iter().any(|other| other.at("id") == ancestor.at("id"))
    }

    /// Whether a sibling has the item's name.
    pub fn clashes(&self, item: &Value) -> bool {
        let namesake = self.get(&item.scalar("parent")).and_then(|parent| self.child(parent, item.text("name")));
        namesake.is_some_and(|other| other.at("id") != item.at("id"))
    }

    pub fn is_built_in(&self, context: &Context, item: &Value) -> bool {
        context.find(&self.collection, &item.scalar("id")).is_none()
    }

    pub fn save(&mut self, context: &mut Context, item: &Value) {
        context.state.store.put(&format!("{}/{}", self.collection, item.scalar("id")), item.clone());
        self.items.retain(|other| other.at("id") != item.at("id"));
        self.items.push(item.clone());
    }

    /// Removes an item and all below it.
    pub fn remove(&self, context: &mut Context, item: &Value) {
        for gone in self.items.iter().filter(|other| self.is_within(other, item)) {
            context.state.store.remove(&format!("{}/{}", self.collection, gone.scalar("id")));
        }
    }
}

/// How many levels of children a read asks for.
pub(super) fn depth(context: &Context) -> usize {
    context.call.parameter("$depth").and_then(|depth| depth.parse().ok()).unwrap_or(0)
}
