//! Refs, pushes and imports. What commits hold is `git_files`'s job.

use serde_json::{Value, json};
use url::Url;

use super::context::{Context, caller, invalid, listing, required};
use super::route::{Location, Release, Route};
use super::{endpoints, git_files, repositories};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "2d874a60-a811-4f62-9c9f-963a6ea0a55b",
        area: "git",
        resource: "refs",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/{resource}/{*filter}",
        release: Release::Released(1),
        routes: &[
            Route::Either("GET git/repositories/{}/refs", list_refs),
            Route::Either("POST git/repositories/{}/refs", update_refs),
        ],
    },
    Location {
        id: "ea98d07b-3c87-4971-8ede-a613694ffb55",
        area: "git",
        resource: "pushes",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/{resource}/{pushId}",
        release: Release::Released(2),
        routes: &[Route::Either("POST git/repositories/{}/pushes", push)],
    },
    Location {
        id: "01828ddc-3600-4a41-8633-99b3a73a0eb3",
        area: "git",
        resource: "importRequests",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/{resource}/{importRequestId}",
        release: Release::Released(1),
        routes: &[
            Route::Project("POST git/repositories/{}/importRequests", import),
            Route::Project("GET git/repositories/{}/importRequests", list_imports),
            Route::Project("GET git/repositories/{}/importRequests/{}", read_import),
        ],
    },
];

/// Git's name for a commit that is not there.
const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// The commit that a ref points at.
pub(super) fn commit<'a>(repository: &'a Value, name: &str) -> Option<&'a str> {
    repository.at("refs")?.get(name)?.as_str()
}

/// Moves a ref. The first branch of a repository becomes its default.
fn point(repository: &mut Value, name: &str, commit: &str) {
    repository.merge(json!({"refs": {name: Some(commit).filter(|commit| *commit != NO_COMMIT)}}));
    if commit != NO_COMMIT && name.starts_with("refs/heads/") {
        repository.set_default("defaultBranch", name);
    }
}

fn grow(repository: &mut Value, bytes: usize) {
    let size = repository.integer("size").unwrap_or(0);
    repository.set("size", size.saturating_add(i64::try_from(bytes).unwrap_or(i64::MAX)));
}

/// The ref that an update is for, and whether the update knows where that ref is now.
fn target<'a>(repository: &Value, update: &'a Value) -> Result<(&'a str, bool), Refusal> {
    let name = required(update, "name")?;
    let valid = name.starts_with("refs/")
        && !name.contains("..")
        && !name.ends_with(['/', '.'])
        && !name.contains(|letter: char| letter.is_control() || r" ~^:?*[\".contains(letter));
    ensure(valid, 400, "InvalidGitRefNameException", format!("'{name}' is not the name of a Git ref."))?;
    Ok((name, update.is("oldObjectId", commit(repository, name).unwrap_or(NO_COMMIT))))
}

fn list_refs(context: &mut Context) -> Answer {
    let repository = repositories::enabled(context)?;
    let prefix = format!("refs/{}", context.call.parameter("filter").unwrap_or_default());
    let refs = repository.fields("refs").filter(|(name, _)| name.starts_with(&prefix));
    context.page(refs.map(|(name, commit)| json!({"name": name, "objectId": commit, "creator": caller()})).collect())
}

fn update_refs(context: &mut Context) -> Answer {
    let mut repository = repositories::enabled(context)?;
    let mut results = Vec::new();
    for update in context.call.json()?.items("") {
        let (name, current) = target(&repository, update)?;
        if current {
            point(&mut repository, name, required(update, "newObjectId")?);
        }
        let mut result = update.clone();
        let status = if current { "succeeded" } else { "staleOldObjectId" };
        result.merge(json!({"repositoryId": repository.copy("id"), "success": current, "updateStatus": status}));
        results.push(result);
    }
    repositories::save(&mut context.state.store, &repository);
    Ok(listing(results))
}

fn push(context: &mut Context) -> Answer {
    let mut repository = repositories::enabled(context)?;
    let body = context.call.json_object()?;
    let ([update], [first_commit, ..]) = (body.items("refUpdates"), body.items("commits")) else {
        return Err(invalid("A push needs exactly one ref update, and a commit."));
    };
    required(first_commit, "changes.0.item.path")?;
    let (name, current) = target(&repository, update)?;
    ensure(current, 409, "GitReferenceStaleException", format!("TF401028: The ref '{name}' has moved."))?;

    let commit = generate::hex(40);
    git_files::record(&mut repository, update.text("oldObjectId"), &commit, first_commit)?;
    point(&mut repository, name, &commit);
    grow(&mut repository, context.call.body.len());
    repositories::save(&mut context.state.store, &repository);
    let pushed = json!({
        "pushId": context.state.next_number("pushes"),
        "date": generate::now(),
        "pushedBy": caller(),
        "commits": [{"commitId": commit, "comment": first_commit.text("comment")}],
        "refUpdates": [{"name": name, "oldObjectId": update.text("oldObjectId"), "newObjectId": commit}],
        "repository": repositories::present(context, &repository),
    });
    Ok(Reply::json(201, pushed))
}

/// The source is never contacted: every import brings one branch, `main`, and has ended by the next read.
fn import(context: &mut Context) -> Answer {
    let mut repository = repositories::enabled(context)?;
    let body = context.call.json_object()?;
    let source = Url::parse(required(&body, "parameters.gitSource.url")?);
    let is_web_url = source.is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    ensure(is_web_url, 400, "InvalidArgumentValueException", "The source must be an HTTP or HTTPS URL.")?;
    let is_empty = repository.fields("refs").next().is_none();
    ensure(is_empty, 400, "GitImportForbiddenOnNonEmptyRepository", "Only an empty repository takes an import.")?;
    let endpoint = body.text("parameters.serviceEndpointId");
    if !endpoint.is_empty() {
        endpoints::check_reference(context, endpoint)?;
    }

    let id = context.state.next_number("importRequests");
    let mut request = json!({"importRequestId": id, "parameters": body.copy("parameters"), "status": "completed"});
    if let Some(reason) = context.faults.operation_failure(context.call) {
        request.merge(json!({"status": "failed", "detailedStatus": {"errorMessage": reason}}));
    } else {
        point(&mut repository, "refs/heads/main", &generate::hex(40));
        grow(&mut repository, 1024);
        repositories::save(&mut context.state.store, &repository);
    }
    if body.flag("parameters.deleteServiceEndpointAfterImportIsDone") && generate::is_guid(endpoint) {
        context.state.store.remove(&endpoints::FAMILY.path(endpoint));
    }
    context.state.store.put(&format!("{}/{id}", imports(context, &repository)), request.clone());

    let repository = repositories::present(context, &repository);
    let url = format!("{}/importRequests/{id}", repository.text("url"));
    request.merge(json!({"status": "queued", "detailedStatus": null, "repository": repository, "url": url}));
    Ok(Reply::json(201, request))
}

fn list_imports(context: &mut Context) -> Answer {
    Ok(listing(context.state.store.list(&imports(context, &repositories::enabled(context)?)).cloned()))
}

fn read_import(context: &mut Context) -> Answer {
    let request = context.find(&imports(context, &repositories::enabled(context)?), context.argument(1));
    request.map(Reply::ok).ok_or_else(|| Refusal::new(404, "GitImportRequestNotFoundException", "No such import."))
}

fn imports(context: &Context, repository: &Value) -> String {
    context.in_project(&format!("repositories/{}/imports", repository.text("id")))
}
