//! The built-in work item processes.

use serde_json::{Value, json};

use super::context::{Context, listing};
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "93878975-88c5-4e6a-8abb-7ddd77a8a7d8",
    area: "core",
    resource: "processes",
    template: "_apis/process/{resource}/{processId}",
    release: Release::Released(1),
    routes: &[
        Route::Organization("GET process/processes", list),
        Route::Organization("GET process/processes/{}", read),
    ],
}];

const PROCESSES: [(&str, &str); 4] = [
    ("adcc42ab-9882-485e-a3ed-7678f01f66bc", "Agile"),
    ("b8a3a935-7e91-48b8-a94c-606d37c3e9f2", "Basic"),
    ("27450541-8e31-4150-9947-dc59f998fc01", "CMMI"),
    ("6b724908-ef14-45cf-84f8-768b5384da45", "Scrum"),
];

pub(super) fn find(context: &Context, id: &str) -> Option<Value> {
    all(context).find(|process| process.is("id", id))
}

fn all(context: &Context) -> impl Iterator<Item = Value> {
    PROCESSES.into_iter().map(|(id, name)| {
        let url = context.url(&format!("_apis/process/processes/{id}"));
        json!({"id": id, "name": name, "description": "", "isDefault": name == "Agile", "type": "system", "url": url})
    })
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(all(context)))
}

fn read(context: &mut Context) -> Answer {
    let missing = || Refusal::new(404, "ProcessNotFoundByTypeIdException", "VS402362: There is no such process.");
    find(context, context.argument(0)).map(Reply::ok).ok_or_else(missing)
}
