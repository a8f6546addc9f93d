//! Folders of pipelines. Only those that were made as such are kept, not those that a pipeline's path implies.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, listing, required};
use super::owned::changed;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Document;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "a906531b-d2da-4f55-bda7-f3e676cc50d9",
    area: "build",
    resource: "folders",
    template: "{project}/_apis/{area}/{resource}/{*path}",
    release: Release::Preview(2),
    routes: &[
        Route::Project("GET build/folders", list),
        Route::Project("GET build/folders/{}", list),
        Route::Project("PUT build/folders", create),
        Route::Project("POST build/folders", update),
        Route::Project("DELETE build/folders", delete),
    ],
}];

fn place(context: &Context, path: &str) -> String {
    context.in_project(&format!("folders/{}", escape(path)))
}

fn named<'a>(context: &Context<'a>) -> Result<&'a str, Refusal> {
    context.call.parameter("path").filter(|path| path.starts_with('\\')).ok_or_else(|| invalid("A path is needed."))
}

/// The folders or definitions at or below `path`.
fn within(context: &Context, collection: &str, path: &str) -> Vec<Document> {
    let prefix = format!("{}\\", path.trim_end_matches('\\')).to_lowercase();
    let is_within = |found: &&Document| format!("{}\\", found.body.text("path")).to_lowercase().starts_with(&prefix);
    context.state.store.below(&context.in_project(collection)).filter(is_within).cloned().collect()
}

fn existing(context: &Context) -> Result<Value, Refusal> {
    let folder = context.state.store.get(&place(context, named(context)?)).cloned();
    folder.ok_or_else(|| Refusal::new(404, "FolderNotFoundException", "There is no such folder."))
}

fn refuse_taken(context: &Context, path: &str) -> Result<(), Refusal> {
    let is_free = context.state.store.get(&place(context, path)).is_none();
    ensure(is_free, 409, "FolderExistsException", format!("The folder {path} exists already."))
}

fn save(context: &mut Context, folder: Value) -> Answer {
    let place = place(context, folder.text("path"));
    context.state.store.put(&place, folder.clone());
    Ok(Reply::ok(folder))
}

fn list(context: &mut Context) -> Answer {
    let root = matches!(context.argument(0), "" | "\\").then(|| json!({"path": "\\"}));
    Ok(listing(root.into_iter().chain(within(context, "folders", context.argument(0)).into_iter().map(|it| it.body))))
}

fn create(context: &mut Context) -> Answer {
    let path = named(context)?;
    refuse_taken(context, path)?;
    let folder = changed(context, json!({"path": path, "project": {"id": context.project_id()}}), &["description"])?;
    save(context, folder)
}

fn update(context: &mut Context) -> Answer {
    let (old, folder) = (named(context)?, changed(context, existing(context)?, &["path", "description"])?);
    let new = required(&folder, "path")?;
    if !old.eq_ignore_ascii_case(new) {
        refuse_taken(context, new)?;
    }
    for collection in ["folders", "definitions"] {
        for Document { path, mut body } in within(context, collection, old) {
            let moved = format!("{new}{}", body.text("path").get(old.len()..).unwrap_or_default());
            let destination = if collection == "folders" { place(context, &moved) } else { path.clone() };
            body.set("path", moved);
            context.state.store.remove(&path);
            context.state.store.put(&destination, body);
        }
    }
    save(context, folder)
}

fn delete(context: &mut Context) -> Answer {
    let folder = existing(context)?;
    for found in ["folders", "definitions"].map(|kind| within(context, kind, folder.text("path"))).concat() {
        context.state.store.remove(&found.path);
    }
    Ok(Reply::empty(204))
}
