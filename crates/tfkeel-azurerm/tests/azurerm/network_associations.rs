//! Resources that write to one object: rules and their group, routes and their table, associations and their ends.

use futures::future::join_all;
use tfkeel_sdk::{Document, Json, json};
use tfkeel_sim::{Fault, Simulator};
use tfkeel_testkit::{
    Driver,
    driver::{Action, Managed},
};

use crate::{group, in_group, made, start};

fn id(resource: &Managed) -> String {
    resource.state().text("id").unwrap().to_owned()
}

fn subnet(number: usize) -> Json {
    json!({
        "name": format!("subnet{number}"), "resource_group_name": "group", "virtual_network_name": "network",
        "address_prefixes": [format!("10.0.{number}.0/24")],
    })
}

async fn network(driver: &Driver) -> Managed {
    group(driver).await;
    made(driver, "azurerm_virtual_network", &in_group("network", json!({"address_space": ["10.0.0.0/16"]}))).await
}

/// Plans everything, and then applies everything at once, as Terraform does.
async fn together(changes: Vec<(Managed, Json)>) -> Vec<Managed> {
    let mut planned = Vec::new();
    for (mut resource, config) in changes {
        resource.refresh().await.unwrap();
        planned.push((resource.plan(&config).await.unwrap(), resource));
    }
    let apply = async |(plan, mut resource): (_, Managed)| resource.carry_out(plan).await.map(|_| resource).unwrap();
    join_all(planned.into_iter().map(apply)).await
}

fn count(azure: &Simulator, collection: &str) -> usize {
    azure.documents().iter().filter(|document| document.path.contains(collection)).count()
}

/// Changes a parent's blocks and tags while twenty children are made beside them.
async fn race_with_parent(parent_type: &str, blocks: &str, child_type: &str, child: fn(usize) -> Json) -> Simulator {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let parent = made(&driver, parent_type, &in_group("parent", json!({blocks: [child(100)]}))).await;
    let standalone = |number| {
        let mut config = child(number);
        config.put("resource_group_name", "group");
        config.put(&format!("{}_name", parent_type.trim_start_matches("azurerm_")), "parent");
        (driver.resource(child_type), config)
    };
    let mut changes: Vec<_> = (0..20).map(standalone).collect();
    changes.insert(10, (parent, in_group("parent", json!({blocks: [child(101), child(102)], "tags": {"a": "b"}}))));
    together(changes).await;
    azure
}

#[tokio::test(start_paused = true)]
async fn a_groups_own_rules_lose_none_that_are_made_beside_them() {
    let rule = |number: usize| {
        json!({
            "name": format!("rule{number}"), "priority": 100 + number, "direction": "Inbound", "access": "Allow",
            "protocol": "Tcp", "source_port_range": "*", "destination_port_range": "443",
            "source_address_prefix": "*", "destination_address_prefix": "*",
        })
    };
    let azure =
        race_with_parent("azurerm_network_security_group", "security_rule", "azurerm_network_security_rule", rule)
            .await;
    assert_eq!((count(&azure, "/securityRules/"), count(&azure, "/rule100")), (22, 0));
}

#[tokio::test(start_paused = true)]
async fn a_tables_own_routes_lose_none_that_are_made_beside_them() {
    let route = |number| json!({"name": format!("route{number}"), "address_prefix": format!("10.{number}.0.0/16"), "next_hop_type": "None"});
    let azure = race_with_parent("azurerm_route_table", "route", "azurerm_route", route).await;
    assert_eq!((count(&azure, "/routes/"), count(&azure, "/route100")), (22, 0));
}

