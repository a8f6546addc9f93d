//! Commits and their files. A repository's `commits` hold, for each that was pushed, its whole tree.

use serde_json::{Value, json};

use super::context::{Context, caller, invalid, listing, required};
use super::route::{Location, Release, Route};
use super::{git_history, repositories};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "fb93c0db-47ed-4a31-8c20-47552878fb44",
        area: "git",
        resource: "items",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/{resource}/{*path}",
        release: Release::Released(1),
        routes: &[Route::Either("GET git/repositories/{}/items", read_item)],
    },
    Location {
        id: "c2570c3b-5b3f-41b8-98bf-5407bfde8d58",
        area: "git",
        resource: "commits",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/{resource}/{commitId}",
        release: Release::Released(1),
        routes: &[
            Route::Either("GET git/repositories/{}/commits", list_commits),
            Route::Either("GET git/repositories/{}/commits/{}", read_commit),
        ],
    },
    Location {
        id: "d5b216de-d8d5-4d32-ae76-51df755b16d3",
        area: "git",
        resource: "branchStats",
        template: "{project}/_apis/{area}/repositories/{repositoryId}/stats/branches",
        release: Release::Released(1),
        routes: &[Route::Either("GET git/repositories/{}/stats/branches", read_branch)],
    },
];

fn stored<'a>(repository: &'a Value, id: &str) -> Option<&'a Value> {
    repository.at("commits")?.get(id)
}

fn rooted(path: &str) -> String {
    format!("/{}", path.trim_start_matches('/'))
}

fn missing_item(path: &str) -> Refusal {
    Refusal::new(404, "GitItemNotFoundException", format!("TF401174: The item '{path}' could not be found."))
}

/// Adds the `pushed` commit under `id`, on top of `parent`.
pub(super) fn record(repository: &mut Value, parent: &str, id: &str, pushed: &Value) -> Result<(), Refusal> {
    let files = stored(repository, parent).and_then(|parent| parent.at("files")?.as_object());
    let mut files = files.cloned().unwrap_or_default();
    for change in pushed.items("changes") {
        let path = rooted(required(change, "item.path")?);
        let was_there = files.remove(&path).is_some();
        if change.is("changeType", "add") {
            ensure(!was_there, 400, "InvalidArgumentValueException", format!("The path '{path}' exists already."))?;
        } else if !was_there {
            return Err(invalid(format!("The path '{path}' does not exist at that commit.")));
        }
        if !change.is("changeType", "delete") {
            files.insert(path, json!({"content": change.text("newContent.content"), "commitId": id}));
        }
    }
    let person = |role: &str| {
        let given = |part, usual| {
            Some(pushed.text(&format!("{role}.{part}")))
                .filter(|it| !it.is_empty())
                .map_or_else(|| caller().copy(usual), Value::from)
        };
        json!({"name": given("name", "displayName"), "email": given("email", "uniqueName")})
    };
    let commit = json!({
        "comment": pushed.text("comment"), "author": person("author"), "committer": person("committer"), "files": files,
    });
    repository.merge(json!({"commits": {id: commit}}));
    Ok(())
}

fn present(repository: &Value, id: &str) -> Value {
    let mut commit = stored(repository, id).cloned().unwrap_or_else(|| json!({}));
    commit.merge(json!({"commitId": id, "files": null}));
    commit
}

/// The commit that the query's version `descriptor` names.
fn resolve<'a>(context: &Context, repository: &'a Value, descriptor: &str) -> Result<&'a str, Refusal> {
    let kind = if context.call.parameter_is(&format!("{descriptor}.versionType"), "tag") { "tags" } else { "heads" };
    let name = context.call.parameter(&format!("{descriptor}.version")).map(|name| format!("refs/{kind}/{name}"));
    tip(repository, name.as_deref().unwrap_or(repository.text("defaultBranch")))
}

fn tip<'a>(repository: &'a Value, name: &str) -> Result<&'a str, Refusal> {
    let missing = || Refusal::new(404, "GitUnresolvableToCommitException", format!("TF401175: There is no {name}."));
    git_history::commit(repository, name).ok_or_else(missing)
}

fn read_item(context: &mut Context) -> Answer {
    let repository = repositories::enabled(context)?;
    let path = rooted(context.call.parameter("path").unwrap_or_default());
    let commit = stored(&repository, resolve(context, &repository, "versionDescriptor")?);
    let mut item = commit.and_then(|it| it.at("files")?.get(&path)).cloned().ok_or_else(|| missing_item(&path))?;
    item.merge(json!({"path": path, "gitObjectType": "blob"}));
    if !context.call.parameter_is("includeContent", "true") {
        item.unset("content");
    }
    Ok(Reply::ok(item))
}

/// Only the newest is listed.
fn list_commits(context: &mut Context) -> Answer {
    let repository = repositories::enabled(context)?;
    Ok(listing([present(&repository, resolve(context, &repository, "searchCriteria.itemVersion")?)]))
}

fn read_commit(context: &mut Context) -> Answer {
    let (repository, id) = (repositories::enabled(context)?, context.argument(1));
    ensure(stored(&repository, id).is_some(), 404, "GitCommitDoesNotExistException", "There is no such commit.")?;
    Ok(Reply::ok(present(&repository, id)))
}

fn read_branch(context: &mut Context) -> Answer {
    let (repository, name) = (repositories::enabled(context)?, context.call.parameter("name").unwrap_or_default());
    let commit = present(&repository, tip(&repository, &format!("refs/heads/{name}"))?);
    Ok(Reply::ok(json!({"name": name, "commit": commit})))
}
