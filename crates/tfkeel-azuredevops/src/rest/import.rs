//! Import IDs.

use tfkeel_sdk::prelude::*;

use super::invalid_import_id;
use crate::{Client, core::project};

/// The [import ID](Resource::import_id) of an object in a project.
pub fn id_in_project(state: &Value) -> Option<String> {
    Some(format!("{}/{}", state.text("project_id")?, state.text("id")?))
}

/// Sets `project_id` and `id` from `PROJECT/ID`, in which the project is a name or an ID.
pub async fn import_in_project(client: &Client, call: &mut Call) -> Result<()> {
    let given = call.id()?.to_owned();
    let (project, id) =
        given.split_once('/').filter(|parts| !parts.0.is_empty() && !parts.1.is_empty()).ok_or_else(|| {
            let detail = format!("The ID is {given:?}. It must be PROJECT/ID, with the project's name or ID.");
            Error::new("Invalid import ID", detail)
        })?;
    call.set("project_id", project_id(client, project).await?);
    call.set("id", id);
    Ok(())
}

/// Sets attributes from the segments of an import ID, by the one of `layouts` that has as many.
///
/// `project_id` may be given as a name. `form` describes the layouts to the user.
pub async fn import_parts(client: &Client, call: &mut Call, layouts: &[&[&str]], form: &str) -> Result<()> {
    let given = call.id()?.to_owned();
    let parts: Vec<&str> = given.split('/').collect();
    let layout = layouts.iter().find(|layout| layout.len() == parts.len() && !parts.contains(&""));
    for (name, part) in layout.ok_or_else(|| invalid_import_id(&given, form))?.iter().zip(parts) {
        call.set(name, if *name == "project_id" { project_id(client, part).await? } else { part.to_owned() });
    }
    Ok(())
}

/// The [import ID](Resource::import_id) that is made of those of `attributes` that are set.
pub fn path_of(state: &Value, attributes: &[&str]) -> Option<String> {
    let parts: Vec<_> = attributes.iter().filter_map(|name| state.text(name)).collect();
    (!parts.is_empty()).then(|| parts.join("/"))
}

async fn project_id(client: &Client, project: &str) -> Result<String> {
    project::id_of(client, project)
        .await?
        .ok_or_else(|| Error::new("No such project", format!("There is no project {project:?}. Check the import ID.")))
}
