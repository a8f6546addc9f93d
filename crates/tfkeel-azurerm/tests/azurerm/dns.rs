//! DNS zones, records and links.

use tfkeel_sdk::{Json, json, transport::http::Method};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::Action;

use crate::{group, in_group, made, start};

fn zone(group: &str) -> Json {
    json!({"name": "example.test", "resource_group_name": group})
}

#[tokio::test(start_paused = true)]
async fn a_zone_keeps_the_name_server_that_azure_chose() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let mut config = zone("group");
    config["soa_record"] = json!([{"email": "dns.example.test", "minimum_ttl": 0}]);
    let mut made = made(&driver, "azurerm_dns_zone", &config).await;
    let record = azure.document(&format!("{}/SOA/@", made.state().text("id").unwrap())).unwrap();
    let record = &record["properties"]["SOARecord"];
    assert_eq!([&record["host"], &record["minimumTTL"]], [&json!("ns1.dns.tfkeel.test."), &json!(0)]);

    // 3.x let a configuration repeat it.
    config["soa_record"][0]["host_name"] = record["host"].clone();
    assert_eq!(made.apply(&config).await.unwrap(), Action::Nothing);
    config["soa_record"][0]["email"] = vec!["a".repeat(60); 4].join(".").into();
    assert!(made.plan(&config).await.unwrap_err().mentions("at most 253"));
}

#[tokio::test(start_paused = true)]
async fn apex_and_wildcard_records_are_sent_unescaped_and_open_from_3_x() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    made(&driver, "azurerm_dns_zone", &zone("group")).await;
    for (name, fqdn) in [("@", "example.test."), ("*.apps", "*.apps.example.test.")] {
        let config = json!({
            "name": name, "resource_group_name": "group", "zone_name": "example.test", "ttl": 0, "records": ["192.0.2.1"],
        });
        let mut record = made(&driver, "azurerm_dns_a_record", &config).await;
        assert_eq!(record.state().text("fqdn"), Some(fqdn));
        assert!(azure.take_requests().iter().any(|request| request.path.ends_with(&format!("/A/{name}"))));

        let (id, mut stored) = (record.state().text("id").unwrap().to_owned(), record.state().to_json());
        stored["id"] = id.replace("dnsZones", "dnszones").into();
        record.open_state(0, &stored).unwrap();
        assert_eq!(record.state().text("id"), Some(id.as_str()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_zone_waits_for_deleted_links_but_not_for_those_that_exist() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let network = in_group("network", json!({"address_space": ["10.0.0.0/16"]}));
    let network = made(&driver, "azurerm_virtual_network", &network).await;
    let mut zone = made(&driver, "azurerm_private_dns_zone", &zone("group")).await;
    let link = json!({
        "name": "link", "resource_group_name": "group", "private_dns_zone_name": "example.test",
        "virtual_network_id": network.state().text("id"),
    });
    let mut link = made(&driver, "azurerm_private_dns_zone_virtual_network_link", &link).await;
    azure.take_requests();
    assert!(zone.destroy().await.unwrap_err().mentions("CannotDeleteResource"));
    assert_eq!(azure.take_requests().len(), 2);

    link.destroy().await.unwrap();
    azure.inject(Fault::error(409, "CannotDeleteResource", "No.").method(Method::DELETE).times(3));
    zone.destroy().await.unwrap();
    assert!(!azure.documents().iter().any(|document| document.path.contains("example.test")));
}

#[tokio::test(start_paused = true)]
async fn a_zone_is_found_without_its_group() {
    let (driver, _) = start(&json!({}));
    let (name, kinds) = (json!({"name": "example.test"}), ["azurerm_dns_zone", "azurerm_private_dns_zone"]);
    for group in ["First", "Second"] {
        made(&driver, "azurerm_resource_group", &json!({"name": group, "location": "westeurope"})).await;
    }
    for kind in kinds {
        assert!(driver.read_data(kind, &name).await.unwrap_err().mentions("No such"));
        let made_first = made(&driver, kind, &zone("First")).await;
        let found = driver.read_data(kind, &name).await.unwrap();
        assert_eq!(
            (found.text("id"), found.text("resource_group_name")),
            (made_first.state().text("id"), Some("First"))
        );
        made(&driver, kind, &zone("Second")).await;
    }
    assert!(driver.read_data(kinds[0], &name).await.unwrap_err().mentions("First, Second"));
    driver.take_diagnostics();
    assert_eq!(driver.read_data(kinds[1], &name).await.unwrap().text("resource_group_name"), Some("First"));
    assert!(driver.take_diagnostics().iter().any(|warning| warning.detail.contains("First, Second")));
}
