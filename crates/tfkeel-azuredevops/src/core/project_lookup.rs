//! The data sources `azuredevops_project` and `azuredevops_projects`.

use tfkeel_sdk::prelude::*;

use super::project::{self, PROJECTS};
use crate::{
    client::Client,
    fields::NAME,
    rest::{digest_id, found, is_named, not_found},
};

const STATES: &[&str] = &["all", "wellFormed", "createPending", "new", "unchanged", "deleting", "deleted"];

pub(super) fn one() -> DataSource<Client> {
    let fields = Block::new([
        string("name").optional_computed().format(&format::NOT_BLANK).doc("The project's name."),
        string("project_id").optional_computed().format(&format::NOT_BLANK).at("id").doc("The project's ID."),
        string("description").computed().doc("What the project is for."),
        string("visibility").computed().doc("Who may see it."),
        string("version_control")
            .computed()
            .at("capabilities.versioncontrol.sourceControlType")
            .doc("The version control system."),
        string("work_item_template").computed().at("process.name").doc("The name of the process for work items."),
        string("process_template_id").computed().at(project::PROCESS_ID).doc("The ID of the process."),
        string_map("features").computed().doc("Always empty: only the resource tracks features."),
    ]);
    DataSource::new("Finds a project.", fields.exactly_one_of(&["name", "project_id"]), Project)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_project.name}")
}

pub(super) fn many() -> DataSource<Client> {
    let project = Block::new([
        string("name").computed().doc("The project's name."),
        string("project_id").computed().at("id").doc("Its ID."),
        string("project_url").computed().at("url").doc("Its URL in the REST API."),
        string("state").computed().doc("Its state."),
    ]);
    let fields = Block::new([
        string("name").format(&NAME).unmapped().doc("Only the project with this name."),
        string("state").default("all").one_of_any_case(STATES).unmapped().doc("Only projects in this state."),
        block_set("projects", project).computed().doc("The projects."),
    ]);
    DataSource::new("Lists projects.", fields, Projects).timeout(Timeouts::minutes(30, 30, 30, 30).read)
}

struct Project;

#[async_trait]
impl Lookup<Client> for Project {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let wanted = call.text("project_id").map_or_else(|| call.required("name"), Ok)?;
        let project = project::with_process(client, wanted).await?.ok_or_else(|| not_found("project", wanted))?;
        found(call, project)
    }
}

struct Projects;

#[async_trait]
impl Lookup<Client> for Projects {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (name, state) = (call.text("name"), call.text("state").unwrap_or("all"));
        let mut projects = client.list(&PROJECTS.fixed()?.query("stateFilter", state)).await?;
        projects.retain(|project| name.is_none_or(|name| is_named(project, name)));
        let mut names: Vec<_> = projects.iter().filter_map(|project| project.text("name")).collect();
        names.extend(name.filter(|_| projects.is_empty()));
        call.set("id", digest_id("projects", &format!("{state}{}", names.join("-"))));
        Ok(json!({"projects": projects}))
    }
}
