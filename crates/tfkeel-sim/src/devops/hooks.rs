//! Subscriptions of service hooks. No event is ever delivered.

use serde_json::{Value, json};

use super::context::{Context, caller, invalid, listing, required};
use super::projects;
use super::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "fc50d02a-849f-41fb-8af1-0a5216103269",
    area: "hooks",
    resource: "Subscriptions",
    template: "_apis/{area}/{resource}/{subscriptionId}",
    release: Release::Released(1),
    routes: &[
        Route::Organization("GET hooks/subscriptions", list),
        Route::Organization("POST hooks/subscriptions", create),
        Route::Organization("GET hooks/subscriptions/{}", read),
        Route::Organization("PUT hooks/subscriptions/{}", replace),
        Route::Organization("DELETE hooks/subscriptions/{}", delete),
    ],
}];

/// Each consumer, its action, and the inputs that it cannot do without.
const CONSUMERS: [(&str, &str, &[&str]); 2] = [
    ("webHooks", "httpRequest", &["url"]),
    ("azureStorageQueue", "enqueue", &["accountName", "accountKey", "queueName", "visiTimeout", "ttl"]),
];
const CONFIDENTIAL: [&str; 2] = ["consumerInputs.accountKey", "consumerInputs.basicAuthPassword"];
const MASK: &str = "********";

fn all<'a>(context: &'a Context) -> impl Iterator<Item = &'a Value> {
    let store = &context.state.store;
    store.list("/projects").flat_map(|project| store.list(&format!("/projects/{}/hooks", project.text("id"))))
}

fn path(hook: &Value) -> String {
    format!("/projects/{}/hooks/{}", hook.text("publisherInputs.projectId"), hook.text("id"))
}

fn existing(context: &Context) -> Result<Value, Refusal> {
    let id = context.argument(0);
    let missing = || Refusal::new(404, "SubscriptionNotFoundException", format!("There is no subscription {id}."));
    all(context).find(|hook| hook.is("id", id)).cloned().ok_or_else(missing)
}

fn masked(hook: &Value) -> Value {
    let mut shown = hook.clone();
    CONFIDENTIAL.iter().filter(|path| hook.has(path)).for_each(|path| shown.set(path, MASK));
    shown
}

fn list(context: &mut Context) -> Answer {
    let filters = ["publisherId", "eventType", "consumerId", "consumerActionId"];
    Ok(listing(all(context).filter(|hook| filters.iter().all(|at| context.passes(at, hook.text(at)))).map(masked)))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(masked(&existing(context)?)))
}

fn create(context: &mut Context) -> Answer {
    save(context, &json!({"id": generate::guid(), "publisherInputs": {"tfsSubscriptionId": generate::guid()}}))
}

fn replace(context: &mut Context) -> Answer {
    save(context, &existing(context)?)
}

fn save(context: &mut Context, earlier: &Value) -> Answer {
    let mut hook = context.call.json_object()?;
    check(context, &hook)?;
    for path in CONFIDENTIAL {
        if hook.text(path) == MASK {
            hook.set(path, earlier.copy(path));
        }
    }
    hook.merge(json!({"id": earlier.text("id"), "status": "enabled", "createdBy": caller()}));
    hook.inherit(earlier, &["publisherInputs.tfsSubscriptionId"]);
    context.state.store.remove(&path(earlier));
    context.state.store.put(&path(&hook), hook.clone());
    Ok(Reply::ok(masked(&hook)))
}

fn check(context: &Context, hook: &Value) -> Result<(), Refusal> {
    let project = required(hook, "publisherInputs.projectId")?;
    let is_by_id = projects::scope(&context.state.store, project)?.is("id", project);
    ensure(is_by_id, 400, "SubscriptionInputException", "projectId must be an id.")?;
    let is_of_pipelines = required(hook, "eventType")?.starts_with("ms.vss-pipelines.");
    let publisher = if is_of_pipelines { "pipelines" } else { "tfs" };
    ensure(hook.is("publisherId", publisher), 400, "SubscriptionInputException", "The publisher has no such event.")?;

    let consumer =
        CONSUMERS.iter().find(|(id, action, _)| hook.is("consumerId", id) && hook.is("consumerActionId", action));
    let (_, _, needed) = consumer.ok_or_else(|| invalid("There is no such consumer or action."))?;
    needed.iter().try_for_each(|input| required(hook, &format!("consumerInputs.{input}")).map(drop))?;
    let mut inputs = hook.fields("consumerInputs").chain(hook.fields("publisherInputs"));
    ensure(inputs.all(|(_, input)| input.is_string()), 400, "SubscriptionInputException", "Every input is a text.")
}

fn delete(context: &mut Context) -> Answer {
    context.state.store.remove(&path(&existing(context)?));
    Ok(Reply::empty(204))
}
