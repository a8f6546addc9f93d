//! Wikis and their pages.

use tfkeel_sdk::{Document, Json, json};
use tfkeel_testkit::driver::{Action, UNKNOWN};

use crate::Organization;

#[tokio::test(start_paused = true)]
async fn no_argument_replaces_a_projects_own_wiki() {
    let organization = Organization::new().await;
    let mut wiki = organization.make("wiki", json!({"name": "Notes", "type": "projectWiki"})).await;
    let mut config = organization.within(json!({"name": "Notes", "type": "projectWiki", "mapped_path": "/docs"}));
    assert_eq!(wiki.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(wiki.apply(&config).await.unwrap(), Action::Nothing);
    assert!(organization.driver.take_diagnostics().iter().any(|warning| warning.detail.contains("has no effect")));

    config.put("project_id", UNKNOWN);
    assert_eq!(wiki.plan(&config).await.unwrap().action, Action::Update);
    config.put("type", "codeWiki");
    assert!(wiki.plan(&config).await.unwrap_err().mentions("delete its pages"));
}

#[tokio::test(start_paused = true)]
async fn a_code_wiki_keeps_others_branches_and_leaves_its_repository() {
    let organization = Organization::new().await;
    organization.simulator.set_reference_checks(false);
    let repository = json!({"name": "web", "initialization": [{"init_type": "Clean"}]});
    let repository = organization.make("git_repository", repository).await;
    let mut config = json!({
        "name": "Docs", "type": "codeWiki", "repository_id": repository.state().text("id"), "mapped_path": "/",
        "version": "v1",
    });
    let mut wiki = organization.make("wiki", config.clone()).await;
    let path = organization.simulator.documents().into_iter().find(|it| it.path.contains("/wikis/")).unwrap().path;
    organization
        .simulator
        .edit_document(&path, |held| held.put("versions", json!([{"version": "old"}, {"version": "v1"}])));
    assert_eq!(wiki.apply(&organization.within(config.clone())).await.unwrap(), Action::Nothing);

    config.put("version", "v2");
    assert_eq!(wiki.apply(&organization.within(config)).await.unwrap(), Action::Update);
    assert_eq!(organization.stored("wikis")[0].at("versions"), &json!([{"version": "v2"}, {"version": "old"}]));
    wiki.destroy().await.unwrap();
    assert_eq!((organization.stored("wikis").len(), organization.stored("repositories").len()), (0, 2));
}

#[tokio::test(start_paused = true)]
async fn a_page_moves_with_those_below_it_and_a_stale_etag_overwrites_nothing() {
    let organization = Organization::new().await;
    let wiki = organization.make("wiki", json!({"name": "Notes", "type": "projectWiki"})).await;
    let at =
        |path: &str| organization.within(json!({"wiki_id": wiki.state().text("id"), "path": path, "content": "a"}));
    let mut parent = organization.make("wiki_page", at("Guide")).await;
    let mut child = organization.make("wiki_page", at("/Guide/Start")).await;
    assert_eq!(parent.apply(&at("/Manual")).await.unwrap(), Action::Update);
    assert_eq!(child.apply(&at("/Manual/Start")).await.unwrap(), Action::Nothing);

    let mut config = at("/Manual");
    config.put("content", "b");
    config.put("etag", "earlier");
    assert!(parent.apply(&config).await.unwrap_err().mentions("412"));
    assert!(organization.stored("pages").iter().all(|page: &Json| page.text("content") == Some("a")));
}

#[tokio::test(start_paused = true)]
async fn a_page_is_followed_when_it_has_moved_and_another_in_its_place_is_left_alone() {
    let organization = Organization::new().await;
    let wiki = organization.make("wiki", json!({"name": "Notes", "type": "projectWiki"})).await;
    let page = |path: &str, content: &str| {
        organization.within(json!({"wiki_id": wiki.state().text("id"), "path": path, "content": content}))
    };
    let mut parent = organization.make("wiki_page", page("/Guide", "a")).await;
    let mut child = organization.make("wiki_page", page("/Guide/Start", "a")).await;
    let mut dropped = organization.make("wiki_page", page("/Guide/End", "a")).await;
    let mut idle = organization.make("wiki_page", page("/Guide/More", "a")).await;

    let planned = child.plan(&page("/Manual/Start", "b")).await.unwrap();
    parent.apply(&page("/Manual", "a")).await.unwrap();
    for path in ["/Guide", "/Guide/End", "/Guide/More"] {
        organization.make("wiki_page", page(path, "other")).await;
    }
    child.carry_out(planned).await.unwrap();
    assert_eq!(child.apply(&page("/Manual/Start", "b")).await.unwrap(), Action::Nothing);
    idle.refresh().await.unwrap();
    assert_eq!(idle.state().text("path"), Some("/Manual/More"));
    dropped.destroy().await.unwrap();
    let has = |path| organization.stored("pages").iter().any(|page| page.text("path") == Some(path));
    assert_eq!((has("/Guide/End"), has("/Manual/End")), (true, false));
}