#[tokio::test(start_paused = true)]
async fn associations_and_updates_of_their_ends_lose_nothing() {
    let (driver, azure) = start(&json!({}));
    let tags = json!({"tags": {"a": "b"}});
    let tagged_network = in_group("network", json!({"address_space": ["10.0.0.0/16"], "tags": {"a": "b"}}));
    let mut changes = vec![(network(&driver).await, tagged_network)];
    let mut members = Vec::new();
    for kind in ["network_security_group", "route_table", "nat_gateway"] {
        let member = made(&driver, &format!("azurerm_{kind}"), &in_group("shared", json!({}))).await;
        members.push((kind, id(&member)));
        changes.push((member, in_group("shared", tags.clone())));
    }
    let gateway = members[2].1.clone();
    for number in 0..6 {
        let mut config = subnet(number);
        let subnet = made(&driver, "azurerm_subnet", &config).await;
        for (kind, member) in &members {
            let association = driver.resource(&format!("azurerm_subnet_{kind}_association"));
            changes.push((association, json!({"subnet_id": id(&subnet), format!("{kind}_id"): member})));
        }
        config["service_endpoints"] = json!(["Microsoft.Storage"]);
        changes.push((subnet, config));
        let address = json!({"allocation_method": "Static", "ip_version": if number < 4 { "IPv4" } else { "IPv6" }});
        let address = made(&driver, "azurerm_public_ip", &in_group(&format!("address{number}"), address)).await;
        let association = driver.resource("azurerm_nat_gateway_public_ip_association");
        changes.push((association, json!({"nat_gateway_id": gateway, "public_ip_address_id": id(&address)})));
    }
    let configs: Vec<Json> = changes.iter().map(|change| change.1.clone()).collect();
    let mut associations = Vec::new();
    for (mut resource, config) in together(changes).await.into_iter().zip(configs) {
        assert_eq!(resource.apply(&config).await.unwrap(), Action::Nothing, "{config}");
        associations.extend(config.get("name").is_none().then_some(resource));
    }
    let held = azure.document(&gateway).unwrap();
    assert_eq!(
        [held.items("properties.publicIpAddresses").len(), held.items("properties.publicIpAddressesV6").len()],
        [4, 2]
    );

    assert!(join_all(associations.iter_mut().map(Managed::destroy)).await.iter().all(Result::is_ok));
    let left = json!(azure.documents().iter().map(|document| document.body.at("properties")).collect::<Vec<_>>());
    assert!(!left.to_string().contains("/providers/"), "{left}");
    assert_eq!(left.to_string().matches("Microsoft.Storage").count(), 6);
}

#[tokio::test(start_paused = true)]
async fn an_association_neither_takes_nor_removes_anothers_place() {
    let (driver, azure) = start(&json!({}));
    network(&driver).await;
    let subnet = id(&made(&driver, "azurerm_subnet", &subnet(0)).await);
    let mut tables = Vec::new();
    for name in ["ours", "theirs"] {
        tables.push(made(&driver, "azurerm_route_table", &in_group(name, json!({}))).await);
    }
    let [ours, theirs] = [0, 1].map(|index| json!({"subnet_id": subnet, "route_table_id": id(&tables[index])}));
    let kind = "azurerm_subnet_route_table_association";
    let mut association = made(&driver, kind, &ours).await;
    assert!(driver.resource(kind).apply(&theirs).await.unwrap_err().mentions("already uses"));
    tables[0].refresh().await.unwrap();
    assert_eq!(tables[0].state().at("subnets").to_json(), json!([subnet]));

    azure.edit_document(&subnet, |held| held.put("properties.routeTable.id", id(&tables[1])));
    association.clone().destroy().await.unwrap();
    assert_eq!(azure.document(&subnet).unwrap().at("properties.routeTable.id"), &theirs["route_table_id"]);
    tables[0].refresh().await.unwrap();
    assert!(tables[0].state().at("subnets").is_empty());
    assert_eq!(association.apply(&ours).await.unwrap(), Action::Replace);

    azure.edit_document(&subnet, |held| _ = held.take_at("properties.routeTable"));
    azure.inject(Fault::error(403, "AuthorizationFailed", "No.").path_contains("/routeTables/"));
    association.refresh().await.unwrap();
    assert!(!association.exists());
}
