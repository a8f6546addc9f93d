use tfkeel_sdk::{Document, Json, json, transport::http::Method};
use tfkeel_sim::{Fault, OBJECT_ID, Service, Simulator, TENANT_ID};
use tfkeel_testkit::{
    Driver,
    driver::{Action, Managed, stored},
};

use crate::{group, in_group, made, start};

const VAULT: &str = "azurerm_key_vault";
const POLICY: &str = "azurerm_key_vault_access_policy";
const SECRET: &str = "azurerm_key_vault_secret";

pub fn vault(mut arguments: Json) -> Json {
    arguments.put("sku_name", "standard");
    arguments.put("tenant_id", TENANT_ID);
    in_group("safe", arguments)
}

pub fn features(key_vault: Json) -> Json {
    json!({"features": [{"key_vault": [key_vault]}]})
}

pub async fn with_vault(settings: Json, arguments: Json) -> (Driver, Simulator, Managed) {
    let (driver, azure) = start(&settings);
    group(&driver).await;
    let safe = made(&driver, VAULT, &vault(arguments)).await;
    (driver, azure, safe)
}

pub fn id(resource: &Managed) -> String {
    resource.state().text("id").unwrap().to_owned()
}

fn warned(driver: &Driver, phrase: &str) -> bool {
    driver.take_diagnostics().iter().any(|diagnostic| diagnostic.detail.contains(phrase))
}

fn keeping() -> Json {
    features(json!({"purge_soft_delete_on_destroy": false}))
}

#[tokio::test(start_paused = true)]
async fn a_vault_that_was_not_purged_comes_back_with_its_secrets_and_the_new_settings() {
    for (settings, protected, is_kept) in [(json!({}), false, false), (keeping(), false, true), (json!({}), true, true)]
    {
        let (driver, _, mut safe) = with_vault(settings, json!({"purge_protection_enabled": protected})).await;
        let named = json!({"name": "password", "key_vault_id": id(&safe)});
        made(&driver, SECRET, &json!({"name": "password", "key_vault_id": id(&safe), "value": "hunter2"})).await;
        safe.destroy().await.unwrap();

        let config =
            vault(json!({"purge_protection_enabled": protected, "enabled_for_deployment": true, "tags": {"a": "b"}}));
        safe.apply(&config).await.unwrap();
        assert_eq!(safe.apply(&config).await.unwrap(), Action::Nothing);
        assert_eq!(driver.read_data(SECRET, &named).await.is_ok(), is_kept);
    }
}

#[tokio::test(start_paused = true)]
async fn a_deleted_vault_that_may_not_or_cannot_be_recovered_is_named() {
    let settings = features(json!({"purge_soft_delete_on_destroy": false, "recover_soft_deleted_key_vaults": false}));
    let (driver, _, mut safe) = with_vault(settings, json!({})).await;
    let former = id(&safe);
    safe.destroy().await.unwrap();
    assert!(safe.apply(&vault(json!({}))).await.unwrap_err().mentions("recover_soft_deleted_key_vaults"));

    made(&driver, "azurerm_resource_group", &json!({"name": "other", "location": "westeurope"})).await;
    let mut moved = vault(json!({}));
    moved.put("resource_group_name", "other");
    assert!(safe.apply(&moved).await.unwrap_err().mentions(&former));
    assert!(!safe.exists());
}

#[tokio::test(start_paused = true)]
async fn nothing_that_fails_after_a_recovery_taints_the_vault() {
    let (driver, azure, mut safe) = with_vault(keeping(), json!({})).await;
    let (config, former) = (vault(json!({"tags": {"a": "b"}})), id(&safe));
    safe.destroy().await.unwrap();
    azure.inject(Fault::error(400, "BadRequest", "No.").method(Method::PATCH));
    safe.apply(&config).await.unwrap();
    assert!(warned(&driver, "Apply again"));
    assert_eq!(safe.apply(&config).await.unwrap(), Action::Update);

    safe.destroy().await.unwrap();
    // The first read looks for a live vault, and the others follow the recovery.
    azure.inject(
        Fault::error(403, "AuthorizationFailed", "No.").method(Method::GET).path_contains("/vaults/").nth(2).times(9),
    );
    assert!(safe.apply(&config).await.is_err() && !safe.exists());
    assert!(azure.document(&former).is_some());
}

