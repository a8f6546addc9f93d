//! The `*_permissions` types, which differ only in how they name what is secured.

use tfkeel_sdk::prelude::*;

use super::{namespace, permissions::resource, token::Secured};
use crate::{Client, fields::project_id};

/// A part of the token, which the lifecycle puts together.
fn part(name: &'static str, format: &'static Format) -> Field {
    string(name).replaces().format(format).unmapped()
}

fn path() -> Field {
    part("path", &format::NOT_BLANK)
}

fn optional_project() -> Field {
    project_id().optional().doc("The project's ID; unset for the whole organization.")
}

pub(super) fn any() -> Resource<Client> {
    let fields = [
        part("namespace_id", &format::UUID).required().example(namespace::GIT).doc("The security namespace's ID."),
        string("token").required().replaces().not_empty().unmapped().doc("What is secured, as the namespace names it."),
    ];
    resource("Permissions in any security namespace.", Secured::Any, ["GenericRead", "ForcePush"], fields)
}

pub(super) fn area() -> Resource<Client> {
    let path = path().example("/${azuredevops_area.name}").doc("The area's path below the project, with slashes.");
    resource("Permissions on an area.", Secured::Area, ["GENERIC_READ", "DELETE"], [project_id(), path])
}

pub(super) fn iteration() -> Resource<Client> {
    let path = path().default("").example("/Iteration 1").doc("The iteration's path below the project, with slashes.");
    resource("Permissions on an iteration.", Secured::Iteration, ["GENERIC_READ", "DELETE"], [project_id(), path])
}

pub(super) fn build_definition() -> Resource<Client> {
    let id = part("build_definition_id", &format::INTEGER)
        .required()
        .refers_to("azuredevops_build_definition", "id")
        .doc("The pipeline's ID.");
    resource("Permissions on a pipeline.", Secured::Pipeline, ["ViewBuilds", "QueueBuilds"], [project_id(), id])
}

pub(super) fn build_folder() -> Resource<Client> {
    let path = path().required().refers_to("azuredevops_build_folder", "path").doc("The folder's path; `\\` for all.");
    let doc = "Permissions on a folder of pipelines.";
    resource(doc, Secured::PipelineFolder, ["ViewBuilds", "QueueBuilds"], [project_id(), path])
}

pub(super) fn git() -> Resource<Client> {
    let fields = [
        project_id(),
        part("repository_id", &format::UUID)
            .refers_to("azuredevops_git_repository", "id")
            .doc("The repository's ID; unset for all in the project."),
        part("branch_name", &format::NOT_BLANK)
            .requires(&["repository_id"])
            .doc("A branch or a folder of branches, with or without `refs/heads/`."),
    ];
    resource("Permissions on repositories or branches.", Secured::Git, ["GenericRead", "ForcePush"], fields)
}

pub(super) fn library() -> Resource<Client> {
    resource("Permissions on a project's library.", Secured::Library, ["View", "Use"], [project_id()])
}

pub(super) fn process() -> Resource<Client> {
    let id = part("process_id", &format::UUID)
        .required()
        .example("adcc42ab-9882-485e-a3ed-7678f01f66bc")
        .example("${azuredevops_workitemtrackingprocess_process.id}")
        .doc("The process's ID.");
    resource("Permissions on a process for work items.", Secured::Process, ["Edit", "Delete"], [id])
}

pub(super) fn project() -> Resource<Client> {
    resource("Permissions on a project.", Secured::Project, ["GENERIC_READ", "DELETE"], [project_id()])
}

pub(super) fn query() -> Resource<Client> {
    let path = path()
        .example("/${azuredevops_workitemquery_folder.name}")
        .doc("The path below Shared Queries, with slashes; unset for all queries in the project.");
    resource("Permissions on work item queries.", Secured::Query, ["Read", "Delete"], [project_id(), path])
}

pub(super) fn service_endpoint() -> Resource<Client> {
    let id = part("serviceendpoint_id", &format::UUID)
        .refers_to("azuredevops_serviceendpoint_azurecr", "id")
        .doc("The connection's ID; unset for all in the project.");
    resource("Permissions on service connections.", Secured::ServiceEndpoint, ["Use", "Create"], [project_id(), id])
}

pub(super) fn service_hook() -> Resource<Client> {
    let examples = ["ViewSubscriptions", "PublishEvents"];
    resource("Permissions on service hooks.", Secured::ServiceHook, examples, [optional_project()])
}

pub(super) fn tagging() -> Resource<Client> {
    resource("Permissions on work item tags.", Secured::Tagging, ["Enumerate", "Delete"], [optional_project()])
}

pub(super) fn variable_group() -> Resource<Client> {
    let id = part("variable_group_id", &format::NOT_BLANK)
        .required()
        .refers_to("azuredevops_variable_group", "id")
        .doc("The variable group's ID.");
    resource("Permissions on a variable group.", Secured::Library, ["View", "Use"], [project_id(), id])
}
