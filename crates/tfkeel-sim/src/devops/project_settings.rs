//! A project's properties, and its settings for pipelines.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, listing, required};
use super::people::graph::patch_of;
use super::projects;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Reply};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "4976a71a-4487-49aa-8aab-a1eda469037a",
        area: "core",
        resource: "properties",
        template: "_apis/projects/{projectId}/{resource}",
        release: Release::Preview(1),
        routes: &[
            Route::Organization("GET projects/{}/properties", properties),
            Route::Organization("PATCH projects/{}/properties", set_properties),
        ],
    },
    Location {
        id: "c4aefd19-30ff-405b-80ad-aca021e7242a",
        area: "build",
        resource: "generalSettings",
        template: "{project}/_apis/{area}/{resource}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET build/generalSettings", read_settings),
            Route::Project("PATCH build/generalSettings", update_settings),
        ],
    },
];

fn properties(context: &mut Context) -> Answer {
    context.project = projects::scope(&context.state.store, context.argument(0))?;
    let own = json!({"name": "System.SourceControlGitEnabled", "value": "True"});
    let all = context.state.store.list(&context.in_project("properties")).cloned().chain([own]);
    Ok(listing(all.filter(|property| context.passes("keys", property.text("name")))))
}

fn set_properties(context: &mut Context) -> Answer {
    context.project = projects::scope(&context.state.store, context.argument(0))?;
    for operation in patch_of(context)? {
        let name = required(&operation, "path")?.strip_prefix('/').filter(|name| !name.contains('/'));
        let name = name.ok_or_else(|| invalid("A path names one property."))?.replace("~1", "/").replace("~0", "~");
        let path = context.in_project(&format!("properties/{}", escape(&name)));
        match operation.text("op") {
            "add" => context.state.store.put(&path, json!({"name": name, "value": operation.copy("value")})),
            "remove" => drop(context.state.store.remove(&path)),
            _ => return Err(invalid("A property can be added or removed.")),
        }
    }
    Ok(Reply::empty(204))
}

fn settings(context: &Context) -> Value {
    context.find(&context.in_project("settings"), "pipelines").unwrap_or_else(|| {
        json!({
            "enforceJobAuthScope": true, "enforceJobAuthScopeForReleases": true, "enforceSettableVar": true,
            "enforceReferencedRepoScopedToken": true, "statusBadgesArePrivate": true, "publishPipelineMetadata": false,
            "disableClassicPipelineCreation": false,
        })
    })
}

fn read_settings(context: &mut Context) -> Answer {
    Ok(Reply::ok(settings(context)))
}

fn update_settings(context: &mut Context) -> Answer {
    let mut settings = settings(context);
    for (name, value) in context.call.json_object()?.fields("").filter(|(_, value)| !value.is_null()) {
        settings.set(name, value.as_bool().ok_or_else(|| invalid(format!("{name} must be true or false.")))?);
    }
    context.state.store.put(&context.in_project("settings/pipelines"), settings.clone());
    Ok(Reply::ok(settings))
}
