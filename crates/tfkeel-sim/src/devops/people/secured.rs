//! What a new project has of areas, iterations, queries and dashboards, and the built-in processes: enough to make
//! the tokens of their access lists. None of it can be changed.

use serde_json::{Value, json};

use super::subjects::derived;
use crate::devops::context::{Context, listing, same_name};
use crate::devops::processes;
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "5a172953-1b41-49d3-840a-33f79c3ce89f",
        area: "wit",
        resource: "classificationNodes",
        template: "{project}/_apis/{area}/{resource}/{structureGroup}/{*path}",
        release: Release::Released(2),
        routes: &[
            Route::Project("GET wit/classificationnodes/{}", node),
            Route::Project("GET wit/classificationnodes/{}/{}", node),
        ],
    },
    Location {
        id: "a67d190c-c41f-424b-814d-0e906f659301",
        area: "wit",
        resource: "queries",
        template: "{project}/_apis/{area}/{resource}/{*query}",
        release: Release::Released(2),
        routes: &[Route::Project("GET wit/queries/{}", query)],
    },
    Location {
        id: "02cc6a73-5cfb-427d-8c8e-b49fb086e8af",
        area: "processes",
        resource: "processes",
        template: "_apis/work/{resource}/{processTypeId}",
        release: Release::Released(2),
        routes: &[Route::Organization("GET work/processes/{}", process)],
    },
    Location {
        id: "454b3e51-2e6e-48d4-ad81-978154089351",
        area: "Dashboard",
        resource: "Dashboards",
        template: "{project}/{team}/_apis/{area}/{resource}/{dashboardId}",
        release: Release::Preview(3),
        routes: &[Route::Project("GET dashboard/dashboards", |_| Ok(listing([])))],
    },
];

/// A tree of one level, whose IDs are at `key`, or the child of it that is `wanted`.
fn tree(context: &Context, (key, first): (&str, u128), root: &str, children: &[&str], wanted: &str) -> Answer {
    let item = |(name, rank): (&&str, u128)| json!({key: derived(context.project_id(), rank), "name": name, "hasChildren": false});
    // Generated configurations need something to name.
    let sample = (!context.settings.check_references).then_some(&"Sample");
    let children: Vec<Value> = children.iter().chain(sample).zip(first + 1..).map(item).collect();
    let mut root = item((&root, first));
    root.set("hasChildren", !children.is_empty());
    if context.call.parameter("$depth").is_some_and(|depth| depth != "0") && !children.is_empty() {
        root.set("children", children.clone());
    }
    let is_wanted = |item: &Value| wanted.is_empty() || item.is(key, wanted) || same_name(item.text("name"), wanted);
    let missing = || Refusal::new(404, "WorkItemTrackingTreeNodeNotFoundException", format!("There is no {wanted}."));
    [root].into_iter().chain(children).find(is_wanted).map(Reply::ok).ok_or_else(missing)
}

fn node(context: &mut Context) -> Answer {
    let (first, children): (_, &[&str]) = match context.argument(0).to_lowercase().as_str() {
        "areas" => (16, &[]),
        _ => (32, &["Iteration 1", "Iteration 2", "Iteration 3"]),
    };
    tree(context, ("identifier", first), context.project.text("name"), children, context.argument(1))
}

fn query(context: &mut Context) -> Answer {
    tree(context, ("id", 48), "Shared Queries", &[], context.argument(0))
}

fn process(context: &mut Context) -> Answer {
    let missing = || Refusal::new(404, "ProcessNotFoundByTypeIdException", "VS402362: There is no such process.");
    let process = processes::find(context, context.argument(0)).ok_or_else(missing)?;
    Ok(Reply::ok(json!({
        "typeId": process.text("id"), "name": process.text("name"), "customizationType": "system",
        "parentProcessTypeId": "00000000-0000-0000-0000-000000000000",
    })))
}
