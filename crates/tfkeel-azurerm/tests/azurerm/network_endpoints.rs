//! Private endpoints and their DNS zone groups.

use tfkeel_sdk::{Document, Json, json, transport::http::Method};
use tfkeel_sim::{Fault, Simulator};
use tfkeel_testkit::{Driver, driver::Action};

use crate::{group, in_group, made, start};

const ENDPOINT: &str = "azurerm_private_endpoint";
const ADDRESS: &str = "private_service_connection.0.private_ip_address";

/// The configuration of an endpoint, and the IDs of three zones.
async fn scene(driver: &Driver) -> (Json, Vec<Json>) {
    group(driver).await;
    let network =
        json!({"address_space": ["10.0.0.0/16"], "subnet": [{"name": "a", "address_prefixes": ["10.0.0.0/24"]}]});
    let network = made(driver, "azurerm_virtual_network", &in_group("network", network)).await;
    let mut zones = Vec::new();
    for name in ["a.test", "b.test", "c.test"] {
        let zone =
            made(driver, "azurerm_private_dns_zone", &json!({"name": name, "resource_group_name": "group"})).await;
        zones.push(zone.state().at("id").to_json());
    }
    let connection = json!({
        "name": "service", "is_manual_connection": false, "private_connection_resource_alias": "db.azure.privatelinkservice",
    });
    let endpoint =
        json!({"subnet_id": network.state().text("subnet.0.id"), "private_service_connection": [connection]});
    (in_group("endpoint", endpoint), zones)
}

fn with_group(config: &Json, name: &str, zones: &[Json]) -> Json {
    let mut config = config.clone();
    config.put("private_dns_zone_group", json!([{"name": name, "private_dns_zone_ids": zones}]));
    config
}

fn writes(azure: &Simulator) -> Vec<String> {
    let requests = azure.take_requests().into_iter().filter(|request| request.method != "GET");
    requests.map(|request| format!("{} {}", request.method, request.path.rsplit('/').next().unwrap())).collect()
}

#[tokio::test(start_paused = true)]
async fn a_zone_group_is_deleted_only_where_azure_cannot_change_it() {
    let (driver, azure) = start(&json!({}));
    let (bare, zones) = scene(&driver).await;
    let mut endpoint = made(&driver, ENDPOINT, &with_group(&bare, "one", &zones[..1])).await;
    assert_eq!(endpoint.state().text(ADDRESS), Some("10.0.0.4"));
    assert_eq!(endpoint.state().text("private_dns_zone_configs.0.record_sets.0.fqdn"), Some("db.a.test"));
    writes(&azure);
    for (config, expected, configs) in [
        (with_group(&bare, "one", &zones[..2]), &["PUT one"][..], 2),
        (with_group(&bare, "one", &zones[1..]), &["DELETE one", "PUT one"], 2),
        (with_group(&bare, "two", &zones[1..2]), &["DELETE one", "PUT two"], 1),
        (bare, &["DELETE two"], 0),
    ] {
        assert_eq!(endpoint.apply(&config).await.unwrap(), Action::Update);
        assert_eq!(writes(&azure), expected);
        assert_eq!(endpoint.state().at("private_dns_zone_configs").items().len(), configs);
    }
}

#[tokio::test(start_paused = true)]
async fn a_zone_group_that_failed_is_written_again() {
    let (driver, azure) = start(&json!({}));
    let (bare, zones) = scene(&driver).await;
    let mut endpoint = made(&driver, ENDPOINT, &bare).await;
    let config = with_group(&bare, "one", &zones);
    azure.inject(Fault::fail_operation("No access to the zone."));
    assert!(endpoint.apply(&config).await.unwrap_err().mentions("No access"));
    assert_eq!(endpoint.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(endpoint.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_create_outlasts_a_busy_service_and_a_read_a_forbidden_interface() {
    let (driver, azure) = start(&json!({}));
    let (config, _) = scene(&driver).await;
    azure.inject(Fault::fail_operation("RetryableError: The service is busy.").method(Method::PUT).times(2));
    writes(&azure);
    let mut endpoint = made(&driver, ENDPOINT, &config).await;
    assert_eq!(writes(&azure), ["PUT endpoint"; 3]);

    azure.inject(Fault::error(403, "AuthorizationFailed", "No.").path_contains("/networkInterfaces/"));
    assert_eq!(endpoint.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(endpoint.state().text(ADDRESS), Some("10.0.0.4"));
}
