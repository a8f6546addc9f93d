//! Objects that belong to one project, and that the last argument of a route names by ID.

use serde_json::{Value, json};

use super::context::{Context, caller, escape, required, same_name};
use super::permissions;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) struct OwnedFamily {
    pub collection: &'static str,
    /// The family's name in pipeline permissions and checks.
    pub kind: &'static str,
    /// What the names of its errors start with.
    pub error: &'static str,
}

impl OwnedFamily {
    pub fn path(&self, context: &Context, id: &str) -> String {
        context.in_project(&format!("{}/{}", self.collection, escape(id)))
    }

    pub fn all(&self, context: &Context) -> Vec<Value> {
        context.state.store.list(&context.in_project(self.collection)).cloned().collect()
    }

    /// A page of those whose name passes the query's `filter`.
    pub fn list(&self, context: &Context, filter: &str) -> Answer {
        context.page(self.all(context).into_iter().filter(|found| context.passes(filter, found.text("name"))).collect())
    }

    pub fn find(&self, context: &Context, id: &str) -> Result<Value, Refusal> {
        let message = format!("The {} {id} does not exist.", self.kind);
        let missing = || Refusal::new(404, &format!("{}NotFoundException", self.error), message);
        context.state.store.get(&self.path(context, id)).cloned().ok_or_else(missing)
    }

    /// The object that the route's first argument names.
    pub fn existing(&self, context: &Context) -> Result<Value, Refusal> {
        self.find(context, context.argument(0))
    }

    /// A new object with the next number.
    pub fn numbered(&self, context: &mut Context) -> Value {
        json!({"id": context.state.next_number(self.collection), "createdBy": caller(), "createdOn": generate::now()})
    }

    pub fn save(&self, context: &mut Context, object: Value) -> Answer {
        let path = self.path(context, &object.scalar("id"));
        context.state.store.put(&path, object.clone());
        Ok(Reply::ok(object))
    }

    /// Saves an object that needs a name of its own.
    pub fn save_named(&self, context: &mut Context, object: Value) -> Answer {
        refuse_duplicate(&self.all(context), &object, self.error)?;
        self.save(context, object)
    }

    /// Deletes an object, and the grants on it.
    pub fn delete(&self, context: &mut Context) -> Answer {
        let id = self.existing(context)?.scalar("id");
        for path in [self.path(context, &id), permissions::path(context.project_id(), self.kind, &id)] {
            context.state.store.remove(&path);
        }
        Ok(Reply::empty(204))
    }
}

pub(super) fn refuse_duplicate(others: &[Value], object: &Value, error: &str) -> Result<(), Refusal> {
    let name = required(object, "name")?;
    let taken = others.iter().any(|other| other.at("id") != object.at("id") && same_name(other.text("name"), name));
    ensure(!taken, 409, &format!("{error}ExistsException"), format!("The name {name} is taken."))
}

/// `object` with those of `paths` that the request's body has.
pub(super) fn changed(context: &Context, mut object: Value, paths: &[&str]) -> Result<Value, Refusal> {
    let body = context.call.json_object()?;
    paths.iter().filter(|path| body.has(path)).for_each(|path| object.set(path, body.copy(path)));
    Ok(object)
}
