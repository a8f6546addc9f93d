//! The organization's work item fields. A deleted one is kept, so that it can be restored.

use serde_json::{Value, json};

use crate::devops::context::{Context, escape, invalid, listing, one_of, required, same_name};
use crate::devops::processes::lists;
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "b51fd764-e5c2-4b9b-aaf7-3395cf4bdd94",
    area: "wit",
    resource: "fields",
    template: "{project}/_apis/{area}/{resource}/{fieldNameOrRefName}",
    release: Release::Released(3),
    routes: &[
        Route::Either("GET wit/fields", list),
        Route::Either("POST wit/fields", create),
        Route::Either("GET wit/fields/{}", read),
        Route::Either("PATCH wit/fields/{}", update),
        Route::Either("DELETE wit/fields/{}", delete),
    ],
}];

const COLLECTION: &str = "/fields";

const TYPES: &[&str] = &[
    "string",
    "integer",
    "dateTime",
    "plainText",
    "html",
    "treePath",
    "history",
    "double",
    "guid",
    "boolean",
    "identity",
];

const BUILT_IN: [(&str, &str, &str); 17] = [
    ("System.AreaPath", "Area Path", "treePath"),
    ("System.AssignedTo", "Assigned To", "identity"),
    ("System.CreatedDate", "Created Date", "dateTime"),
    ("System.Description", "Description", "html"),
    ("System.IterationPath", "Iteration Path", "treePath"),
    ("System.Reason", "Reason", "string"),
    ("System.State", "State", "string"),
    ("System.Tags", "Tags", "plainText"),
    ("System.Title", "Title", "string"),
    ("System.WorkItemType", "Work Item Type", "string"),
    ("Microsoft.VSTS.Common.AcceptanceCriteria", "Acceptance Criteria", "html"),
    ("Microsoft.VSTS.Common.Priority", "Priority", "integer"),
    ("Microsoft.VSTS.Common.Severity", "Severity", "string"),
    ("Microsoft.VSTS.Common.ValueArea", "Value Area", "string"),
    ("Microsoft.VSTS.Scheduling.DueDate", "Due Date", "dateTime"),
    ("Microsoft.VSTS.Scheduling.RemainingWork", "Remaining Work", "double"),
    ("Microsoft.VSTS.Scheduling.StoryPoints", "Story Points", "double"),
];

/// The fields that are not deleted.
pub(in crate::devops) fn all<'a>(context: &'a Context) -> impl Iterator<Item = Value> + 'a {
    let built_in = |(reference, name, kind)| json!({"referenceName": reference, "name": name, "type": kind});
    let own = context.state.store.list(COLLECTION).filter(|field| !field.flag("isDeleted")).cloned();
    own.chain(BUILT_IN.into_iter().map(built_in))
}

/// The field with this name or reference name.
pub(in crate::devops) fn find(context: &Context, key: &str) -> Result<Value, Refusal> {
    let is_wanted = |field: &Value| same_name(field.text("referenceName"), key) || same_name(field.text("name"), key);
    all(context).find(is_wanted).ok_or_else(|| missing(key))
}

fn missing(key: &str) -> Refusal {
    Refusal::new(404, "WorkItemTrackingFieldDefinitionNotFoundException", format!("TF51535: There is no field {key}."))
}

fn present(context: &Context, mut field: Value) -> Value {
    let list = lists::find(context, field.text("picklistId")).ok();
    let is_long = ["plainText", "html", "history"].contains(&field.text("type"));
    let (reference, name) = if is_long { ("ContainsWords", "Contains Words") } else { ("Equals", "=") };
    let is_identity = field.is("type", "identity");
    if is_identity {
        field.set("type", "string");
    }
    field.unset("isDeleted");
    field.fill(json!({
        "description": null, "usage": "workItem", "readOnly": false, "isLocked": false, "isQueryable": true,
        "canSortBy": !is_long, "isIdentity": is_identity,
        "isPicklist": list.is_some(), "isPicklistSuggested": list.is_some_and(|list| list.flag("isSuggested")),
        "supportedOperations": [{"referenceName": format!("SupportedOperations.{reference}"), "name": name}],
        "url": context.url(&format!("_apis/wit/fields/{}", escape(field.text("referenceName")))),
    }));
    field
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(all(context).map(|field| present(context, field))))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, find(context, context.argument(0))?)))
}

fn create(context: &mut Context) -> Answer {
    let (body, mut field) = (context.call.json_object()?, json!({}));
    field.inherit(
        &body,
        &["name", "referenceName", "description", "type", "usage", "readOnly", "picklistId", "isLocked"],
    );
    required(&field, "type")?;
    one_of(&mut field, "type", TYPES)?;
    one_of(&mut field, "usage", &["none", "workItem", "workItemLink", "tree", "workItemTypeExtension"])?;
    for key in [required(&field, "referenceName")?, required(&field, "name")?] {
        let message = format!("VS402803: There is a field {key} already.");
        ensure(find(context, key).is_err(), 409, "ProcessFieldAlreadyExistsException", message)?;
    }
    if !field.text("referenceName").contains('.') {
        return Err(invalid("A reference name has at least two parts, with a dot between them."));
    }
    if field.has("picklistId") {
        lists::find(context, field.text("picklistId"))?;
    }
    Ok(save(context, field))
}

fn update(context: &mut Context) -> Answer {
    let (body, key, mut field) = (context.call.json_object()?, context.argument(0), json!({}));
    let restores = body.at("isDeleted") == Some(&Value::Bool(false));
    let earlier = match context.find(COLLECTION, key).filter(|_| restores) {
        Some(deleted) => deleted,
        None => custom(context, key)?,
    };
    field.inherit(&body, &["isLocked"]);
    field.fill(earlier);
    field.unset("isDeleted");
    Ok(save(context, field))
}

fn delete(context: &mut Context) -> Answer {
    let mut field = custom(context, context.argument(0))?;
    field.set("isDeleted", true);
    save(context, field);
    Ok(Reply::empty(204))
}

fn custom(context: &Context, key: &str) -> Result<Value, Refusal> {
    let field = find(context, key)?;
    context.find(COLLECTION, field.text("referenceName")).ok_or_else(|| invalid("A built-in field cannot be changed."))
}

fn save(context: &mut Context, field: Value) -> Reply {
    context.state.store.put(&format!("{COLLECTION}/{}", escape(field.text("referenceName"))), field.clone());
    Reply::ok(present(context, field))
}
