//! Wikis. Each is stored below its repository, and goes with it; a project's own has a hidden one.

use serde_json::{Value, json};

use super::context::{Context, invalid, listing, one_of, required, same_name};
use super::owned::{changed, refuse_duplicate};
use super::route::{Location, Release, Route};
use super::{git_history, projects, repositories};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "288d122c-dbd4-451d-aa5f-7dbbba070728",
    area: "wiki",
    resource: "wikis",
    template: "{project}/_apis/{area}/{resource}/{wikiIdentifier}",
    release: Release::Released(2),
    routes: &[
        Route::Either("GET wiki/wikis", list),
        Route::Either("POST wiki/wikis", create),
        Route::Either("GET wiki/wikis/{}", read),
        Route::Either("PATCH wiki/wikis/{}", update),
        Route::Either("DELETE wiki/wikis/{}", delete),
    ],
}];

pub(super) fn path(wiki: &Value) -> String {
    format!("/projects/{}/repositories/{}/wikis/{}", wiki.text("projectId"), wiki.text("repositoryId"), wiki.text("id"))
}

/// The wiki that the route's first argument names.
pub(super) fn existing(context: &Context) -> Result<Value, Refusal> {
    let wanted = context.argument(0);
    let found = all(context).into_iter().find(|wiki| wiki.is("id", wanted) || same_name(wiki.text("name"), wanted));
    found.ok_or_else(|| Refusal::new(404, "WikiNotFoundException", format!("There is no wiki {wanted}.")))
}

fn all(context: &Context) -> Vec<Value> {
    let within = |repository| context.state.store.list(&format!("{}/wikis", repositories::path(repository)));
    repositories::visible(context).flat_map(within).cloned().collect()
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(all(context)))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(existing(context)?))
}

fn create(context: &mut Context) -> Answer {
    let mut body = context.call.json_object()?;
    one_of(&mut body, "type", &["projectWiki", "codeWiki"])?;
    context.project = projects::scope(&context.state.store, required(&body, "projectId")?)?;
    let (id, project) = (generate::guid(), context.project_id().to_owned());
    let mut wiki = json!({
        "id": id, "name": body.text("name"), "type": required(&body, "type")?, "projectId": project,
        "url": context.url(&format!("{project}/_apis/wiki/wikis/{id}")),
        "remoteUrl": context.url(&format!("{project}/_wiki/wikis/{id}")),
    });
    refuse_duplicate(&all(context), &wiki, "WikiAlready")?;
    if body.is("type", "codeWiki") {
        let repository = repositories::find(context, required(&body, "repositoryId")?)?;
        let (folder, branch) = (required(&body, "mappedPath")?, required(&body, "version.version")?);
        wiki.merge(
            json!({"repositoryId": repository.text("id"), "mappedPath": folder, "versions": [{"version": branch}]}),
        );
        check_branches(context, &wiki)?;
    } else {
        let is_first = !all(context).iter().any(|other| other.is("type", "projectWiki"));
        ensure(is_first, 409, "WikiAlreadyExistsException", "The project has a wiki of its own already.")?;
        let mut repository = repositories::empty(&project, body.text("name"));
        repository.merge(json!({"id": id, "isHidden": true}));
        repositories::save(&mut context.state.store, &repository);
        wiki.merge(json!({"repositoryId": id, "mappedPath": "/", "versions": [{"version": "wikiMaster"}]}));
    }
    context.state.store.put(&path(&wiki), wiki.clone());
    Ok(Reply::json(201, wiki))
}

fn check_branches(context: &Context, wiki: &Value) -> Result<(), Refusal> {
    let repository = repositories::find(context, wiki.text("repositoryId"))?;
    wiki.items("versions").iter().try_for_each(|version| {
        let branch = required(version, "version")?;
        let is_there = git_history::commit(&repository, &format!("refs/heads/{branch}")).is_some();
        let message = format!("The repository has no branch {branch}.");
        ensure(is_there || !context.settings.check_references, 400, "InvalidArgumentValueException", message)
    })
}

fn update(context: &mut Context) -> Answer {
    let wiki = changed(context, existing(context)?, &["name", "versions"])?;
    if context.call.json_object()?.has("versions") {
        ensure(wiki.is("type", "codeWiki"), 400, "WikiOperationException", "Only a code wiki has versions.")?;
        check_branches(context, &wiki)?;
    }
    let mut siblings = all(context);
    siblings.retain(|other| other.is("projectId", wiki.text("projectId")));
    refuse_duplicate(&siblings, &wiki, "WikiAlready")?;
    context.state.store.put(&path(&wiki), wiki.clone());
    Ok(Reply::ok(wiki))
}

fn delete(context: &mut Context) -> Answer {
    let wiki = existing(context)?;
    if !wiki.is("type", "codeWiki") {
        return Err(invalid("Only a code wiki can be unpublished."));
    }
    context.state.store.remove(&path(&wiki));
    Ok(Reply::ok(wiki))
}
