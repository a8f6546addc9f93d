//! Which services (boards, repositories, ...) a project has switched on.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, one_of, required};
use super::projects;
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "dd291e43-aa9f-4cee-8465-a93c78e414a4",
        area: "FeatureManagement",
        resource: "FeatureStates",
        template: "_apis/{area}/{resource}/{userScope}/{scopeName}/{scopeValue}/{featureId}",
        release: Release::Preview(1),
        routes: &[
            Route::Organization("GET FeatureManagement/FeatureStates/host/project/{}/{}", read),
            Route::Organization("PATCH FeatureManagement/FeatureStates/host/project/{}/{}", update),
        ],
    },
    Location {
        id: "2b4486ad-122b-400c-ae65-17b6672c1f9d",
        area: "FeatureManagement",
        resource: "FeatureStatesQuery",
        template: "_apis/{area}/{resource}",
        release: Release::Preview(1),
        routes: &[Route::Organization("POST FeatureManagement/FeatureStatesQuery", query)],
    },
    Location {
        id: "f29e997b-c2da-4d15-8380-765788a1a74c",
        area: "FeatureManagement",
        resource: "FeatureStatesQuery",
        template: "_apis/{area}/{resource}/{userScope}/{scopeName}/{scopeValue}",
        release: Release::Preview(1),
        routes: &[Route::Organization("POST FeatureManagement/FeatureStatesQuery/host/project/{}", query)],
    },
];

const FEATURES: &[&str] = &[
    "ms.azure-artifacts.feature",
    "ms.feed.feed",
    "ms.vss-build.pipelines",
    "ms.vss-code.version-control",
    "ms.vss-test-web.test",
    "ms.vss-work.agile",
];

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(state(context, context.argument(0), context.argument(1))?))
}

fn update(context: &mut Context) -> Answer {
    let mut body = context.call.json_object()?;
    // The service's own pages send an enumeration's number.
    if let Some(number) = body.integer("state") {
        body.set("state", if number == 0 { "disabled" } else { "enabled" });
    }
    one_of(&mut body, "state", &["enabled", "disabled", "undefined"])?;
    let mut feature = state(context, context.argument(0), context.argument(1))?;
    feature.set("state", required(&body, "state")?);
    context.state.store.put(&path(context.argument(0), context.argument(1)), feature.clone());
    Ok(Reply::ok(feature))
}

fn query(context: &mut Context) -> Answer {
    let mut body = context.call.json_object()?;
    let project = context.arguments.first().map_or_else(|| required(&body, "scopeValues.project"), |id| Ok(id))?;
    let states = body.items("featureIds").iter().map(|id| {
        let id = id.as_str().ok_or_else(|| invalid("featureIds must be a list of texts."))?;
        Ok((id, state(context, project, id)?))
    });
    let states = states.collect::<Result<Value, Refusal>>()?;
    body.set("featureStates", states);
    Ok(Reply::ok(body))
}

fn state(context: &Context, project_id: &str, feature: &str) -> Result<Value, Refusal> {
    let by_id = projects::scope(&context.state.store, project_id)?.is("id", project_id);
    ensure(by_id, 400, "ArgumentException", "A feature's scope names its project by id.")?;
    let unknown = format!("There is no feature {feature}.");
    ensure(FEATURES.contains(&feature), 404, "ContributedFeatureNotFoundException", unknown)?;
    Ok(context.state.store.get(&path(project_id, feature)).cloned().unwrap_or_else(
        || json!({"featureId": feature, "scope": {"settingScope": "project", "userScoped": false}, "state": "enabled"}),
    ))
}

fn path(project_id: &str, feature: &str) -> String {
    format!("/projects/{project_id}/features/{}", escape(feature))
}
