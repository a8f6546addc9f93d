use tfkeel_sdk::{Document, json, transport::http::Method};
use tfkeel_sim::{Fault, OBJECT_ID, SUBSCRIPTION_ID};
use tfkeel_testkit::driver::{Action, stored};

use crate::{group, in_group, made, start, vaults::id};

const ROLE: &str = "azurerm_role_definition";
const CREDENTIAL: &str = "azurerm_federated_identity_credential";

#[tokio::test(start_paused = true)]
async fn a_new_role_is_waited_for_and_an_unknown_one_is_not() {
    let (driver, azure) = start(&json!({}));
    let scope = id(&group(&driver).await);
    let named = json!({"name": "Ops' role", "scope": scope});
    let started = tokio::time::Instant::now();
    assert!(driver.read_data(ROLE, &named).await.unwrap_err().mentions("0 roles"));
    assert!(started.elapsed().is_zero());

    let mut role = made(&driver, ROLE, &named).await;
    azure.inject(Fault::reply(200, "application/json", r#"{"value": []}"#).path_contains("/roleDefinitions").times(3));
    let given = json!({"scope": scope, "principal_id": OBJECT_ID, "role_definition_name": "Ops' role"});
    let mut assignment = made(&driver, "azurerm_role_assignment", &given).await;
    let by_id = json!({"role_definition_id": role.state().text("role_definition_id"), "scope": scope});
    for config in [named, by_id] {
        let found = driver.read_data(ROLE, &config).await.unwrap();
        assert_eq!(found.get("id"), role.state().get("role_definition_resource_id"));
        assert_eq!(found.text("type"), Some("CustomRole"));
    }

    assert!(role.destroy().await.unwrap_err().mentions("RoleDefinitionHasAssignments"));
    assignment.destroy().await.unwrap();
    azure.inject(Fault::error(409, "RoleDefinitionHasAssignments", "Still.").method(Method::DELETE).times(3));
    role.clone().destroy().await.unwrap();
    azure.inject(Fault::error(404, "RoleDefinitionDoesNotExist", "Gone.").method(Method::DELETE).always());
    let started = tokio::time::Instant::now();
    role.destroy().await.unwrap();
    assert!(started.elapsed().is_zero());
}

#[tokio::test(start_paused = true)]
async fn no_assignable_scopes_stand_for_the_scope_and_a_first_state_gets_it() {
    let (driver, _) = start(&json!({}));
    let (scope, narrower) = (format!("/subscriptions/{SUBSCRIPTION_ID}"), id(&group(&driver).await));
    let config = |scopes| json!({"name": "Ops", "scope": scope, "assignable_scopes": scopes});
    let mut role = driver.resource(ROLE);
    for (scopes, held) in [(json!([]), &scope), (json!([narrower]), &narrower), (json!([]), &scope)] {
        role.apply(&config(scopes.clone())).await.unwrap();
        assert_eq!(role.apply(&config(scopes)).await.unwrap(), Action::Nothing);
        assert_eq!(Vec::from_iter(role.state().texts("assignable_scopes")), [held]);
    }
    let (mut state, mut old) = (stored(role.state()), driver.resource(ROLE));
    let bare = state.take_at("role_definition_resource_id");
    state.put("id", bare);
    old.open_state(0, &state).unwrap();
    old.refresh().await.unwrap();
    assert_eq!(old.state(), role.state());
}

#[tokio::test(start_paused = true)]
async fn a_lock_holds_and_one_that_was_just_removed_is_waited_out() {
    let (driver, azure) = start(&json!({}));
    let mut locked = group(&driver).await;
    let config = json!({"name": "keep", "scope": id(&locked), "lock_level": "CanNotDelete"});
    let mut lock = made(&driver, "azurerm_management_lock", &config).await;
    assert!(locked.destroy().await.unwrap_err().mentions("ScopeLocked"));
    lock.destroy().await.unwrap();
    azure.inject(Fault::error(409, "ScopeLocked", "Still.").method(Method::DELETE).times(3));
    locked.destroy().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_credential_of_3_x_takes_either_name_for_its_identity() {
    let (driver, _) = start(&json!({}));
    group(&driver).await;
    let identity = id(&made(&driver, "azurerm_user_assigned_identity", &in_group("app", json!({}))).await);
    let mut current = json!({"name": "pod", "issuer": "https://issuer.test", "subject": "s", "audience": ["a"]});
    let mut former = current.clone();
    former.put("parent_id", &*identity);
    former.put("resource_group_name", "group");
    current.put("user_assigned_identity_id", &*identity);

    let mut state = stored(made(&driver, CREDENTIAL, &former).await.state());
    state.take_at("user_assigned_identity_id");
    let mut old = driver.resource(CREDENTIAL);
    old.open_state(0, &state).unwrap();
    for config in [&former, &current] {
        assert_eq!(old.plan(config).await.unwrap().action, Action::Nothing);
    }
    former.put("parent_id", identity.replace("/app", "/other"));
    assert_eq!(old.plan(&former).await.unwrap().action, Action::Replace);
}

#[tokio::test(start_paused = true)]
async fn an_account_that_cannot_reach_its_key_is_tried_again_only_after_a_new_role() {
    let (driver, azure) = start(&json!({}));
    let scope = id(&group(&driver).await);
    let config = in_group("files", json!({"account_tier": "Standard", "account_replication_type": "LRS"}));
    let refused = Fault::error(400, "KeyVaultAuthenticationFailure", "No.");
    azure.inject(refused.method(Method::PUT).path_contains("/storageAccounts/").times(3));
    let mut account = driver.resource("azurerm_storage_account");
    assert!(account.apply(&config).await.unwrap_err().mentions("KeyVaultAuthenticationFailure"));

    let role = json!({"scope": scope, "principal_id": OBJECT_ID, "role_definition_name": "Reader"});
    made(&driver, "azurerm_role_assignment", &role).await;
    account.apply(&config).await.unwrap();
}
