//! Scenarios of pipelines' resources and of repositories' content, which generated values do not reach.

use tfkeel_sdk::{Document, Json, Value, json};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::{Action, Managed};

use crate::Organization;

async fn made(organization: &Organization, name: &str, config: &Json) -> Managed {
    let mut managed = organization.driver.resource(&format!("azuredevops_{name}"));
    managed.apply(config).await.unwrap();
    managed
}

async fn repository(organization: &Organization) -> String {
    let config = organization.within(json!({"name": "web", "initialization": [{"init_type": "Clean"}]}));
    made(organization, "git_repository", &config).await.state().text("id").unwrap().to_owned()
}

#[tokio::test(start_paused = true)]
async fn a_write_only_secret_is_sent_only_with_a_new_version() {
    let organization = Organization::new().await;
    let secret = json!({"name": "TOKEN", "value_wo": "first", "value_wo_version": 1});
    let mut config = organization.within(json!({"name": "keys", "secret_variable": [secret]}));
    let mut group = made(&organization, "variable_group", &config).await;
    let variables = || organization.stored("variablegroups")[0].at("variables").clone();
    assert!(!group.state().to_json().to_string().contains("first"));

    config.put("secret_variable[0].value_wo", "second");
    assert_eq!(group.apply(&config).await.unwrap(), Action::Nothing);
    config.put("variable", json!([{"name": "REGION", "value": "north"}]));
    group.apply(&config).await.unwrap();
    assert_eq!(variables().text("TOKEN.value"), Some("first"));

    config.put("secret_variable[0].value_wo_version", 2);
    group.apply(&config).await.unwrap();
    assert_eq!(variables().text("TOKEN.value"), Some("second"));

    config.take_at("secret_variable");
    group.apply(&config).await.unwrap();
    assert_eq!(variables(), json!({"REGION": {"value": "north"}}));
}

#[tokio::test(start_paused = true)]
async fn a_single_variable_may_be_empty_and_leaves_the_groups_secrets_alone() {
    let organization = Organization::new().await;
    let secret = json!({"name": "TOKEN", "secret_value": "kept", "is_secret": true});
    let group =
        made(&organization, "variable_group", &organization.within(json!({"name": "keys", "variable": [secret]})))
            .await;
    let config =
        organization.within(json!({"variable_group_id": group.state().text("id"), "name": "a.b", "value": ""}));
    let mut variable = made(&organization, "variable_group_variable", &config).await;
    assert_eq!(variable.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(
        organization.stored("variablegroups")[0].at("variables"),
        &json!({"TOKEN": {"isSecret": true, "value": "kept"}, "a.b": {"value": ""}})
    );
}

#[tokio::test(start_paused = true)]
async fn a_secure_file_holds_bytes_and_new_content_replaces_it() {
    let organization = Organization::new().await;
    let mut config =
        organization.within(json!({"name": "key.p12", "content_base64_wo": "AP8K", "content_base64_wo_version": 1}));
    let mut file = made(&organization, "secure_file", &config).await;
    assert_eq!(organization.stored("securefiles")[0].text("content"), Some("AP8K"));
    config.put("content_base64_wo", "/wAK");
    config.put("content_base64_wo_version", 2);
    assert_eq!(file.apply(&config).await.unwrap(), Action::Replace);
    assert_eq!(organization.stored("securefiles")[0].text("content"), Some("/wAK"));
}

#[tokio::test(start_paused = true)]
async fn a_check_is_gone_with_its_environment_and_is_not_imported_as_another_kind() {
    let organization = Organization::new().await;
    let mut environment = made(&organization, "environment", &organization.within(json!({"name": "live"}))).await;
    let target = json!({"target_resource_type": "environment", "target_resource_id": environment.state().text("id")});
    let mut lock = made(&organization, "check_exclusive_lock", &organization.within(target)).await;
    let id = format!("shop/{}", lock.state().text("id").unwrap());
    let mut approval = organization.driver.resource("azuredevops_check_approval");
    assert!(approval.import(&id, Value::Null).await.unwrap_err().mentions("another kind"));

    organization.simulator.inject(Fault::error(403, "UnauthorizedAccessException", "No.").path_contains("checks"));
    assert!(lock.refresh().await.is_err());
    environment.destroy().await.unwrap();
    lock.refresh().await.unwrap();
    assert!(!lock.exists());
}

#[tokio::test(start_paused = true)]
async fn resetting_all_votes_implies_approvals_and_a_deleted_policy_is_gone() {
    let organization = Organization::new().await;
    let settings =
        json!({"reviewer_count": 2, "on_push_reset_all_votes": true, "scope": [{"match_type": "DefaultBranch"}]});
    let config = organization.within(json!({"settings": [settings]}));
    let mut policy = made(&organization, "branch_policy_min_reviewers", &config).await;
    assert!(organization.stored("policies")[0].flag("settings.resetOnSourcePush"));
    assert_eq!(policy.apply(&config).await.unwrap(), Action::Nothing);

    organization.simulator.inject(Fault::edit_reply(|policy| policy.put("isDeleted", true)).path_contains("policy"));
    policy.refresh().await.unwrap();
    assert!(!policy.exists());
}

#[tokio::test(start_paused = true)]
async fn a_branch_starts_at_the_tag_and_not_at_one_with_a_longer_name() {
    let organization = Organization::new().await;
    let id = repository(&organization).await;
    let path = format!("/projects/{}/repositories/{id}", organization.project.state().text("id").unwrap());
    let (tagged, other) = ("a".repeat(40), "b".repeat(40));
    organization.simulator.edit_document(&path, |repository| {
        repository.put("refs", json!({"refs/tags/v10": other, "refs/tags/v1": tagged}));
    });
    let config = json!({"repository_id": id, "name": "fix", "ref_tag": "v1"});
    let branch = made(&organization, "git_repository_branch", &config).await;
    assert_eq!(branch.state().text("last_commit_id"), Some(tagged.as_str()));
}

#[tokio::test(start_paused = true)]
async fn a_file_is_overwritten_only_when_asked_and_outlasts_another_push() {
    let organization = Organization::new().await;
    let mut config =
        json!({"repository_id": repository(&organization).await, "file": "README.md", "content": "a\r\nb"});
    let mut file = organization.driver.resource("azuredevops_git_repository_file");
    assert!(file.apply(&config).await.unwrap_err().mentions("overwrite_on_create"));
    assert!(!file.exists());

    config.put("overwrite_on_create", true);
    organization
        .simulator
        .inject(Fault::error(409, "GitReferenceStaleException", "Moved.").path_contains("pushes").times(3));
    file.apply(&config).await.unwrap();
    let source = json!({"repository_id": config.at("repository_id"), "file": "README.md", "branch": "master"});
    let read = organization.driver.read_data("azuredevops_git_repository_file", &source).await.unwrap();
    assert_eq!((read.text("content"), read.text("last_commit_message")), (Some("a\r\nb"), Some("Add README.md")));
}

#[tokio::test(start_paused = true)]
async fn a_folder_and_the_one_above_it_move_in_one_apply() {
    let organization = Organization::new().await;
    let mut parent = organization.make("build_folder", json!({"path": r"\web"})).await;
    let mut child = organization.make("build_folder", json!({"path": r"\web\ci"})).await;
    let config = organization.within(json!({"path": r"\shop\ci", "description": "Checks"}));
    let planned = child.plan(&config).await.unwrap();
    parent.apply(&organization.within(json!({"path": r"\shop"}))).await.unwrap();
    child.carry_out(planned).await.unwrap();
    assert_eq!(child.apply(&config).await.unwrap(), Action::Nothing);
}
