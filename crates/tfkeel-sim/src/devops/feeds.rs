//! Package feeds, with their recycle bin, roles and retention policies. A feed is found only in its own scope.

use serde_json::{Value, json};

use super::context::{Context, invalid, listing, one_of, required, same_name};
use super::people::{graph::patch_of, subjects};
use super::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

const fn location(
    id: &'static str,
    resource: &'static str,
    template: &'static str,
    routes: &'static [Route],
) -> Location {
    Location { id, area: "Packaging", resource, template, release: Release::Released(1), routes }
}

const BY_ID: &str = "{project}/_apis/{area}/{resource}/{feedId}";
const IN_FEED: &str = "{project}/_apis/{area}/Feeds/{feedId}/{resource}";

pub(super) const LOCATIONS: &[Location] = &[
    location(
        "c65009a7-474a-4ad1-8b42-7d852107ef8c",
        "Feeds",
        BY_ID,
        &[
            Route::Either("POST packaging/feeds", create),
            Route::Either("GET packaging/feeds/{}", read),
            Route::Either("PATCH packaging/feeds/{}", update),
            Route::Either("DELETE packaging/feeds/{}", delete),
        ],
    ),
    location(
        "29ba2dad-389a-4661-b5d3-de76397ca05b",
        "FeedChanges",
        BY_ID,
        &[Route::Either("GET packaging/feedChanges/{}", last_change)],
    ),
    location(
        "0cee643d-beb9-41f8-9368-3ada763a8344",
        "FeedRecycleBin",
        BY_ID,
        &[
            Route::Either("GET packaging/feedRecycleBin", list_deleted),
            Route::Either("PATCH packaging/feedRecycleBin/{}", restore),
            Route::Either("DELETE packaging/feedRecycleBin/{}", purge),
        ],
    ),
    location(
        "be8c1476-86a7-44ed-b19d-aec0e9275cd8",
        "Permissions",
        IN_FEED,
        &[
            Route::Either("GET packaging/feeds/{}/permissions", roles),
            Route::Either("PATCH packaging/feeds/{}/permissions", set_roles),
        ],
    ),
    location(
        "ed52a011-0112-45b5-9f9e-e14efffb3193",
        "RetentionPolicies",
        IN_FEED,
        &[
            Route::Either("GET packaging/feeds/{}/retentionPolicies", policy),
            Route::Either("PUT packaging/feeds/{}/retentionPolicies", set_policy),
            Route::Either("DELETE packaging/feeds/{}/retentionPolicies", delete_policy),
        ],
    ),
];

fn collection(context: &Context) -> String {
    if context.project.is_null() { "/feeds".to_owned() } else { context.in_project("feeds") }
}

fn path(context: &Context, feed: &Value) -> String {
    format!("{}/{}", collection(context), feed.text("id"))
}

fn find(context: &Context, name_or_id: &str) -> Option<Value> {
    let is_wanted = |feed: &&Value| feed.is("id", name_or_id) || same_name(feed.text("name"), name_or_id);
    context.state.store.list(&collection(context)).find(is_wanted).cloned()
}

/// The feed that the route names, if it is in the recycle bin or not, as `is_deleted` says.
fn named(context: &Context, is_deleted: bool) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "FeedIdNotFoundException", format!("There is no feed {}.", context.argument(0)));
    find(context, context.argument(0)).filter(|feed| feed.has("deletedDate") == is_deleted).ok_or_else(missing)
}

fn below(context: &Context, tail: &str) -> Result<String, Refusal> {
    Ok(format!("{}/{tail}", path(context, &named(context, false)?)))
}

fn save(context: &mut Context, feed: &Value) {
    context.state.store.put(&path(context, feed), feed.clone());
}

