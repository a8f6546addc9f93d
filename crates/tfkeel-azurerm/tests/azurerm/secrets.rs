use tfkeel_sdk::{Document, Json, Value, json, transport::http::Method};
use tfkeel_sim::{Fault, OBJECT_ID, Service, Simulator, TENANT_ID, VAULT_SUFFIX};
use tfkeel_testkit::driver::{Action, Managed, stored};

use crate::{
    made,
    vaults::{features, id, with_vault},
};

const SECRET: &str = "azurerm_key_vault_secret";

fn secret(vault: &Managed, mut arguments: Json) -> Json {
    arguments.put("name", "password");
    arguments.put("key_vault_id", id(vault));
    arguments
}

/// The values of its versions, the newest first.
fn values(azure: &Simulator) -> Vec<String> {
    let held = azure.document("/vaults/safe/secrets/password").unwrap();
    held.items("versions").iter().map(|version| version.at("value").as_str().unwrap().to_owned()).collect()
}

#[tokio::test(start_paused = true)]
async fn only_a_new_value_makes_a_version_and_a_refresh_is_one_read() {
    let (driver, azure, vault) = with_vault(json!({}), json!({})).await;
    let dated = secret(&vault, json!({"value": "first", "expiration_date": "2090-01-01T02:00:00.5+02:00"}));
    let mut password = made(&driver, SECRET, &dated).await;
    let first = id(&password);
    assert_eq!(password.apply(&dated).await.unwrap(), Action::Nothing);
    for (value, expected) in [("first", &["first"][..]), ("", &["", "first"])] {
        let config = secret(&vault, json!({"value": value}));
        assert_eq!(password.apply(&config).await.unwrap(), Action::Update);
        assert_eq!(password.apply(&config).await.unwrap(), Action::Nothing);
        assert_eq!(values(&azure), expected);
        assert_eq!(id(&password) == first, value == "first");
    }
    azure.take_requests();
    password.refresh().await.unwrap();
    assert_eq!(azure.take_requests().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_write_only_value_stays_out_of_the_state_and_is_sent_with_its_version() {
    let (driver, azure, vault) = with_vault(json!({}), json!({})).await;
    let mut password = made(&driver, SECRET, &secret(&vault, json!({"value": "hidden-0"}))).await;
    for (value, version, kind) in [("hidden-1", 1, "a"), ("hidden-x", 1, "b"), ("hidden-2", 2, "b")] {
        let config = secret(&vault, json!({"value_wo": value, "value_wo_version": version, "content_type": kind}));
        assert_eq!(password.apply(&config).await.unwrap(), Action::Update);
        assert_eq!(password.apply(&config).await.unwrap(), Action::Nothing);
        assert!(!stored(password.state()).to_string().contains("hidden"));
    }
    assert_eq!(values(&azure), ["hidden-2", "hidden-1", "hidden-0"]);
    for neither_or_both in [json!({}), json!({"value": "a", "value_wo": "b", "value_wo_version": 1})] {
        assert!(password.plan(&secret(&vault, neither_or_both)).await.is_err());
    }
}

#[tokio::test(start_paused = true)]
async fn the_ephemeral_resource_and_the_data_source_read_any_version() {
    let (driver, _, vault) = with_vault(json!({}), json!({})).await;
    let mut password = made(&driver, SECRET, &secret(&vault, json!({"value": "first"}))).await;
    let first = password.state().clone();
    let second = json!({"value": "second", "not_before_date": "2030-01-02T03:04:05Z"});
    password.apply(&secret(&vault, second)).await.unwrap();
    for (version, expected) in [(first.text("version"), &first), (None, password.state())] {
        let config = secret(&vault, json!({"version": version}));
        let (opened, found) =
            (driver.open(SECRET, &config).await.unwrap(), driver.read_data(SECRET, &config).await.unwrap());
        for name in ["value", "version", "not_before_date"] {
            assert_eq!(opened.get(name), expected.get(name));
        }
        for name in ["value", "version", "id", "resource_id", "versionless_id", "resource_versionless_id"] {
            assert_eq!(found.get(name), expected.get(name));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_was_not_purged_is_recovered_if_that_is_allowed() {
    let keeping = |recovers| {
        features(json!({"purge_soft_deleted_secrets_on_destroy": false, "recover_soft_deleted_secrets": recovers}))
    };
    for (settings, protected, versions) in [
        (json!({}), false, Some(1)),
        (json!({}), true, Some(2)),
        (keeping(true), false, Some(2)),
        (keeping(false), false, None),
    ] {
        let (driver, azure, vault) = with_vault(settings, json!({"purge_protection_enabled": protected})).await;
        let config = secret(&vault, json!({"value": "same"}));
        let mut password = made(&driver, SECRET, &config).await;
        azure.inject(
            Fault::error(409, "ObjectIsBeingDeleted", "Wait.")
                .method(Method::DELETE)
                .path_contains("/deletedsecrets/")
                .times(3),
        );
        password.destroy().await.unwrap();
        match password.apply(&config).await {
            Ok(_) => assert_eq!(Some(values(&azure).len()), versions),
            Err(refusal) => assert!(versions.is_none() && refusal.mentions("recover_soft_deleted_secrets")),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_gone_with_its_vault_but_not_when_it_is_forbidden() {
    let (driver, azure, mut vault) = with_vault(json!({}), json!({})).await;
    let mut password = made(&driver, SECRET, &secret(&vault, json!({"value": "first"}))).await;
    for fault in [Fault::error(403, "ForbiddenByRbac", "No."), Fault::status(404), Fault::cut_connection()] {
        azure.inject(fault.service(Service::KeyVault).always());
        assert!(password.refresh().await.is_err() && password.exists());
        azure.clear_faults();
    }
    vault.destroy().await.unwrap();
    azure.inject(Fault::cut_connection().service(Service::KeyVault).always());
    password.clone().destroy().await.unwrap();
    password.refresh().await.unwrap();
    assert!(!password.exists());
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_lag_only_after_new_access_for_the_caller() {
    for (code, kind) in
        [("AccessDenied", "azurerm_key_vault_access_policy"), ("ForbiddenByRbac", "azurerm_role_assignment")]
    {
        let (driver, azure, vault) = with_vault(json!({}), json!({})).await;
        let (config, mut password) = (secret(&vault, json!({"value": "first"})), driver.resource(SECRET));
        azure.inject(Fault::error(403, code, "No.").service(Service::KeyVault).times(5));
        assert!(password.apply(&config).await.is_err());
        let access = match code {
            "AccessDenied" => json!({"key_vault_id": id(&vault), "tenant_id": TENANT_ID, "object_id": OBJECT_ID}),
            _ => {
                json!({"scope": id(&vault), "principal_id": OBJECT_ID, "role_definition_name": "Key Vault Secrets Officer"})
            }
        };
        made(&driver, kind, &access).await;
        password.apply(&config).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_goes_to_a_host_outside_the_cloud() {
    let (driver, azure, vault) = with_vault(json!({}), json!({})).await;
    let config = secret(&vault, json!({"value": "first"}));
    let mut state = stored(made(&driver, SECRET, &config).await.state());
    azure.take_requests();
    for host in
        ["safe.elsewhere.test".to_owned(), format!("safe.{VAULT_SUFFIX}.elsewhere.test"), format!("safe{VAULT_SUFFIX}")]
    {
        let (url, mut other) = (format!("https://{host}/secrets/password/1"), driver.resource(SECRET));
        assert!(other.import(&url, Value::Null).await.unwrap_err().mentions("Foreign host"));
        azure.edit_document(&id(&vault), |vault| vault.put("properties.vaultUri", format!("https://{host}/")));
        assert!(other.apply(&config).await.unwrap_err().mentions("Foreign host"));
        state.put("id", url);
        other.open_state(0, &state).unwrap();
        assert!(other.refresh().await.unwrap_err().mentions("Foreign host"));
    }
    assert!(azure.requests().iter().all(|request| request.url.starts_with("https://cloud.tfkeel.test/")));
}

#[tokio::test(start_paused = true)]
async fn an_import_lists_no_subscription() {
    let (driver, azure, vault) = with_vault(json!({}), json!({})).await;
    let config = secret(&vault, json!({"value": "first"}));
    let password = made(&driver, SECRET, &config).await;
    for name in ["id", "versionless_id", "resource_versionless_id"] {
        let mut imported = driver.resource(SECRET);
        imported.import(password.state().text(name).unwrap(), Value::Null).await.unwrap();
        assert_eq!(id(&imported), id(&password));
        assert_eq!(imported.apply(&config).await.unwrap(), Action::Nothing);
    }
    let lists = |request: &tfkeel_sim::LoggedRequest| {
        request.path.ends_with("/vaults") || request.path.ends_with("/resources") && !request.url.contains("name+eq")
    };
    assert!(!azure.requests().iter().any(lists));
}

#[tokio::test(start_paused = true)]
async fn a_firewall_is_lag_only_after_it_has_changed() {
    let firewall =
        |address| json!({"network_acls": {"default_action": "Deny", "bypass": "AzureServices", "ip_rules": [address]}});
    let shut_out = || Fault::error(403, "ForbiddenByFirewall", "No.").service(Service::KeyVault).times(3);
    let (driver, azure, mut safe) = with_vault(json!({}), firewall("198.51.100.7")).await;
    azure.inject(shut_out());
    let mut password = made(&driver, SECRET, &secret(&safe, json!({"value": "first"}))).await;

    tokio::time::advance(std::time::Duration::from_mins(3)).await;
    azure.inject(shut_out());
    assert!(password.refresh().await.unwrap_err().mentions("network_acls"));
    safe.apply(&crate::vaults::vault(firewall("198.51.100.8"))).await.unwrap();
    password.refresh().await.unwrap();
}
