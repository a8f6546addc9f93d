//! Objects that belong to the organization and are shared with projects by a list of references:
//! written at organization level, read under a project, and gone with their last reference.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, required, same_name};
use super::projects;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) struct SharedFamily {
    pub collection: &'static str,
    /// The field that lists the project references.
    pub references: &'static str,
    /// The family's name in pipeline permissions.
    pub kind: &'static str,
    pub duplicate: (u16, &'static str),
    pub not_found: &'static str,
}

impl SharedFamily {
    pub fn path(&self, id: &str) -> String {
        format!("{}/{}", self.collection, escape(id))
    }

    /// The objects of the request's project.
    pub fn in_project<'a>(&self, context: &'a Context) -> impl Iterator<Item = &'a Value> {
        context.state.store.list(self.collection).filter(|object| self.is_in(object, context.project_id()))
    }

    pub fn find_in_project(&self, context: &Context, id: &str) -> Option<Value> {
        context.find(self.collection, id).filter(|object| self.is_in(object, context.project_id()))
    }

    /// The object that the route's first argument names.
    pub fn existing(&self, context: &Context) -> Result<Value, Refusal> {
        let id = context.argument(0);
        let missing = || Refusal::new(404, self.not_found, format!("There is no {} with the id {id}.", self.kind));
        context.find(self.collection, id).ok_or_else(missing)
    }

    /// Checks the name and the project references of a write, and completes the references.
    pub fn accept(&self, context: &Context, body: &mut Value) -> Result<(), Refusal> {
        let (id, name) = (body.scalar("id"), required(body, "name")?.to_owned());
        if body.items(self.references).is_empty() {
            return Err(invalid(format!("{} needs at least one project.", self.references)));
        }
        for reference in body.items_mut(self.references) {
            let project = projects::scope(&context.state.store, required(reference, "projectReference.id")?)?;
            required(reference, "name")?;
            reference.set("projectReference", json!({"id": project.copy("id"), "name": project.copy("name")}));

            let mut others = context.state.store.list(self.collection).filter(|other| other.scalar("id") != id);
            let taken =
                others.any(|other| self.is_in(other, project.text("id")) && same_name(other.text("name"), &name));
            let message = format!("The project already has a {} with the name {name}.", self.kind);
            ensure(!taken, self.duplicate.0, self.duplicate.1, message)?;
        }
        body.set("isShared", body.items(self.references).len() > 1);
        Ok(())
    }

    /// Answers a `DELETE`, which takes the object out of the projects in `projectIds`.
    pub fn delete(&self, context: &mut Context) -> Answer {
        let projects = context.call.parameter("projectIds").ok_or_else(|| invalid("projectIds is needed."))?;
        let id = self.existing(context)?.scalar("id");
        for project_id in projects.split(',') {
            self.unshare(&mut context.state.store, &id, project_id);
        }
        Ok(Reply::empty(204))
    }

    /// Takes every object out of a project that is being deleted.
    pub fn leave_project(&self, store: &mut Store, project_id: &str) {
        let ids: Vec<_> = store.list(self.collection).map(|object| object.scalar("id")).collect();
        for id in ids {
            self.unshare(store, &id, project_id);
        }
    }

    fn is_in(&self, object: &Value, project_id: &str) -> bool {
        object.items(self.references).iter().any(|reference| reference.is("projectReference.id", project_id))
    }

    fn unshare(&self, store: &mut Store, id: &str, project_id: &str) {
        store.remove(&super::permissions::path(project_id, self.kind, id));
        let Some(object) = store.get_mut(&self.path(id)) else { return };
        let mut references = object.items(self.references).to_vec();
        references.retain(|reference| !reference.is("projectReference.id", project_id));
        if references.is_empty() {
            store.remove(&self.path(id));
        } else {
            object.set("isShared", references.len() > 1);
            object.set(self.references, references);
        }
    }
}
