use tfkeel_sdk::{Document, Json, json};
use tfkeel_sim::{Fault, STORAGE_SUFFIX, Service, Simulator};
use tfkeel_testkit::{Driver, driver::Action};

use crate::{group, in_group, made, start};

const ACCOUNT: &str = "azurerm_storage_account";

fn account(mut arguments: Json) -> Json {
    arguments.put("account_tier", "Standard");
    if arguments.text("account_replication_type").is_none() {
        arguments.put("account_replication_type", "LRS");
    }
    in_group("files", arguments)
}

fn with_logging() -> Json {
    let logging = json!({"version": "1.0", "read": true, "write": false, "delete": false});
    account(json!({"queue_properties": [{"logging": [logging]}]}))
}

async fn with_group(settings: Json) -> (Driver, Simulator) {
    let (driver, azure) = start(&settings);
    group(&driver).await;
    (driver, azure)
}

/// The scheme of each request to the data plane since this was last asked.
fn data_plane_schemes(azure: &Simulator) -> Vec<String> {
    let requests = azure.take_requests().into_iter().filter(|request| request.service == Service::Storage);
    let scheme = |header: &str| header.split(' ').next().unwrap().to_owned();
    requests.map(|request| scheme(request.headers.get("authorization").unwrap().to_str().unwrap())).collect()
}

fn warned(driver: &Driver, phrase: &str) -> bool {
    driver.take_diagnostics().iter().any(|diagnostic| diagnostic.detail.contains(phrase))
}

