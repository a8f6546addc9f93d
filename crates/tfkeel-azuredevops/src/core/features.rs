//! The services that a project has switched on.

use tfkeel_sdk::prelude::*;

use crate::client::{Client, Method, Refusal, Route};

const STATES: Route = Route::new("_apis/FeatureManagement/FeatureStates/host/project", 1);
const QUERY: Route = Route::new("_apis/FeatureManagement/FeatureStatesQuery", 1);

/// Our names, and the service's.
const FEATURES: [(&str, &str); 5] = [
    ("artifacts", "ms.azure-artifacts.feature"),
    ("boards", "ms.vss-work.agile"),
    ("pipelines", "ms.vss-build.pipelines"),
    ("repositories", "ms.vss-code.version-control"),
    ("testplans", "ms.vss-test-web.test"),
];

pub(super) fn field() -> Field {
    string_map("features")
        .one_of(&["enabled", "disabled"])
        .not_sent()
        .exempt(Law::Settles, "Only the features that it names are managed, so an import finds none.")
        .example(json!({"boards": "disabled"}))
        .example(json!({"artifacts": "disabled", "pipelines": "enabled"}))
        .doc("`enabled` or `disabled` for `artifacts`, `boards`, `pipelines`, `repositories` or `testplans`.")
}

pub(super) fn check_names(resource: &Value, report: &mut Report<'_>) {
    let names = FEATURES.map(|(name, _)| name);
    for (name, _) in resource.at("features").entries().filter(|(name, _)| !names.contains(name)) {
        report.error("features", format!("has the key {name:?}. The features are `{}`.", names.join("`, `")));
    }
}

/// The states of the features that `held` names.
pub(super) async fn read(client: &Client, project: &str, held: &Value) -> Result<Json, Refusal> {
    if held.is_empty() {
        return Ok(Json::Null);
    }
    let query = json!({"featureIds": FEATURES.map(|(_, id)| id), "scopeValues": {"project": project}});
    let reply = client.send(Method::POST, &QUERY.fixed()?, &query).await?;
    let state = |(name, id): (&'static str, &str)| {
        let held = held.text(name)?;
        Some((name, reply.at("featureStates").get(id).and_then(|feature| feature.text("state")).unwrap_or(held)))
    };
    Ok(FEATURES.into_iter().filter_map(state).collect())
}

/// Sets the features that differ. One that is no longer named is switched on again, as in a new project.
pub(super) async fn write(client: &Client, project: &str, wanted: &Value, prior: &Value) -> Result<(), Refusal> {
    for (name, id) in FEATURES.into_iter().filter(|(name, _)| wanted.text(name) != prior.text(name)) {
        let state = wanted.text(name).unwrap_or("enabled");
        let body = json!({"featureId": id, "state": state, "scope": {"settingScope": "project", "userScoped": false}});
        client.send(Method::PATCH, &STATES.fixed()?.join(project)?.join(id)?, &body).await?;
    }
    Ok(())
}
