//! Networks, gateways and peerings, and what 3.x has left in their states and configurations.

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

#[tokio::test(start_paused = true)]
async fn a_route_tables_earlier_name_opens_and_reaches_azure() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let earlier = in_group("table", json!({"disable_bgp_route_propagation": true}));
    let mut table = made(&driver, "azurerm_route_table", &earlier).await;
    let id = table.state().text("id").unwrap().to_owned();
    assert_eq!(azure.document(&id).unwrap()["properties"]["disableBgpRoutePropagation"], true);

    let stored =
        in_group("table", json!({"id": id, "disable_bgp_route_propagation": true, "route": [], "subnets": []}));
    for config in [earlier, in_group("table", json!({"bgp_route_propagation_enabled": false}))] {
        table.open_state(0, &stored).unwrap();
        assert_eq!(table.plan(&config).await.unwrap().action, Action::Nothing);
    }
}

#[tokio::test(start_paused = true)]
async fn the_zones_that_a_gateway_spans_replace_nothing() {
    let (driver, _) = start(&json!({}));
    group(&driver).await;
    let mut config = in_group("gateway", json!({"sku_name": "StandardV2"}));
    let mut gateway = made(&driver, "azurerm_nat_gateway", &config).await;
    assert_eq!(gateway.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(gateway.state().at("zones").items().len(), 3);

    config["idle_timeout_in_minutes"] = 9.into();
    assert_eq!(gateway.apply(&config).await.unwrap(), Action::Update);
    config["zones"] = json!(["1"]);
    assert!(gateway.plan(&config).await.unwrap_err().mentions("sku_name"));
}

#[tokio::test(start_paused = true)]
async fn a_peerings_trigger_synchronizes_it() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    made(&driver, "azurerm_virtual_network", &in_group("near", json!({"address_space": ["10.0.0.0/16"]}))).await;
    let far =
        made(&driver, "azurerm_virtual_network", &in_group("far", json!({"address_space": ["10.1.0.0/16"]}))).await;
    let far = far.state().text("id").unwrap();
    let mut config = json!({
        "name": "out", "resource_group_name": "group", "virtual_network_name": "near",
        "remote_virtual_network_id": far, "triggers": {"ranges": "1"},
    });
    let mut peering = made(&driver, "azurerm_virtual_network_peering", &config).await;
    azure.take_requests();
    config["triggers"]["ranges"] = "2".into();
    assert_eq!(peering.apply(&config).await.unwrap(), Action::Update);
    assert!(azure.take_requests().iter().any(|request| request.url.contains("syncRemoteAddressSpace=true")));

    let near = json!({"name": "near", "resource_group_name": "group"});
    let near = driver.read_data("azurerm_virtual_network", &near).await.unwrap();
    assert_eq!(near.at("vnet_peerings").to_json(), json!({"out": far}));
    assert_eq!(near.at("vnet_peerings_addresses").to_json(), json!(["10.1.0.0/16"]));
}

#[tokio::test(start_paused = true)]
async fn a_rule_in_attribute_syntax_may_give_its_alternatives_empty() {
    let (driver, _) = start(&json!({}));
    group(&driver).await;
    let rule = json!({
        "name": "web", "priority": 100, "direction": "Inbound", "access": "Allow", "protocol": "Tcp", "description": "",
        "source_port_range": "*", "source_port_ranges": [], "destination_port_range": "", "destination_port_ranges": ["443"],
        "source_address_prefix": "", "source_address_prefixes": ["10.0.0.0/8"], "source_application_security_group_ids": [],
        "destination_address_prefix": "*", "destination_address_prefixes": [],
        "destination_application_security_group_ids": [],
    });
    let config = in_group("filter", json!({"security_rule": [rule]}));
    let mut filter = made(&driver, "azurerm_network_security_group", &config).await;
    assert_eq!(filter.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_peering_of_3_x_is_not_replaced_for_arguments_that_it_never_had() {
    let (driver, _) = start(&json!({}));
    let networks = "/subscriptions/s/resourceGroups/group/providers/Microsoft.Network/virtualNetworks";
    let config = json!({
        "name": "out", "resource_group_name": "group", "virtual_network_name": "hub",
        "remote_virtual_network_id": format!("{networks}/spoke"),
    });
    let (mut stored, mut peering) = (config.clone(), driver.resource("azurerm_virtual_network_peering"));
    stored["id"] = format!("{networks}/hub/virtualNetworkPeerings/out").into();
    peering.open_state(0, &stored).unwrap();
    assert_ne!(peering.plan(&config).await.unwrap().action, Action::Replace);
}
