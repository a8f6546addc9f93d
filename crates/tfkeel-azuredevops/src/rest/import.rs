//! Import IDs.

use tfkeel_sdk::prelude::*;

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
    let project_id = project::id_of(client, project).await?.ok_or_else(|| {
        Error::new("No such project", format!("There is no project {project:?}. Check the import ID."))
    })?;
    call.set("project_id", project_id);
    call.set("id", id);
    Ok(())
}