fn create(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let name = required(&body, "name")?;
    let is_valid =
        !name.contains(|letter: char| letter.is_whitespace() || r##"@~;{}'+=,<>|/\?:&$*"#[]%"##.contains(letter));
    ensure(is_valid, 400, "InvalidFeedNameException", format!("'{name}' is not the name of a feed."))?;
    if let Some(other) = find(context, name) {
        let kind =
            if other.has("deletedDate") { "FeedNameNotReleasedException" } else { "FeedNameAlreadyExistsException" };
        return Err(Refusal::new(
            409,
            kind,
            format!("The name {name} is taken, perhaps by a feed in the recycle bin."),
        ));
    }
    let mut feed = json!({"id": generate::guid(), "name": name, "upstreamSources": []});
    if context.project.is_object() {
        feed.set("project", json!({"id": context.project_id(), "name": context.project.text("name")}));
    }
    save(context, &feed);
    Ok(Reply::json(201, feed))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(named(context, false)?))
}

fn update(context: &mut Context) -> Answer {
    let feed = super::owned::changed(context, named(context, false)?, &["description", "upstreamSources"])?;
    save(context, &feed);
    Ok(Reply::ok(feed))
}

fn delete(context: &mut Context) -> Answer {
    let mut feed = named(context, false)?;
    feed.set("deletedDate", generate::now());
    save(context, &feed);
    Ok(Reply::empty(204))
}

fn last_change(context: &mut Context) -> Answer {
    let feed = named(context, true).or(named(context, false))?;
    Ok(Reply::ok(json!({"changeType": if feed.has("deletedDate") { "delete" } else { "addOrUpdate" }, "feed": feed})))
}

fn list_deleted(context: &mut Context) -> Answer {
    Ok(listing(context.state.store.list(&collection(context)).filter(|feed| feed.has("deletedDate")).cloned()))
}

fn restore(context: &mut Context) -> Answer {
    let (mut feed, operations) = (named(context, true)?, patch_of(context)?);
    let restores = |it: &Value| it.is("op", "replace") && it.is("path", "/isDeleted") && it.copy("value") == false;
    ensure(operations.iter().any(restores), 400, "ArgumentException", "Only isDeleted can be replaced, by false.")?;
    feed.unset("deletedDate");
    save(context, &feed);
    Ok(Reply::empty(204))
}

fn purge(context: &mut Context) -> Answer {
    context.state.store.remove(&path(context, &named(context, true)?));
    Ok(Reply::empty(204))
}

fn roles(context: &mut Context) -> Answer {
    let owners = subjects::find(&context.state.store, "displayName", "Project Collection Administrators")?;
    let inherited = json!({
        "role": "administrator", "identityDescriptor": owners.text("identityDescriptor"), "isInheritedRole": true,
    });
    Ok(listing([inherited].into_iter().chain(context.state.store.list(&below(context, "roles")?).cloned())))
}

fn set_roles(context: &mut Context) -> Answer {
    let mut given = context.call.json()?;
    for role in given.items_mut("") {
        one_of(role, "role", &["none", "reader", "collaborator", "contributor", "administrator"])?;
        let descriptor = required(role, "identityDescriptor")?;
        let holder = subjects::find(&context.state.store, "identityDescriptor", descriptor)?;
        let path = below(context, &format!("roles/{}", holder.text("id")))?;
        match required(role, "role")? {
            "none" => drop(context.state.store.remove(&path)),
            name => context.state.store.put(
                &path,
                json!({"role": name, "identityDescriptor": descriptor, "displayName": null, "isInheritedRole": false}),
            ),
        }
    }
    Ok(listing(given.items("").to_vec()))
}

fn policy(context: &mut Context) -> Answer {
    Ok(Reply::ok(context.state.store.get(&below(context, "policies/retention")?).cloned().unwrap_or_default()))
}

fn set_policy(context: &mut Context) -> Answer {
    let (path, policy) = (below(context, "policies/retention")?, context.call.json_object()?);
    policy.integer("countLimit").filter(|count| *count > 0).ok_or_else(|| invalid("countLimit must be positive."))?;
    context.state.store.put(&path, policy.clone());
    Ok(Reply::ok(policy))
}

fn delete_policy(context: &mut Context) -> Answer {
    context.state.store.remove(&below(context, "policies/retention")?);
    Ok(Reply::empty(204))
}
