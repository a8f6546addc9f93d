//! `azuredevops_project_pipeline_settings`.

use tfkeel_sdk::prelude::*;

use super::project;
use crate::{
    client::{Client, Method, Route},
    fields::project_id,
    rest::claim,
};

const SETTINGS: Route = Route::new("{project_id}/_apis/build/generalsettings", 1);

/// Our name, the service's, and what it means.
const FLAGS: [(&str, &str, &str); 6] = [
    ("enforce_job_scope", "enforceJobAuthScope", "Whether a pipeline's token reaches only this project."),
    (
        "enforce_job_scope_for_release",
        "enforceJobAuthScopeForReleases",
        "Whether a classic release's token reaches only this project.",
    ),
    (
        "enforce_referenced_repo_scoped_token",
        "enforceReferencedRepoScopedToken",
        "Whether a pipeline's token reaches only the repositories that it names.",
    ),
    ("enforce_settable_var", "enforceSettableVar", "Whether a run can override only the variables that allow it."),
    ("publish_pipeline_metadata", "publishPipelineMetadata", "Whether pipelines record metadata, for checks to use."),
    ("status_badges_are_private", "statusBadgesArePrivate", "Whether status badges need a sign-in."),
];

pub(super) fn resource() -> Resource<Client> {
    let flags = FLAGS.map(|(name, at, doc)| boolean(name).optional_computed().at(at).doc(doc));
    let fields = Block::new([project_id()]).and(flags);
    Resource::new("A project's settings for all its pipelines. A destroy leaves them as they are.", fields, Settings)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_form("PROJECT")
        .exempt(Law::NothingStolen, project::HAS_SETTINGS)
        .exempt(Law::Drift, "Settings cannot be deleted, and a destroy does not know what they were before.")
}

/// The service takes a change that the organization overrides, and answers with what is in force.
fn warn_of_overrides(call: &mut Call, in_force: &Json) {
    for (name, at, _) in FLAGS {
        let Some((wanted, held)) = call.values().at(name).as_bool().zip(in_force.at(at).as_bool()) else { continue };
        if wanted != held && call.changed(name) {
            let detail = format!("{name} is still {held}. Check whether the organization's settings enforce that.");
            call.warn("A setting did not change", detail);
        }
    }
}

struct Settings;

#[async_trait]
impl Lifecycle<Client> for Settings {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let written = client.send(Method::PATCH, &SETTINGS.of(call.values())?, &call.body()?).await;
        let in_force = claim(call, call.required("project_id")?.to_owned(), written)?;
        warn_of_overrides(call, &in_force);
        Ok(in_force)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        client.find(&SETTINGS.of(call.values())?).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let in_force = client.send(Method::PATCH, &SETTINGS.of(call.values())?, &call.updated(&json!({}))?).await?;
        warn_of_overrides(call, &in_force);
        Ok(in_force)
    }

    async fn delete(&self, _client: &Client, _call: &mut Call) -> Result<()> {
        Ok(())
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        project::import_settings(client, call).await
    }
}
