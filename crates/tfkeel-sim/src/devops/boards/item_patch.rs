//! The JSON patch that makes or changes a work item.

use serde_json::{Value, json};

use super::work_items::{self, TO_CHILD, TO_PARENT};
use super::{fields, nodes};
use crate::devops::context::{Context, invalid, required, same_name};
use crate::devops::processes::Type;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

const BROKEN_RULE: &str = "RuleValidationException";

/// `item` with the request's operations.
pub(super) fn applied(context: &Context, kind: &Type, mut item: Value) -> Result<Value, Refusal> {
    let is_patch = context.call.header("content-type").is_some_and(|kind| kind.contains("json-patch+json"));
    ensure(is_patch, 400, "VssRequestContentTypeNotSupportedException", "The body must be a JSON patch.")?;
    let relations = work_items::relations(context, &item);
    for operation in context.call.json()?.items("") {
        let (verb, value) = (operation.text("op"), operation.copy("value"));
        match (verb, operation.text("path").split('/').collect::<Vec<_>>().as_slice()) {
            ("test", ["", "rev"]) => {
                let message = "VS403351: The work item is at another revision.";
                ensure(item.at("rev") == Some(&value), 412, "TestPatchOperationFailedException", message)?;
            }
            ("add" | "replace" | "remove", ["", "fields", name]) => {
                set_field(context, kind, &mut item, (verb, name), value)?
            }
            ("add", ["", "relations", "-"]) => link(context, &mut item, value)?,
            ("remove", ["", "relations", index]) => {
                let link = index.parse().ok().and_then(|index: usize| relations.get(index));
                unlink(&mut item, link.ok_or_else(|| invalid(format!("There is no relation {index}.")))?)?;
            }
            _ => return Err(invalid(format!("The operation {verb} cannot be applied at that path."))),
        }
    }
    let has_title = item.at("fields").is_some_and(|fields| fields.get("System.Title").is_some());
    ensure(has_title, 400, BROKEN_RULE, "TF401320: A work item needs a title.")?;
    Ok(item)
}

fn set_field(
    context: &Context,
    kind: &Type,
    item: &mut Value,
    (verb, name): (&str, &str),
    value: Value,
) -> Result<(), Refusal> {
    let field = match fields::find(context, name) {
        Err(_) if !context.settings.check_references => json!({"referenceName": name}),
        found => found.map_err(|refusal| Refusal { status: 400, ..refusal })?,
    };
    let (name, text) = (field.text("referenceName"), value.scalar(""));
    let refused = || Refusal::new(400, BROKEN_RULE, format!("TF401320: The field {name} cannot have that value."));
    let mut place = |key, root| {
        item.set(key, nodes::at_item_path(&nodes::tree(context), root, &text).ok_or_else(refused)?.copy("id"));
        Ok(())
    };
    let stored = match (name, field.text("type")) {
        ("System.AreaPath", _) => return place("area", nodes::AREAS),
        ("System.IterationPath", _) => return place("iteration", nodes::ITERATIONS),
        ("System.WorkItemType", _) => kind.body.copy("name"),
        ("System.State", _) => {
            let mut states = kind.states(context).into_iter().filter(|state| !state.flag("hidden"));
            states.find(|state| same_name(state.text("name"), &text)).ok_or_else(refused)?.copy("name")
        }
        ("System.Tags", _) => {
            let earlier = item.at("fields").and_then(|fields| fields.get(name)).filter(|_| verb == "add");
            tags(&format!("{};{text}", earlier.map_or("", |tags| tags.text(""))))
        }
        _ if verb == "remove" || value.is_null() || value == "" => Value::Null,
        (_, "integer") => text.parse::<i64>().map_err(|_| refused())?.into(),
        (_, "double") => text.parse::<f64>().map_err(|_| refused())?.into(),
        (_, "boolean") => value.as_bool().or_else(|| text.to_lowercase().parse().ok()).ok_or_else(refused)?.into(),
        (_, "identity") if value.is_string() => json!({"displayName": text.split('@').next(), "uniqueName": text}),
        _ => value,
    };
    item.merge(json!({"fields": {name: stored}}));
    Ok(())
}

/// Sorted, and each only once; null if there are none.
fn tags(text: &str) -> Value {
    let mut tags: Vec<_> = text.split([';', ',']).map(str::trim).filter(|tag| !tag.is_empty()).collect();
    tags.sort_by_key(|tag| tag.to_lowercase());
    tags.dedup_by(|one, other| same_name(one, other));
    Some(tags.join("; ")).filter(|tags| !tags.is_empty()).into()
}

fn link(context: &Context, item: &mut Value, link: Value) -> Result<(), Refusal> {
    let target = required(&link, "url")?.rsplit('/').next().unwrap_or_default();
    match required(&link, "rel")? {
        TO_CHILD => return Err(from_child_only()),
        TO_PARENT => {
            work_items::path(context, target).map_err(|refusal| Refusal { status: 400, ..refusal })?;
            let is_free = work_items::path(context, &item.scalar("parent")).is_err() && target != item.scalar("id");
            ensure(is_free, 400, "WorkItemLinkAddExtraParentException", "TF201036: An item has one other as parent.")?;
            item.set("parent", target.parse::<i64>().ok());
        }
        _ => item.set("links", Value::from_iter(item.items("links").iter().cloned().chain([link]))),
    }
    Ok(())
}

fn unlink(item: &mut Value, link: &Value) -> Result<(), Refusal> {
    match link.text("rel") {
        TO_CHILD => return Err(from_child_only()),
        TO_PARENT => drop(item.unset("parent")),
        _ => item.set("links", Value::from_iter(item.items("links").iter().filter(|other| *other != link).cloned())),
    }
    Ok(())
}

fn from_child_only() -> Refusal {
    invalid("The simulator links a parent and a child only from the child.")
}
