//! A project's settings and dashboards, and extensions.

use tfkeel_sdk::{Document, Json, Value, json};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::Action;

use crate::Organization;

#[tokio::test(start_paused = true)]
async fn only_configured_pipeline_settings_are_sent_and_a_change_by_hand_is_drift() {
    let organization = Organization::new().await;
    let config = json!({"status_badges_are_private": false});
    let mut settings = organization.make("project_pipeline_settings", config.clone()).await;
    assert_eq!(
        organization.simulator.requests().last().unwrap().json().unwrap(),
        json!({"statusBadgesArePrivate": false})
    );
    assert!(settings.state().flag("enforce_job_scope_for_release"));

    let path = format!("/projects/{}/settings/pipelines", settings.state().text("id").unwrap());
    let enforce = |held: &mut Json| held.put("statusBadgesArePrivate", true);
    assert!(organization.simulator.edit_document(&path, enforce));
    organization.simulator.inject(Fault::edit_reply(enforce).always());
    assert_eq!(settings.apply(&organization.within(config)).await.unwrap(), Action::Update);
    assert!(organization.driver.take_diagnostics().iter().any(|warning| warning.detail.contains("organization's")));
}

#[tokio::test(start_paused = true)]
async fn an_import_of_features_leaves_those_alone_that_are_not_named() {
    let organization = Organization::new().await;
    organization.make("project_features", json!({"features": {"boards": "disabled"}})).await;
    let mut features = organization.driver.resource("azuredevops_project_features");
    features.import("shop", Value::Null).await.unwrap();
    features.apply(&organization.within(json!({"features": {"artifacts": "disabled"}}))).await.unwrap();
    let stored = organization.stored("features");
    assert_eq!(stored.iter().map(|feature| feature.text("state")).collect::<Vec<_>>(), [Some("disabled"); 2]);
}

#[tokio::test(start_paused = true)]
async fn a_project_may_have_no_tags() {
    let organization = Organization::new().await;
    let mut tags = organization.make("project_tags", json!({"tags": ["a/b", "c~1"]})).await;
    tags.refresh().await.unwrap();
    assert_eq!(tags.state().texts("tags").collect::<Vec<_>>(), ["a/b", "c~1"]);
    let none = organization.within(json!({"tags": []}));
    assert_eq!(tags.apply(&none).await.unwrap(), Action::Update);
    assert_eq!(tags.apply(&none).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_dashboard_keeps_its_widgets() {
    let organization = Organization::new().await;
    let mut board = organization.make("dashboard", json!({"name": "Health"})).await;
    let ids = ["project_id", "id"].map(|name| board.state().text(name).unwrap());
    let (path, widgets) = (format!("/projects/{}/dashboards/{}", ids[0], ids[1]), json!([{"name": "Builds"}]));
    assert!(organization.simulator.edit_document(&path, |held| held.put("widgets", widgets.clone())));
    assert_eq!(board.apply(&organization.within(json!({"name": "State"}))).await.unwrap(), Action::Update);
    assert_eq!(organization.stored("dashboards")[0].at("widgets"), &widgets);
}

#[tokio::test(start_paused = true)]
async fn an_extension_starts_disabled_and_is_read_among_other_flags() {
    let organization = Organization::new().await;
    let config = json!({"publisher_id": "acme", "extension_id": "tool", "disabled": true});
    let mut extension = organization.driver.resource("azuredevops_extension");
    extension.apply(&config).await.unwrap();
    assert_eq!(organization.stored("acme")[0].text("installState.flags"), Some("disabled"));
    organization.simulator.inject(Fault::edit_reply(|held| held.put("installState.flags", "trusted, disabled")));
    assert_eq!(extension.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_plan_that_replaces_a_project_says_what_is_lost() {
    let organization = Organization::new().await;
    let planned = organization.project.plan(&json!({"name": "shop", "work_item_template": "Scrum"})).await.unwrap();
    assert_eq!(planned.action, Action::Replace);
    assert!(organization.driver.take_diagnostics().iter().any(|warning| warning.detail.contains("its repositories")));
}
