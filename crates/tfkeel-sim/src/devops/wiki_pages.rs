//! The pages of wikis. They are documents of their own, and not files of the wiki's repository.

use serde_json::{Value, json};

use super::context::{Context, invalid, required, same_name};
use super::route::{Location, Release, Route};
use super::wikis;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "25d3fbc7-fe3d-46cb-b5a5-0b6f79caf27b",
        area: "wiki",
        resource: "pages",
        template: "{project}/_apis/{area}/wikis/{wikiIdentifier}/{resource}/{*path}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET wiki/wikis/{}/pages", read),
            Route::Project("PUT wiki/wikis/{}/pages", put),
            Route::Project("DELETE wiki/wikis/{}/pages", delete),
        ],
    },
    Location {
        id: "ceddcf75-1068-452d-8b13-2d4d76e1f970",
        area: "wiki",
        resource: "pages",
        template: "{project}/_apis/{area}/wikis/{wikiIdentifier}/{resource}/{id}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET wiki/wikis/{}/pages/{}", read),
            Route::Project("PATCH wiki/wikis/{}/pages/{}", edit),
            Route::Project("DELETE wiki/wikis/{}/pages/{}", delete),
        ],
    },
    Location {
        id: "e37bbe71-cbae-49e5-9a4e-949143b9d910",
        area: "wiki",
        resource: "pageMoves",
        template: "{project}/_apis/{area}/wikis/{wikiIdentifier}/{resource}",
        release: Release::Released(1),
        routes: &[Route::Project("POST wiki/wikis/{}/pageMoves", move_page)],
    },
];

fn collection(context: &Context) -> Result<String, Refusal> {
    Ok(format!("{}/pages", wikis::path(&wikis::existing(context)?)))
}

fn rooted(path: &str) -> String {
    format!("/{}", path.trim_matches('/'))
}

fn at(context: &Context, path: &str) -> Result<Value, Refusal> {
    let found =
        context.state.store.list(&collection(context)?).find(|page| same_name(page.text("path"), &rooted(path)));
    found.cloned().ok_or_else(|| missing(path))
}

fn missing(page: &str) -> Refusal {
    Refusal::new(404, "WikiPageNotFoundException", format!("The wiki has no page {page}."))
}

fn queried<'a>(context: &'a Context) -> Result<&'a str, Refusal> {
    context.call.parameter("path").ok_or_else(|| invalid("path is needed."))
}

/// The page that the route names by its ID, or the query by its path.
fn existing(context: &Context) -> Result<Value, Refusal> {
    match context.arguments.get(1) {
        Some(id) => context.find(&collection(context)?, id).ok_or_else(|| missing(id)),
        None => at(context, queried(context)?),
    }
}

/// The page at `path` and those below it.
fn family(context: &Context, path: &str) -> Result<Vec<Value>, Refusal> {
    let is_within = |page: &&Value| format!("{}/", page.text("path")).starts_with(&format!("{path}/"));
    Ok(context.state.store.list(&collection(context)?).filter(is_within).cloned().collect())
}

fn check_free(context: &Context, path: &str) -> Result<(), Refusal> {
    ensure(at(context, path).is_err(), 409, "WikiPageAlreadyExistsException", format!("The page {path} exists."))?;
    let parent = path.rsplit_once('/').unwrap_or_default().0;
    let message = format!("The page {parent} must be made before those below it.");
    ensure(parent.is_empty() || at(context, parent).is_ok(), 404, "WikiAncestorPageNotFoundException", message)
}

fn store(context: &mut Context, page: &Value) -> Result<(), Refusal> {
    context.state.store.put(&format!("{}/{}", collection(context)?, page.scalar("id")), page.clone());
    Ok(())
}

fn reply(status: u16, mut page: Value) -> Reply {
    let version = page.unset("eTag").unwrap_or_default();
    Reply::json(status, page).header("etag", version.to_string())
}

fn read(context: &mut Context) -> Answer {
    let mut page = existing(context)?;
    if !context.call.parameter_is("includeContent", "true") {
        page.set("content", "");
    }
    Ok(reply(200, page))
}

fn put(context: &mut Context) -> Answer {
    if context.call.header("if-match").is_some() {
        return edit(context);
    }
    let path = rooted(queried(context)?);
    check_free(context, &path)?;
    let page = json!({"id": context.state.next_number("pages"), "path": path, "order": 0, "subPages": []});
    write(context, 201, page)
}

fn edit(context: &mut Context) -> Answer {
    let page = existing(context)?;
    let is_current = context.call.header("if-match").is_some_and(|tag| page.is("eTag", tag.trim_matches('"')));
    ensure(is_current, 412, "WikiPageHasConflictsException", "Someone else has changed the page.")?;
    write(context, 200, page)
}

fn write(context: &mut Context, status: u16, mut page: Value) -> Answer {
    page.merge(json!({"content": context.call.json_object()?.text("content"), "eTag": generate::hex(40)}));
    store(context, &page)?;
    Ok(reply(status, page))
}

fn move_page(context: &mut Context) -> Answer {
    let mut body = context.call.json_object()?;
    let (from, to) = (at(context, required(&body, "path")?)?, rooted(required(&body, "newPath")?));
    if !same_name(from.text("path"), &to) {
        check_free(context, &to)?;
    }
    for mut page in family(context, from.text("path"))? {
        page.set("path", page.text("path").replacen(from.text("path"), &to, 1));
        store(context, &page)?;
    }
    body.set("page.path", to);
    Ok(Reply::json(201, body))
}

fn delete(context: &mut Context) -> Answer {
    let page = existing(context)?;
    for gone in family(context, page.text("path"))? {
        context.state.store.remove(&format!("{}/{}", collection(context)?, gone.scalar("id")));
    }
    Ok(reply(200, page))
}
