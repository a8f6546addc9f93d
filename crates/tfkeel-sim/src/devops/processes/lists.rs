//! Picklists.

use serde_json::{Value, json};

use super::parts::patched;
use crate::devops::boards::fields;
use crate::devops::context::{Context, invalid, listing, one_of, required};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "01e15468-e27c-4e20-a974-bd957dcccebc",
    area: "processes",
    resource: "lists",
    template: "_apis/work/{area}/{resource}/{listId}",
    release: Release::Released(1),
    routes: &[
        Route::Organization("GET work/processes/lists", list),
        Route::Organization("POST work/processes/lists", create),
        Route::Organization("GET work/processes/lists/{}", read),
        Route::Organization("PUT work/processes/lists/{}", update),
        Route::Organization("DELETE work/processes/lists/{}", delete),
    ],
}];

const COLLECTION: &str = "/picklists";

pub(in crate::devops) fn find(context: &Context, id: &str) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "WorkItemPickListNotFoundException", format!("There is no picklist {id}."));
    context.find(COLLECTION, id).ok_or_else(missing)
}

fn present(context: &Context, mut list: Value) -> Value {
    list.set("url", context.url(&format!("_apis/work/processes/lists/{}", list.text("id"))));
    list
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(context.state.store.list(COLLECTION).map(|list| {
        let mut summary = present(context, list.clone());
        summary.unset("items");
        summary
    })))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(present(context, find(context, context.argument(0))?)))
}

fn create(context: &mut Context) -> Answer {
    let new = json!({"id": generate::guid(), "type": "String", "isSuggested": false});
    save(context, patched(context, new, &["name", "type", "items", "isSuggested"])?)
}

fn update(context: &mut Context) -> Answer {
    save(context, patched(context, find(context, context.argument(0))?, &["name", "items", "isSuggested"])?)
}

fn delete(context: &mut Context) -> Answer {
    let list = find(context, context.argument(0))?;
    let is_used = fields::all(context).any(|field| field.is("picklistId", list.text("id")));
    ensure(!is_used, 400, "WorkItemPickListInUseException", "A field uses the picklist.")?;
    context.state.store.remove(&format!("{COLLECTION}/{}", list.text("id")));
    Ok(Reply::empty(204))
}

fn save(context: &mut Context, mut list: Value) -> Answer {
    required(&list, "name")?;
    one_of(&mut list, "type", &["String", "Integer"])?;
    let fits = |item: &Value| list.is("type", "String") || item.scalar("").parse::<i32>().is_ok();
    if !list.items("items").iter().all(fits) {
        return Err(invalid("An item is not of the picklist's type."));
    }
    context.state.store.put(&format!("{COLLECTION}/{}", list.text("id")), list.clone());
    Ok(Reply::ok(present(context, list)))
}
