//! The data sources for processes and their work item types.

use tfkeel_sdk::prelude::*;

use super::{
    fields::process_id,
    process::{self, PROCESS, PROCESSES},
    work_item_type::{self, TYPES},
};
use crate::{Client, rest::not_found};

fn expand() -> Field {
    string("expand").default("none").one_of(&["none", "projects"]).unmapped().doc("Whether to fill in `projects`.")
}

fn process_fields() -> Block {
    let project = Block::new([
        string("id").doc("The project's ID."),
        string("name").doc("The project's name."),
        string("description").doc("What the project is for."),
        string("url").doc("The project's address."),
    ]);
    let projects = blocks("projects", project).doc("The projects that use the process.");
    process::fields().and([projects]).map_fields(Field::reported)
}

fn type_fields() -> Block {
    let customization = string("customization").doc("`system`, `inherited` or `custom`.");
    work_item_type::fields().and([customization]).map_fields(Field::reported)
}

pub(super) fn process() -> DataSource<Client> {
    let id = string("id")
        .required()
        .format(&format::UUID)
        .unmapped()
        .refers_to("azuredevops_workitemtrackingprocess_process", "id")
        .doc("The process's ID.");
    DataSource::new("Finds a process for work items.", process_fields().and([id, expand()]), Wanted::Process)
}

pub(super) fn processes() -> DataSource<Client> {
    let process = process_fields().and([string("id").computed().at("typeId").doc("The process's ID.")]);
    let fields = Block::new([expand(), blocks("processes", process).computed().doc("The processes.")]);
    DataSource::new("Lists the processes for work items, built-in ones too.", fields, Wanted::Processes)
}

pub(super) fn work_item_type() -> DataSource<Client> {
    let fields = type_fields().and([process_id()]).adjust("reference_name", |name| {
        name.required().example("${azuredevops_workitemtrackingprocess_workitemtype.id}")
    });
    DataSource::new("Finds a type of work item in a process.", fields, Wanted::Type)
}

pub(super) fn work_item_types() -> DataSource<Client> {
    let fields = Block::new([process_id(), blocks("work_item_types", type_fields()).computed().doc("The types.")]);
    DataSource::new("Lists the types of work item in a process.", fields, Wanted::Types)
}

enum Wanted {
    Process,
    Processes,
    Type,
    Types,
}

#[async_trait]
impl Lookup<Client> for Wanted {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (values, expand) = (call.values(), call.text("expand").unwrap_or("none"));
        let (id, found) = match self {
            Self::Process => {
                let (id, found) = (call.id()?, client.find(&PROCESS.of(values)?.query("$expand", expand)).await?);
                (id, found.ok_or_else(|| not_found("process", id))?)
            }
            Self::Processes => {
                (expand, json!({"processes": client.list(&PROCESSES.fixed()?.query("$expand", expand)).await?}))
            }
            Self::Type => {
                let name = call.required("reference_name")?;
                (
                    name,
                    client
                        .find(&TYPES.of(values)?.join(name)?)
                        .await?
                        .ok_or_else(|| not_found("work item type", name))?,
                )
            }
            Self::Types => {
                (call.required("process_id")?, json!({"workItemTypes": client.list(&TYPES.of(values)?).await?}))
            }
        };
        call.set("id", id.to_owned());
        Ok(found)
    }
}
