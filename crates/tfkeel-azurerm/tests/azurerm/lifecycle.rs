//! The client and the stock lifecycle.

use tfkeel_sdk::{Json, json, transport::http::Method};
use tfkeel_sim::{Fault, OBJECT_ID, SUBSCRIPTION_ID};
use tfkeel_testkit::driver::Action;

use crate::{group, in_group, made, start};

const ADDRESS: &str = "azurerm_public_ip";

fn address() -> Json {
    in_group("address", json!({"allocation_method": "Static"}))
}

#[tokio::test(start_paused = true)]
async fn a_create_whose_every_reply_is_lost_finds_its_object() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    azure.inject(Fault::lose_reply().method(Method::PUT).always());
    let made = made(&driver, ADDRESS, &address()).await;
    assert!(made.state().has("ip_address"));
    assert!(driver.resource(ADDRESS).apply(&address()).await.unwrap_err().mentions("already exists"));
}

#[tokio::test(start_paused = true)]
async fn a_failed_write_gives_azures_reason_and_is_tried_again() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let mut resource = driver.resource(ADDRESS);
    azure.inject(Fault::fail_operation("No addresses are left."));
    assert!(resource.apply(&address()).await.unwrap_err().mentions("No addresses are left."));
    assert_eq!(resource.apply(&address()).await.unwrap(), Action::Replace);

    let tagged = in_group("address", json!({"allocation_method": "Static", "tags": {"a": "b"}}));
    azure.inject(Fault::fail_operation("Not now."));
    resource.apply(&tagged).await.unwrap_err();
    assert_eq!(resource.apply(&tagged).await.unwrap(), Action::Update);
    assert_eq!(resource.apply(&tagged).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn only_azures_own_word_proves_that_an_object_is_gone() {
    let (driver, azure) = start(&json!({}));
    let mut group = group(&driver).await;
    for fault in [
        Fault::reply(404, "text/html", "<h1>Not found</h1>"),
        Fault::reply(200, "application/json", "null"),
        Fault::error(404, "SubscriptionNotFound", "No."),
        Fault::error(403, "AuthorizationFailed", "No."),
    ] {
        azure.inject(fault);
        group.refresh().await.unwrap_err();
    }
    azure.delete_document(group.state().text("id").unwrap());
    group.refresh().await.unwrap();
    assert!(!group.exists());
}

#[tokio::test(start_paused = true)]
async fn an_operation_that_cannot_be_seen_is_followed_by_its_object() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    azure.set_operation_polls(3);
    azure.inject(Fault::error(403, "AuthorizationFailed", "No.").path_contains("/operations/").always());
    let mut made = made(&driver, ADDRESS, &address()).await;
    let id = made.state().text("id").unwrap().to_owned();
    assert_eq!(azure.document(&id).unwrap()["properties"]["provisioningState"], "Succeeded");
    made.destroy().await.unwrap();
    assert_eq!(azure.document(&id), None);
}

#[tokio::test(start_paused = true)]
async fn a_link_to_another_host_is_not_followed() {
    let (driver, azure) = start(&json!({}));
    let mut group = group(&driver).await;
    let page = json!({"value": [], "nextLink": "https://elsewhere.tfkeel.test/more"}).to_string();
    azure.inject(Fault::reply(200, "application/json", &page).method(Method::GET));
    assert!(group.destroy().await.unwrap_err().mentions("does not belong to the configured cloud"));

    let accepted = Fault::status(202).header("azure-asyncoperation", "https://elsewhere.tfkeel.test/operation");
    azure.inject(accepted.method(Method::PATCH));
    group.apply(&json!({"name": "group", "location": "westeurope", "tags": {"a": "b"}})).await.unwrap();
    assert!(azure.requests().iter().all(|request| !request.url.contains("elsewhere")));
}

#[tokio::test(start_paused = true)]
async fn lag_is_retried_and_a_misspelt_group_is_not() {
    let (driver, azure) = start(&json!({}));
    let started = tokio::time::Instant::now();
    assert!(driver.resource(ADDRESS).apply(&address()).await.unwrap_err().mentions("ResourceGroupNotFound"));
    assert!(started.elapsed().is_zero());

    let scope = group(&driver).await.state().text("id").unwrap().to_owned();
    azure.inject(Fault::error(400, "PrincipalNotFound", "Not yet.").method(Method::PUT).times(3));
    let role = json!({"scope": scope, "role_definition_name": "Contributor", "principal_id": OBJECT_ID});
    made(&driver, "azurerm_role_assignment", &role).await;
    for (status, code) in
        [(404, "ResourceGroupNotFound"), (403, "AuthorizationFailed"), (409, "AnotherOperationInProgress")]
    {
        azure.inject(Fault::error(status, code, "Not yet.").method(Method::PUT).times(3));
        made(&driver, ADDRESS, &address()).await.destroy().await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn providers_are_registered_before_the_first_write_and_never_for_a_read() {
    let (driver, azure) = start(&json!({}));
    let route =
        format!("/subscriptions/{SUBSCRIPTION_ID}/providers/Microsoft.Network/unregister?api-version=2022-09-01");
    let unregister = tfkeel_sdk::transport::http::Request::post(format!("https://cloud.tfkeel.test{route}"))
        .header("authorization", format!("Bearer {}", azure.resource_manager_token()));
    assert_eq!(azure.handle(unregister.body(Default::default()).unwrap()).unwrap().status(), 200);

    driver.configure(&json!({"resource_provider_registrations": "none"})).unwrap();
    let mut group = group(&driver).await;
    assert!(driver.resource(ADDRESS).apply(&address()).await.unwrap_err().mentions("resource_providers_to_register"));

    driver.configure(&json!({})).unwrap();
    azure.take_requests();
    group.refresh().await.unwrap();
    assert!(azure.take_requests().iter().all(|request| !request.path.contains("/providers")));
    made(&driver, ADDRESS, &address()).await;
}

#[tokio::test(start_paused = true)]
async fn a_group_is_deleted_with_what_it_holds_only_if_the_features_allow() {
    let (driver, azure) = start(&json!({}));
    let mut group = group(&driver).await;
    made(&driver, ADDRESS, &address()).await;
    assert!(group.destroy().await.unwrap_err().mentions("publicIPAddresses/address"));

    let features = json!({"resource_group": [{"prevent_deletion_if_contains_resources": false}]});
    driver.configure(&json!({"features": [features]})).unwrap();
    group.destroy().await.unwrap();
    assert!(azure.documents().iter().all(|document| !document.path.contains("resourceGroups")));
}

#[tokio::test(start_paused = true)]
async fn a_listing_that_lags_does_not_keep_a_group() {
    let (driver, azure) = start(&json!({}));
    let mut group = group(&driver).await;
    let id = format!("{}/providers/Microsoft.Network/publicIPAddresses/gone", group.state().text("id").unwrap());
    let stale = json!({"value": [{"id": id, "type": "Microsoft.Network/publicIPAddresses"}]}).to_string();
    azure.inject(Fault::reply(200, "application/json", &stale).path_contains("group/resources").always());
    group.destroy().await.unwrap();
    assert!(!group.exists());
}

#[tokio::test(start_paused = true)]
async fn a_misspelt_region_destroys_nothing() {
    let (driver, _) = start(&json!({}));
    let group = group(&driver).await;
    let moved = |location| json!({"name": "group", "location": location});
    assert!(group.plan(&moved("North Europa")).await.unwrap_err().mentions("no such region"));
    assert_eq!(group.plan(&moved("North Europe")).await.unwrap().action, Action::Replace);
}