#[tokio::test(start_paused = true)]
async fn a_replacement_warns_and_what_azure_never_changes_is_refused() {
    let set = json!({"purge_protection_enabled": true, "soft_delete_retention_days": 7});
    let (driver, _, safe) = with_vault(json!({}), set.clone()).await;
    for (name, value) in [("purge_protection_enabled", json!(false)), ("soft_delete_retention_days", json!(8))] {
        let mut config = vault(set.clone());
        config.put(name, value);
        assert!(safe.plan(&config).await.err().unwrap().mentions(name));
        config.put("name", "other");
        assert_eq!(safe.plan(&config).await.unwrap().action, Action::Replace);
        assert!(warned(&driver, "`name` cannot be made in place"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_retention_and_a_protection_that_were_never_given_can_be_set() {
    let (_, _, mut safe) = with_vault(json!({}), json!({})).await;
    let both = vault(json!({"soft_delete_retention_days": 7, "purge_protection_enabled": true}));
    assert_eq!(safe.apply(&both).await.unwrap(), Action::Update);
    assert_eq!(safe.apply(&both).await.unwrap(), Action::Nothing);

    let (_, azure, safe) = with_vault(json!({}), json!({})).await;
    let shorter = vault(json!({"soft_delete_retention_days": 7}));
    azure.edit_document(&id(&safe), |vault| vault.put("properties.softDeleteRetentionInDays", 90));
    assert!(safe.plan(&shorter).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn only_contacts_bring_a_refresh_to_the_host_and_a_firewall_breaks_no_plan() {
    let (driver, azure, mut safe) = with_vault(json!({}), json!({})).await;
    azure.take_requests();
    safe.refresh().await.unwrap();
    assert_eq!(azure.take_requests().len(), 1);

    let config = vault(json!({"contact": [{"email": "ops@example.test"}]}));
    assert_eq!(safe.apply(&config).await.unwrap(), Action::Update);
    azure.inject(Fault::error(403, "ForbiddenByFirewall", "No.").service(Service::KeyVault).always());
    assert_eq!(safe.apply(&config).await.unwrap(), Action::Nothing);
    assert!(warned(&driver, "network_acls"));
}

#[tokio::test(start_paused = true)]
async fn earlier_states_and_names_plan_nothing() {
    let config = vault(json!({"enable_rbac_authorization": true}));
    let (driver, azure, safe) = with_vault(json!({}), config.clone()).await;
    assert!(azure.document(&id(&safe)).unwrap().flag("properties.enableRbacAuthorization"));
    let mut state = stored(safe.state());
    state.take_at("rbac_authorization_enabled");
    state.put("soft_delete_retention_days", 0);
    state.put("access_policy", json!([{"object_id": OBJECT_ID, "secret_permissions": ["all"]}]));
    let mut old = driver.resource(VAULT);
    old.open_state(0, &state).unwrap();
    assert!(old.state().at("access_policy").texts("secret_permissions").any(|word| word == "Purge"));
    for config in [config, vault(json!({"rbac_authorization_enabled": true}))] {
        assert_eq!(old.plan(&config).await.unwrap().action, Action::Nothing);
    }
}

#[tokio::test(start_paused = true)]
async fn policies_of_one_principal_leave_each_other_and_the_vault_alone() {
    let (driver, azure, mut safe) = with_vault(json!({}), json!({})).await;
    let plain =
        json!({"key_vault_id": id(&safe), "tenant_id": TENANT_ID, "object_id": OBJECT_ID, "key_permissions": ["Get"]});
    let mut through = plain.clone();
    through.put("application_id", tfkeel_sim::CLIENT_ID);
    let busy = "This can happen if parallel operations are being performed.";
    azure.inject(Fault::error(409, "ConflictError", busy).path_contains("/accessPolicies/").times(2));
    let (mut first, mut second) = tokio::join!(made(&driver, POLICY, &plain), made(&driver, POLICY, &through));
    assert_eq!(safe.apply(&vault(json!({"tags": {"a": "b"}}))).await.unwrap(), Action::Update);

    // The portal writes in lower case, and a destroy must also take what was added there.
    azure.edit_document(&id(&safe), |vault| {
        for policy in vault.at_mut("properties.accessPolicies").unwrap().as_array_mut().unwrap() {
            let words = if policy.text("applicationId").is_some() { json!(["get", "sign"]) } else { json!(["get"]) };
            policy.put("permissions.keys", words);
        }
    });
    second.destroy().await.unwrap();
    assert_eq!(azure.document(&id(&safe)).unwrap().items("properties.accessPolicies").len(), 1);
    assert_eq!(first.apply(&plain).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn inline_policies_of_one_principal_stay_apart() {
    let plain = json!({"tenant_id": TENANT_ID, "object_id": OBJECT_ID, "key_permissions": ["Get"]});
    let through = json!({
        "tenant_id": TENANT_ID, "object_id": OBJECT_ID, "application_id": tfkeel_sim::CLIENT_ID,
        "secret_permissions": ["Set"],
    });
    let (_, azure, mut safe) = with_vault(json!({}), json!({})).await;
    for policies in [vec![&plain, &through], vec![&through, &plain], vec![&plain], vec![&through, &plain]] {
        let config = vault(json!({"access_policy": policies}));
        safe.apply(&config).await.unwrap();
        assert_eq!(safe.apply(&config).await.unwrap(), Action::Nothing);
        let held = azure.document(&id(&safe)).unwrap();
        assert_eq!(held.items("properties.accessPolicies").len(), policies.len());
        for policy in held.items("properties.accessPolicies") {
            let is_plain = policy.text("applicationId").is_none();
            assert_eq!(policy.items("permissions.secrets").is_empty(), is_plain);
            assert_ne!(policy.items("permissions.keys").is_empty(), is_plain);
        }
    }
}
