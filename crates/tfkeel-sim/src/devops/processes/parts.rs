//! What a work item type is made of: states, fields, rules and the nodes of its form.
//!
//! Each part is a document below the type. One with the ID of a built-in part overrides that, until it is removed.

use serde_json::{Value, json};

use super::{built_in, types};
use crate::devops::context::{Context, escape, invalid, same_name};
use crate::json::Json;
use crate::reply::{Refusal, Reply, ensure};

/// A work item type, as one process has it.
pub(in crate::devops) struct Type {
    pub body: Value,
    pub(super) process: String,
    /// The built-in process that it is, or inherits from.
    pub(super) base: String,
}

/// The parts of one kind.
pub(super) struct Parts {
    noun: &'static str,
    collection: String,
    built_in: Vec<Value>,
}

impl Type {
    /// The type that a route's first two arguments name.
    pub(super) fn addressed(context: &Context) -> Result<Self, Refusal> {
        let name = context.argument(1);
        let is_wanted = |kind: &Self| same_name(kind.body.text("referenceName"), name);
        let missing = || Refusal::new(404, "ProcessWorkItemTypeDoesNotExistException", format!("No type is {name}."));
        types::all(context, context.argument(0))?.into_iter().find(is_wanted).ok_or_else(missing)
    }

    /// As [`addressed`](Self::addressed), for a write.
    pub(super) fn editable(context: &Context) -> Result<Self, Refusal> {
        let kind = Self::addressed(context)?;
        let message = "A built-in work item type cannot be changed. Make one that inherits from it.";
        ensure(!kind.body.is("customization", "system"), 400, "ProcessWorkItemTypeLockedException", message)?;
        Ok(kind)
    }

    pub(super) fn path(&self) -> String {
        format!("/processes/{}/types/{}", self.process, escape(self.body.text("referenceName")))
    }

    pub(super) fn url(&self, context: &Context, tail: &str) -> String {
        let name = escape(self.body.text("referenceName"));
        context.url(&format!("_apis/work/processes/{}/workItemTypes/{name}{tail}", self.process))
    }

    pub(super) fn parts(&self, noun: &'static str, collection: &str, built_in: Vec<Value>) -> Parts {
        Parts { noun, collection: format!("{}/{collection}", self.path()), built_in }
    }

    pub(super) fn state_parts(&self) -> Parts {
        let origin = if self.body.has("inherits") { "inherits" } else { "referenceName" };
        self.parts("State", "states", built_in::states(&self.base, self.body.text(origin)))
    }

    pub fn states(&self, context: &Context) -> Vec<Value> {
        self.state_parts().all(context)
    }
}

impl Parts {
    /// By their `order`, after the built-in ones that have none.
    pub fn all(&self, context: &Context) -> Vec<Value> {
        let current = |part: &Value| context.find(&self.collection, part.text("id")).unwrap_or_else(|| part.clone());
        let own = self.stored(context).into_iter().filter(|part| !self.is_built_in(part));
        let mut all: Vec<_> = self.built_in.iter().map(current).chain(own).collect();
        all.sort_by_key(|part| part.integer("order"));
        all
    }

    pub fn stored(&self, context: &Context) -> Vec<Value> {
        context.state.store.list(&self.collection).cloned().collect()
    }

    pub fn get(&self, context: &Context, id: &str) -> Result<Value, Refusal> {
        let (noun, found) = (self.noun, self.all(context).into_iter().find(|part| same_name(part.text("id"), id)));
        found
            .ok_or_else(|| Refusal::new(404, &format!("Process{noun}NotFoundException"), format!("No {noun} is {id}.")))
    }

    pub fn is_built_in(&self, part: &Value) -> bool {
        self.built_in.iter().any(|other| other.is("id", part.text("id")))
    }

    /// Refuses a part that another equals at all of `paths`.
    pub fn ensure_unique(&self, context: &Context, part: &Value, paths: &[&str]) -> Result<(), Refusal> {
        let is_alike = |other: &Value| paths.iter().all(|path| same_name(other.text(path), part.text(path)));
        let is_taken = self.all(context).iter().any(|other| !other.is("id", part.text("id")) && is_alike(other));
        self.ensure_new(!is_taken)
    }

    pub fn ensure_new(&self, is_new: bool) -> Result<(), Refusal> {
        let noun = self.noun;
        ensure(is_new, 409, &format!("Process{noun}AlreadyExistsException"), format!("There is such a {noun} already."))
    }

    pub fn save(&self, context: &mut Context, part: &Value) {
        context.state.store.put(&format!("{}/{}", self.collection, escape(part.text("id"))), part.clone());
    }

    /// Removes a part with what is below it, or takes a built-in one back to what it was.
    pub fn remove(&self, context: &mut Context, part: &Value) -> Reply {
        context.state.store.remove(&format!("{}/{}", self.collection, escape(part.text("id"))));
        Reply::empty(204)
    }
}

/// `earlier`, with what the request's body has at `paths`. A null keeps what was.
pub(super) fn patched(context: &Context, earlier: Value, paths: &[&str]) -> Result<Value, Refusal> {
    let (body, mut result) = (context.call.json_object()?, earlier);
    paths.iter().filter(|path| body.has(path)).for_each(|path| result.set(path, body.copy(path)));
    Ok(result)
}

/// A node of a form, patched. One that is inherited is overridden from then on.
pub(super) fn patched_node(context: &Context, earlier: Value, paths: &[&str]) -> Result<Value, Refusal> {
    let mut node = patched(context, earlier, paths)?;
    if node.flag("inherited") {
        node.set("overridden", true);
    }
    node.fill(json!({"visible": true, "isContribution": false}));
    Ok(node)
}

pub(super) fn check_color(part: &Value) -> Result<(), Refusal> {
    let color = part.text("color");
    let is_valid = color.len() == 6 && color.chars().all(|digit| digit.is_ascii_hexdigit());
    if is_valid { Ok(()) } else { Err(invalid("A color is six hexadecimal digits.")) }
}
