//! Git repositories and forks. What is in them is `git_history`'s job.

use serde_json::{Value, json};

use super::context::{Context, check_folder_name, escape, invalid, listing, required, same_name};
use super::projects;
use super::route::{Location, Release, Route};
use crate::account::ORGANIZATION;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "225f7195-f9c7-4d14-ab28-a83f7ff77e1f",
    area: "git",
    resource: "repositories",
    template: "{project}/_apis/{area}/{resource}/{repositoryId}",
    release: Release::Released(1),
    routes: &[
        Route::Either("GET git/repositories", list),
        Route::Either("POST git/repositories", create),
        Route::Either("GET git/repositories/{}", read),
        Route::Either("PATCH git/repositories/{}", update),
        Route::Either("DELETE git/repositories/{}", delete),
    ],
}];

/// A repository as it is stored. `refs` maps the name of each ref to its commit.
pub(super) fn empty(project_id: &str, name: &str) -> Value {
    json!({
        "id": generate::guid(), "name": name, "project": {"id": project_id},
        "size": 0, "isDisabled": false, "isInMaintenance": false, "refs": {},
    })
}

pub(super) fn save(store: &mut Store, repository: &Value) {
    store.put(&path(repository), repository.clone());
}

/// The repository with this ID, or with this name in the request's project; a disabled one too.
pub(super) fn find(context: &Context, name_or_id: &str) -> Result<Value, Refusal> {
    let in_project = context.project.is_object();
    let named = |found: &&Value| found.is("id", name_or_id) || in_project && same_name(found.text("name"), name_or_id);
    visible(context).find(named).cloned().ok_or_else(|| missing(name_or_id))
}

/// The repository that the route's first argument names. A disabled one reads as missing.
pub(super) fn enabled(context: &Context) -> Result<Value, Refusal> {
    let repository = find(context, context.argument(0))?;
    if repository.flag("isDisabled") { Err(missing(context.argument(0))) } else { Ok(repository) }
}

pub(super) fn present(context: &Context, repository: &Value) -> Value {
    let project = projects::find(&context.state.store, repository.text("project.id")).unwrap_or_default();
    let (project_name, name) = (escape(project.text("name")), escape(repository.text("name")));
    let web_url = context.url(&format!("{project_name}/_git/{name}"));
    let mut reply = repository.clone();
    reply.merge(json!({
        "refs": null,
        "commits": null,
        "isHidden": null,
        "parentRepository": null,
        "project": projects::reference(context, &project),
        "url": context.url(&format!("{}/_apis/git/repositories/{}", project.text("id"), repository.text("id"))),
        "remoteUrl": web_url,
        "webUrl": web_url,
        "sshUrl": format!("git@{}:v3/{ORGANIZATION}/{project_name}/{name}", context.call.host),
    }));
    if context.call.parameter_is("includeParent", "true") {
        reply.inherit(repository, &["parentRepository"]);
    }
    reply
}

pub(super) fn path(repository: &Value) -> String {
    format!("/projects/{}/repositories/{}", repository.text("project.id"), repository.text("id"))
}

fn missing(name_or_id: &str) -> Refusal {
    Refusal::new(404, "GitRepositoryNotFoundException", format!("TF401019: There is no Git repository {name_or_id}."))
}

fn all(store: &Store) -> impl Iterator<Item = &Value> {
    store.list("/projects").flat_map(|project| store.list(&format!("/projects/{}/repositories", project.text("id"))))
}

/// The repositories of the request's project, or of all projects if it names none.
pub(super) fn visible<'a>(context: &'a Context) -> impl Iterator<Item = &'a Value> {
    all(&context.state.store).filter(|found| context.project.is_null() || found.is("project.id", context.project_id()))
}

fn list(context: &mut Context) -> Answer {
    let is_shown = |found: &&Value| !found.flag("isHidden") || context.call.parameter_is("includeHidden", "true");
    Ok(listing(visible(context).filter(is_shown).map(|repository| present(context, repository))))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, &enabled(context)?)))
}

fn create(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    if context.project.is_null() {
        context.project = projects::scope(&context.state.store, required(&body, "project.id")?)?;
    }
    let agree = !body.has("project.id") || body.is("project.id", context.project_id());
    ensure(agree, 400, "InvalidArgumentValueException", "The body names another project than the URL.")?;

    let mut repository = empty(context.project_id(), required(&body, "name")?);
    check_name(context, &repository)?;
    if body.has("parentRepository") {
        let parent_id = required(&body, "parentRepository.id")?;
        let parent = all(&context.state.store).find(|found| found.is("id", parent_id));
        let parent = parent.ok_or_else(|| missing(parent_id))?;
        repository.merge(json!({
            "isFork": true,
            "size": parent.copy("size"),
            "refs": parent.copy("refs"),
            "commits": parent.copy("commits"),
            "defaultBranch": parent.copy("defaultBranch"),
            "parentRepository": {"id": parent.copy("id"), "name": parent.copy("name"), "project": parent.copy("project")},
        }));
    }
    save(&mut context.state.store, &repository);
    Ok(Reply::json(201, present(context, &repository)))
}

fn update(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let mut repository = if body.has("isDisabled") { find(context, context.argument(0))? } else { enabled(context)? };
    if body.has("name") {
        repository.set("name", body.text("name"));
        check_name(context, &repository)?;
    }
    if body.has("isDisabled") {
        repository.set("isDisabled", body.flag("isDisabled"));
    }
    match body.text("defaultBranch") {
        "" => {}
        branch if branch.starts_with("refs/heads/") => repository.set("defaultBranch", branch),
        _ => return Err(invalid("defaultBranch must start with refs/heads/.")),
    }
    save(&mut context.state.store, &repository);
    Ok(Reply::ok(present(context, &repository)))
}

fn delete(context: &mut Context) -> Answer {
    ensure(generate::is_guid(context.argument(0)), 400, "ArgumentException", "A repository is deleted by its id.")?;
    let path = path(&enabled(context)?);
    context.state.store.remove(&path);
    Ok(Reply::empty(204))
}

fn check_name(context: &Context, repository: &Value) -> Result<(), Refusal> {
    let name = repository.text("name");
    check_folder_name(name, "InvalidGitRepositoryNameException")?;
    let mut siblings = context.state.store.list(&format!("/projects/{}/repositories", repository.text("project.id")));
    let taken = siblings.any(|other| same_name(other.text("name"), name) && !other.is("id", repository.text("id")));
    let message = format!("TF400948: A Git repository with the name {name} exists already.");
    ensure(!taken, 409, "GitRepositoryNameAlreadyExistsException", message)
}
