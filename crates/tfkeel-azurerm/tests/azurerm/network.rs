//! What 3.x has left in states and configurations.

use tfkeel_sdk::json;
use tfkeel_testkit::driver::Action;

use crate::{group, in_group, made, start};

#[tokio::test(start_paused = true)]
async fn a_basic_address_is_kept_though_no_new_one_can_be_made() {
    let (driver, _) = start(&json!({}));
    let config = in_group("old", json!({"allocation_method": "Dynamic"}));
    let mut address = driver.resource("azurerm_public_ip");
    assert!(address.plan(&config).await.unwrap_err().mentions("Use `Static`"));

    let stored = json!({
        "id": "/subscriptions/s/resourceGroups/group/providers/Microsoft.Network/publicIPAddresses/old",
        "allocation_method": "Dynamic", "sku": "Basic", "sku_tier": "Regional", "ip_version": "IPv4",
        "idle_timeout_in_minutes": 4, "ddos_protection_mode": "VirtualNetworkInherited",
    });
    address.open_state(0, &in_group("old", stored)).unwrap();
    assert_eq!(address.plan(&config).await.unwrap().action, Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_subnets_earlier_names_reach_azure() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    made(&driver, "azurerm_virtual_network", &in_group("network", json!({"address_space": ["10.0.0.0/16"]}))).await;
    let mut config = json!({
        "name": "a", "resource_group_name": "group", "virtual_network_name": "network", "address_prefixes": ["10.0.0.0/24"],
        "enforce_private_link_endpoint_network_policies": false, "enforce_private_link_service_network_policies": true,
    });
    let mut subnet = made(&driver, "azurerm_subnet", &config).await;
    let held = &azure.document(subnet.state().text("id").unwrap()).unwrap()["properties"];
    assert_eq!(
        [&held["privateEndpointNetworkPolicies"], &held["privateLinkServiceNetworkPolicies"]],
        ["Enabled", "Disabled"]
    );
    assert!(driver.take_diagnostics().iter().any(|warning| warning.summary == "Deprecated argument"));
    assert_eq!(subnet.apply(&config).await.unwrap(), Action::Nothing);

    config["private_endpoint_network_policies"] = "Enabled".into();
    assert!(subnet.plan(&config).await.unwrap_err().mentions("both are set"));
}
