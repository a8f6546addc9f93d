//! What a new repository starts with.

use tfkeel_sdk::prelude::*;

use super::refs::NO_COMMIT;
use crate::{
    client::{Address, Client, Method, Route, malformed, spelling},
    serviceendpoint::endpoint::ENDPOINTS,
};

const ANY_REPOSITORY: Route = Route::new("_apis/git/repositories/{parent_repository_id}", 1);
const PUSHES: Route = Route::new("{project_id}/_apis/git/repositories/{id}/pushes", 2);
const IMPORTS: Route = Route::new("{project_id}/_apis/git/repositories/{id}/importRequests", 1);

pub(super) fn field() -> Field {
    // A repository that was imported into the state, or left empty, holds content that this block did not give it.
    let was_filled = |prior: &Value, _: &Value| {
        prior.text("initialization.init_type").is_some_and(|init_type| init_type != "Uninitialized")
    };
    let for_import = |field: Field| field.requires(&["source_url", "source_type"]).tried_with("init_type", "Import");
    let fields = Block::new([
        string("init_type")
            .required()
            .one_of(&["Clean", "Fork", "Import", "Uninitialized"])
            .replaces_when(was_filled)
            .doc("A first commit, a fork of `parent_repository_id`, a copy of `source_url`, or nothing."),
        for_import(string("source_type"))
            .one_of(&["Git"])
            .required_when("init_type", &["Import"])
            .replaces_when(was_filled)
            .doc("The kind of repository to import."),
        for_import(string("source_url"))
            .default("")
            .format(&format::HTTP_URL)
            .required_when("init_type", &["Import"])
            .replaces_when(was_filled)
            .doc("The repository to import."),
        for_import(string("service_connection_id"))
            .default("")
            .conflicts_with(&["username", "password"])
            .doc("The service connection that gives access to the source."),
        for_import(string("username")).default("").doc("The user name for the source."),
        // Not `sensitive`: upstream does not mark it, and Terraform plans an update when a mark comes or goes.
        for_import(string("password")).write_only("source_url").doc("The password for the source."),
    ]);
    block("initialization", fields.map_fields(Field::unmapped))
        .required()
        .unmapped()
        .exempt(Law::Settles, "The service does not record how a repository began, so an import cannot recover it.")
        .exempt(Law::NothingIgnored, "It is used only while the repository is empty.")
        .doc("What the repository starts with.")
}

/// The repository that a create is to fork, if any.
pub(super) async fn parent(client: &Client, call: &Call) -> Result<Option<Json>> {
    if call.text("initialization.init_type") != Some("Fork") {
        return Ok(None);
    }
    let parent = client.find(&ANY_REPOSITORY.of(call.values())?).await?;
    parent.map(Some).ok_or_else(|| {
        let detail = "parent_repository_id names no repository that is enabled and visible. Check the ID.";
        Error::new("No repository to fork", detail).at("parent_repository_id")
    })
}

/// Gives the `empty` repository at `item` its first commit or its import, and returns it as it then is.
pub(super) async fn fill(client: &Client, call: &Call, item: &Address, empty: Json) -> Result<Json> {
    match call.text("initialization.init_type") {
        Some("Clean") => push_readme(client, call, &empty).await?,
        Some("Import") => import(client, call).await?,
        _ => return Ok(empty),
    }
    client.catch_up(item, has_branch).await
}

pub(super) fn has_branch(repository: &Json) -> bool {
    repository.text("defaultBranch").is_some()
}

async fn push_readme(client: &Client, call: &Call, repository: &Json) -> Result<()> {
    let readme = json!({
        "changeType": "add",
        "item": {"path": "/README.md"},
        "newContent": {"contentType": "rawText", "content": repository.text("project.name").unwrap_or_default()},
    });
    let push = json!({
        "refUpdates": [{"name": call.text("default_branch").unwrap_or("refs/heads/master"), "oldObjectId": NO_COMMIT}],
        "commits": [{"comment": "Initial commit.", "changes": [readme]}],
    });
    match client.send(Method::POST, &PUSHES.of(call.values())?, &push).await {
        // An attempt whose reply was lost has made the branch.
        Err(refusal) if refusal.is_conflict() && refusal.may_have_taken_effect => Ok(()),
        pushed => Ok(pushed.map(drop)?),
    }
}

async fn import(client: &Client, call: &Call) -> Result<()> {
    let Some(connection) = temporary_connection(client, call).await? else {
        return run_import(client, call, call.text("initialization.service_connection_id"), false).await;
    };
    let imported = run_import(client, call, connection.text("id"), true).await;
    if imported.is_err() {
        // It holds the password, and the service removes it only after an import that it has run.
        _ = ENDPOINTS.delete(client, &connection).await;
    }
    imported
}

/// The service takes a password only from a service connection. Returns the values that address it.
async fn temporary_connection(client: &Client, call: &Call) -> Result<Option<Value>> {
    let [username, password, url] =
        ["username", "password", "source_url"].map(|name| call.values().at("initialization").text(name));
    if username.or(password).is_none() {
        return Ok(None);
    }
    let parameters = json!({"username": username.unwrap_or_default(), "password": password.unwrap_or_default()});
    let body = json!({
        "name": format!("Repository import ({})", uuid::Uuid::new_v4()),
        "type": "git",
        "url": url,
        "owner": "library",
        "authorization": {"scheme": "UsernamePassword", "parameters": parameters},
    });
    let (id, _) = ENDPOINTS.create(client, call.values(), body).await?;
    Ok(Some(Value::object([("id", id.into()), ("project_id", call.values().at("project_id").clone())])))
}

async fn run_import(client: &Client, call: &Call, connection: Option<&str>, is_temporary: bool) -> Result<()> {
    let mut request = json!({"parameters": {"gitSource": {"url": call.required("initialization.source_url")?}}});
    if let Some(id) = connection {
        request.put("parameters.serviceEndpointId", id);
        request.put("parameters.deleteServiceEndpointAfterImportIsDone", is_temporary);
    }
    let imports = IMPORTS.of(call.values())?;
    let queued = client.post_once(&imports, &request).await.map_err(|refusal| {
        let mut error = Error::from(refusal);
        error.detail.push_str(" Check source_url, and whether the source needs credentials.");
        error
    })?;
    let id = spelling(queued.at("importRequestId")).ok_or_else(|| malformed(imports.path(), "the import's ID"))?;
    let has_ended = |import: &Json| matches!(import.text("status"), Some("completed" | "failed" | "abandoned"));
    let import = client.poll(&imports.join(&id)?, "the import to end", has_ended).await?;
    if import.text("status") == Some("completed") {
        return Ok(());
    }
    let reason = import.text("detailedStatus.errorMessage").unwrap_or("The service gave no reason.");
    Err(Error::new("The import failed", reason).at("initialization.0.source_url"))
}
