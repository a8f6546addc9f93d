//! What no declaration says.

use std::collections::BTreeSet;

use tfkeel_azuredevops::client::Method;
use tfkeel_sdk::{Document, Json, Value, json};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::Action;

use crate::Organization;

const KUBERNETES: &str = "azuredevops_serviceendpoint_kubernetes";

fn connection() -> Json {
    json!({
        "service_endpoint_name": "cluster",
        "apiserver_url": "https://cluster.example.test",
        "authorization_type": "Kubeconfig",
        "kubeconfig": [{"kube_config": "contexts: [{name: east}]", "accept_untrusted_certs": false}],
    })
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_claims_our_own_object_and_no_other() {
    let organization = Organization::new().await;
    let config = organization.within(connection());
    let (mut first, mut second) = (organization.driver.resource(KUBERNETES), organization.driver.resource(KUBERNETES));
    organization.simulator.inject(Fault::lose_reply().method(Method::POST));
    first.apply(&config).await.unwrap();

    organization.simulator.inject(Fault::lose_reply().method(Method::POST));
    assert!(second.apply(&config).await.unwrap_err().mentions("already has"));
    assert!(!second.exists());
    let stored = organization.stored("endpoints");
    assert_eq!(stored.iter().map(|endpoint| endpoint.text("id")).collect::<Vec<_>>(), [first.state().text("id")]);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_a_reader_cannot_see_keeps_its_state() {
    let organization = Organization::new().await;
    let (config, mut cluster) = (organization.within(connection()), organization.driver.resource(KUBERNETES));
    cluster.apply(&config).await.unwrap();
    let hide = |endpoint: &mut Json| ["type", "data", "authorization"].iter().for_each(|at| _ = endpoint.take_at(at));
    organization.simulator.inject(Fault::edit_reply(hide));
    assert_eq!(cluster.apply(&config).await.unwrap(), Action::Nothing);
    assert!(organization.driver.take_diagnostics().iter().any(|warning| warning.summary.contains("hidden")));
}

#[tokio::test(start_paused = true)]
async fn a_disabled_repository_is_imported_renamed_and_deleted() {
    let organization = Organization::new().await;
    let mut config =
        organization.within(json!({"name": "web", "disabled": true, "initialization": [{"init_type": "Clean"}]}));
    let mut repository = organization.driver.resource("azuredevops_git_repository");
    repository.apply(&config).await.unwrap();
    let id = repository.state().at("id").clone();

    let mut repository = organization.driver.resource("azuredevops_git_repository");
    repository.import("shop/web", Value::Null).await.unwrap();
    config.put("name", "site");
    assert_eq!(repository.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(repository.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(repository.state().at("id"), &id);
    repository.destroy().await.unwrap();
    assert_eq!(organization.stored("repositories").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_disabled_repository_is_not_taken_for_gone_when_the_listing_lacks_its_id() {
    let organization = Organization::new().await;
    let config = json!({"name": "web", "disabled": true, "initialization": [{"init_type": "Clean"}]});
    let mut repository = organization.driver.resource("azuredevops_git_repository");
    repository.apply(&organization.within(config)).await.unwrap();
    let without_ids = |listing: &mut Json| listing.put("value", json!([{"name": "web"}]));
    organization.simulator.inject(Fault::edit_reply(without_ids).path_contains("git/repositories"));
    assert!(repository.refresh().await.unwrap_err().mentions("each one's ID"));
    assert!(repository.exists());
}

#[tokio::test(start_paused = true)]
async fn files_and_branches_keep_their_state_while_their_repository_is_disabled() {
    let organization = Organization::new().await;
    let web = |disabled: bool| json!({"name": "web", "disabled": disabled, "initialization": [{"init_type": "Clean"}]});
    for (kind, mut config, import_tail) in [
        ("azuredevops_git_repository_file", json!({"file": "a.txt", "content": "text"}), "/a.txt"),
        ("azuredevops_git_repository_branch", json!({"name": "topic", "ref_branch": "master"}), ":topic"),
    ] {
        let mut repository = organization.make("git_repository", web(false)).await;
        let id = repository.state().text("id").unwrap().to_owned();
        config.put("repository_id", id.as_str());
        let mut part = organization.driver.resource(kind);
        part.apply(&config).await.unwrap();
        let before = part.state().clone();
        let warned = || organization.driver.take_diagnostics().iter().any(|it| it.summary.contains("is disabled"));

        repository.apply(&organization.within(web(true))).await.unwrap();
        assert_eq!(part.apply(&config).await.unwrap(), Action::Nothing);
        assert!(warned());
        assert!(part.destroy().await.unwrap_err().mentions("Enable it first"));
        assert_eq!(part.state(), &before);
        let imported = organization.driver.resource(kind).import(&format!("{id}{import_tail}"), Value::Null).await;
        assert!(imported.unwrap_err().mentions("Enable it first"));
        organization.driver.take_diagnostics();

        repository.apply(&organization.within(web(false))).await.unwrap();
        assert_eq!(part.apply(&config).await.unwrap(), Action::Nothing);
        assert!(!warned());

        repository.destroy().await.unwrap();
        part.refresh().await.unwrap();
        assert!(!part.exists());
    }
}

#[tokio::test(start_paused = true)]
async fn teams_are_listed_to_the_end_unless_top_is_set() {
    let organization = Organization::new().await;
    for number in 0..102 {
        organization.make("team", json!({"name": format!("team {number}")})).await;
    }
    // The project has a team of its own.
    for (config, expected) in [(json!({}), 103), (json!({"top": 100}), 100), (json!({"top": 101}), 101)] {
        let found = organization.driver.read_data("azuredevops_teams", &organization.within(config)).await.unwrap();
        let teams = found.at("teams").items();
        let ids: BTreeSet<_> = teams.iter().map(|team| team.text("id")).collect();
        assert_eq!((teams.len(), ids.len()), (expected, expected));
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_import_gives_its_reason_and_leaves_no_password_behind() {
    let organization = Organization::new().await;
    let source = json!({"init_type": "Import", "source_type": "Git", "source_url": "https://git.example.test/web", "password": "hunter2"});
    let config = organization.within(json!({"name": "web", "initialization": [source]}));
    let mut repository = organization.driver.resource("azuredevops_git_repository");
    organization
        .simulator
        .inject(Fault::error(400, "GitImportException", "No such source.").path_contains("importRequests"));
    assert!(repository.apply(&config).await.unwrap_err().mentions("No such source."));
    assert!(repository.exists());
    assert_eq!(organization.stored("endpoints"), Vec::<Json>::new());
}

#[tokio::test(start_paused = true)]
async fn a_trigger_with_nothing_switched_on_is_no_trigger() {
    let organization = Organization::new().await;
    let repository = json!({"repo_type": "GitHub", "repo_id": "shop/web", "yml_path": "ci.yml"});
    let mut config =
        organization.within(json!({"name": "ci", "repository": [repository], "ci_trigger": [{"use_yaml": true}]}));
    let mut pipeline = organization.driver.resource("azuredevops_build_definition");
    pipeline.apply(&config).await.unwrap();
    assert_eq!(organization.stored("definitions")[0].items("triggers").len(), 1);

    config.put("ci_trigger[0].use_yaml", false);
    assert_eq!(pipeline.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(pipeline.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(organization.stored("definitions")[0].items("triggers").len(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_vault_is_searched_as_deep_as_asked_and_can_be_left_again() {
    let organization = Organization::new().await;
    let mut endpoint = organization.driver.resource(KUBERNETES);
    endpoint.apply(&organization.within(connection())).await.unwrap();
    ["a", "b", "c"].iter().for_each(|name| organization.simulator.add_key_vault_secret("vault", name));
    organization.simulator.set_page_size(1);
    let vault = json!({"name": "vault", "service_endpoint_id": endpoint.state().text("id"), "search_depth": 1});
    let mut config = organization.within(json!({"name": "keys", "key_vault": [vault], "variable": [{"name": "c"}]}));
    let mut group = organization.driver.resource("azuredevops_variable_group");
    assert!(group.apply(&config).await.unwrap_err().mentions("search_depth"));

    config.put("key_vault[0].search_depth", 2);
    group.apply(&config).await.unwrap();
    assert!(organization.stored("variablegroups")[0].flag("variables.c.isSecret"));

    config.take_at("key_vault");
    assert_eq!(group.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(group.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(organization.stored("variablegroups")[0].at("variables"), &json!({"c": {"value": ""}}));
}

#[tokio::test(start_paused = true)]
async fn a_grant_that_a_reader_cannot_see_keeps_its_state_and_a_revoked_one_is_drift() {
    let organization = Organization::new().await;
    for (name, config) in [
        ("variable_group", json!({"name": "shared", "allow_access": true, "variable": [{"name": "a"}]})),
        ("secure_file", json!({"name": "key", "allow_access": true, "content": "text"})),
    ] {
        let (mut managed, config) = (organization.make(name, config.clone()).await, organization.within(config));
        organization.simulator.inject(Fault::status(403).path_contains("authorizedresources"));
        assert_eq!(managed.apply(&config).await.unwrap(), Action::Nothing);
        assert!(organization.driver.take_diagnostics().iter().any(|warning| warning.summary.contains("allow_access")));

        let revoked = Fault::reply(200, "application/json", r#"{"value": []}"#);
        organization.simulator.inject(revoked.path_contains("authorizedresources"));
        assert_eq!(managed.apply(&config).await.unwrap(), Action::Update);
    }
}
