//! Queueing a run of a definition. Runs are recorded, and never start.

use serde_json::{Value, json};

use super::context::Context;
use super::route::{Location, Release, Route};
use super::{definitions, git_history, repositories};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "0cd358e1-9217-4d94-8269-1c1ee6f93dcf",
        area: "build",
        resource: "builds",
        template: "{project}/_apis/{area}/{resource}/{buildId}",
        release: Release::Released(7),
        routes: &[Route::Project("POST build/builds", queue_build)],
    },
    Location {
        id: "7859261e-d2e9-4a68-b820-a5d84cc5bb3d",
        area: "pipelines",
        resource: "runs",
        template: "{project}/_apis/{area}/{pipelineId}/{resource}/{runId}",
        release: Release::Released(1),
        routes: &[Route::Project("POST pipelines/{}/runs", run_pipeline)],
    },
];

fn queue_build(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let definition = definitions::find(context, &body.scalar("definition.id"))?;
    Ok(Reply::ok(queue(context, &definition, body.text("sourceBranch"))?))
}

fn run_pipeline(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let definition = definitions::find(context, context.argument(0))?;
    let build = queue(context, &definition, body.text("resources.repositories.self.refName"))?;
    Ok(Reply::ok(json!({
        "id": build.copy("id"),
        "name": build.copy("buildNumber"),
        "state": "inProgress",
        "createdDate": build.copy("queueTime"),
        "pipeline": {"id": definition.copy("id"), "name": definition.copy("name"), "folder": definition.copy("path")},
    })))
}

fn queue(context: &mut Context, definition: &Value, branch: &str) -> Result<Value, Refusal> {
    let enabled = !definition.is("queueStatus", "disabled");
    ensure(enabled, 400, "DefinitionDisabledException", "The definition is disabled.")?;
    let branch = if branch.is_empty() { definition.text("repository.defaultBranch") } else { branch };
    let branch = if branch.starts_with("refs/") { branch.to_owned() } else { format!("refs/heads/{branch}") };
    if let Ok(repository) = repositories::find(context, definition.text("repository.id")) {
        let exists = git_history::commit(&repository, &branch).is_some();
        ensure(exists, 400, "PipelineValidationException", format!("The repository has no ref {branch}."))?;
    }

    let id = context.state.next_number("builds");
    let build = json!({
        "id": id, "buildNumber": id.to_string(), "status": "notStarted", "sourceBranch": branch,
        "queueTime": generate::now(), "definition": definitions::reference(context, definition),
    });
    let path = context.in_project(&format!("definitions/{}/builds/{id}", definition.scalar("id")));
    context.state.store.put(&path, build.clone());
    Ok(build)
}