#[tokio::test(start_paused = true)]
async fn a_website_and_a_share_by_name_need_no_data_plane_and_no_listing() {
    let (driver, azure) = with_group(json!({})).await;
    let config = account(json!({"static_website": [{"index_document": "index.html"}]}));
    let mut files = made(&driver, ACCOUNT, &config).await;
    let by_name = json!({"name": "data", "storage_account_name": "files", "quota": 1});
    let mut share = made(&driver, "azurerm_storage_share", &by_name).await;
    assert_eq!(share.state().text("id").unwrap(), format!("https://files.file.{STORAGE_SUFFIX}/data"));
    assert!(!azure.requests().iter().any(|request| request.path.ends_with("/storageAccounts")));
    assert_eq!(files.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(data_plane_schemes(&azure), [""; 0]);

    share.refresh().await.unwrap();
    assert_eq!(azure.take_requests().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_account_that_the_index_lacks_is_still_found() {
    let (driver, azure) = with_group(json!({})).await;
    made(&driver, ACCOUNT, &account(json!({}))).await;
    azure.inject(Fault::reply(200, "application/json", r#"{"value": []}"#).path_contains("/resources").always());
    let config = json!({"name": "logs", "storage_account_name": "files"});
    assert!(made(&driver, "azurerm_storage_container", &config).await.exists());
}

#[tokio::test(start_paused = true)]
async fn a_first_release_state_of_a_share_gets_its_url() {
    let (driver, _) = with_group(json!({})).await;
    made(&driver, ACCOUNT, &account(json!({}))).await;
    let config = json!({"name": "data", "storage_account_name": "files", "quota": 1});
    let current = made(&driver, "azurerm_storage_share", &config).await;
    let mut old = driver.resource("azurerm_storage_share");
    old.open_state(0, &json!({"id": "data", "name": "data", "storage_account_name": "files", "quota": 1})).unwrap();
    assert_eq!(old.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(old.state().text("id"), current.state().text("id"));
}

#[tokio::test(start_paused = true)]
async fn queue_logging_is_signed_with_the_key_or_a_token() {
    for (uses_entra, scheme) in [(false, "SharedKey"), (true, "Bearer")] {
        let (driver, azure) = with_group(json!({"storage_use_azuread": uses_entra})).await;
        made(&driver, ACCOUNT, &with_logging()).await;
        assert_eq!(data_plane_schemes(&azure), [scheme; 2]);
    }
}

#[tokio::test(start_paused = true)]
async fn queue_logging_is_refused_at_plan_without_the_data_plane() {
    let (driver, _) = start(&json!({"features": [{"storage": [{"data_plane_available": false}]}]}));
    assert!(driver.resource(ACCOUNT).plan(&with_logging()).await.err().unwrap().mentions("data_plane_available"));
}

#[tokio::test(start_paused = true)]
async fn a_firewall_and_forbidden_keys_break_no_plan() {
    let (driver, azure) = with_group(json!({})).await;
    let mut files = made(&driver, ACCOUNT, &with_logging()).await;
    let before = files.state().clone();
    azure.inject(Fault::error(403, "AuthorizationFailure", "No.").service(Service::Storage).always());
    azure.inject(Fault::error(403, "AuthorizationFailed", "No.").path_contains("/listKeys").always());
    assert_eq!(files.apply(&with_logging()).await.unwrap(), Action::Nothing);
    assert_eq!(files.state(), &before);
    assert!(warned(&driver, "AuthorizationFailure"));
}

#[tokio::test(start_paused = true)]
async fn a_website_that_resource_manager_hides_goes_through_the_data_plane() {
    let (driver, azure) = with_group(json!({})).await;
    azure.inject(Fault::drop_field("properties.staticWebsite").always());
    let config = account(json!({"static_website": [{"index_document": "index.html"}]}));
    let mut files = made(&driver, ACCOUNT, &config).await;
    let service = format!("{}/blobServices/default", files.state().text("id").unwrap());
    assert_eq!(azure.document(&service).unwrap().text("properties.staticWebsite.indexDocument"), Some("index.html"));
    azure.edit_document(&service, |service| service.put("properties.staticWebsite.enabled", false));
    assert_eq!(files.apply(&config).await.unwrap(), Action::Update);
}

#[tokio::test(start_paused = true)]
async fn a_replacement_names_its_cause() {
    let (driver, _) = with_group(json!({})).await;
    let files = made(&driver, ACCOUNT, &account(json!({}))).await;
    let replicated = |kind: &str| account(json!({"account_replication_type": kind}));
    assert_eq!(files.plan(&replicated("GRS")).await.unwrap().action, Action::Update);
    assert!(!warned(&driver, "blobs"));
    assert_eq!(files.plan(&replicated("ZRS")).await.unwrap().action, Action::Replace);
    assert!(warned(&driver, "`account_replication_type`"));
}

#[tokio::test(start_paused = true)]
async fn an_empty_bypass_lets_nothing_through() {
    let (driver, azure) = with_group(json!({})).await;
    let config = account(json!({"network_rules": [{"default_action": "Deny", "bypass": []}]}));
    let mut files = made(&driver, ACCOUNT, &config).await;
    let held = azure.document(files.state().text("id").unwrap()).unwrap();
    assert_eq!(held.text("properties.networkAcls.bypass"), Some("None"));
    assert_eq!(files.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn earlier_names_reach_azure() {
    let (driver, azure) = with_group(json!({})).await;
    let policies =
        json!({"sku": "Premium", "retention_policy": [{"enabled": true}], "trust_policy": [{"enabled": true}]});
    for (name, config, path, sent) in [
        (ACCOUNT, account(json!({"enable_https_traffic_only": false})), "supportsHttpsTrafficOnly", json!(false)),
        (
            "azurerm_container_registry",
            in_group("images", policies),
            "policies.retentionPolicy.status",
            json!("enabled"),
        ),
    ] {
        let mut resource = made(&driver, name, &config).await;
        assert!(warned(&driver, "deprecated"));
        let held = azure.document(resource.state().text("id").unwrap()).unwrap();
        assert_eq!(held.at("properties").at(path), &sent);
        assert_eq!(resource.apply(&config).await.unwrap(), Action::Nothing);
    }
}
