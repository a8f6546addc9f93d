//! The data sources of clusters, registries and storage accounts.

use tfkeel_sdk::{Json, json};
use tfkeel_sim::Fault;

use crate::{group, in_group, made, start};

fn named(name: &str) -> Json {
    json!({"name": name, "resource_group_name": "group"})
}

#[tokio::test(start_paused = true)]
async fn a_cluster_shows_every_pool_and_to_a_reader_no_kubeconfig() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let arguments = json!({
        "dns_prefix": "aks", "identity": [{"type": "SystemAssigned"}],
        "default_node_pool": [{"name": "system", "vm_size": "Standard_D4ds_v5", "node_count": 2}],
    });
    let cluster = made(&driver, "azurerm_kubernetes_cluster", &in_group("aks", arguments)).await;
    let pool = json!({
        "name": "work", "kubernetes_cluster_id": cluster.state().text("id"), "vm_size": "Standard_D8ds_v5",
        "auto_scaling_enabled": true, "min_count": 1, "max_count": 3, "node_taints": ["a=b:NoSchedule"],
    });
    made(&driver, "azurerm_kubernetes_cluster_node_pool", &pool).await;

    let found = driver.read_data("azurerm_kubernetes_cluster", &named("aks")).await.unwrap();
    for name in ["id", "kube_config", "fqdn", "node_resource_group_id", "kubelet_identity"] {
        assert!(found.has(name) && found.get(name) == cluster.state().get(name), "{name}");
    }
    let pools = found.get("agent_pool_profile").to_json();
    assert_eq!([&pools[0]["count"], &pools[1]["max_count"]], [2, 3]);
    assert_eq!([&pools[1]["auto_scaling_enabled"], &pools[1]["enable_auto_scaling"]], [true, true]);
    assert_eq!(pools[1]["node_taints"], json!(["a=b:NoSchedule"]));

    azure.inject(Fault::status(403).path_contains("/listClusterUserCredential"));
    let found = driver.read_data("azurerm_kubernetes_cluster", &named("aks")).await.unwrap();
    assert!(found.has("fqdn") && !found.has("kube_config"));
}

#[tokio::test(start_paused = true)]
async fn an_account_and_a_registry_show_their_keys_in_two_requests() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let account = json!({"account_tier": "Standard", "account_replication_type": "GRS"});
    let registry = json!({"sku": "Basic", "admin_enabled": true});
    for (kind, arguments, secret) in [
        ("azurerm_storage_account", account, "primary_connection_string"),
        ("azurerm_container_registry", registry, "admin_password"),
    ] {
        let resource = made(&driver, kind, &in_group("shared", arguments)).await;
        azure.take_requests();
        let found = driver.read_data(kind, &named("shared")).await.unwrap();
        assert!(found.has(secret) && found.get(secret) == resource.state().get(secret));
        assert_eq!(azure.take_requests().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn versions_are_filtered_and_compared_as_numbers() {
    let (driver, azure) = start(&json!({}));
    let offer = |version: &str, is_default: bool, is_preview: bool| json!({"orchestratorType": "Kubernetes", "orchestratorVersion": version, "default": is_default, "isPreview": is_preview});
    let offers = [
        offer("1.8.2", true, false),
        offer("1.9.10", false, false),
        offer("1.9.9", false, false),
        offer("1.10.0", false, true),
    ];
    let listing = json!({"properties": {"orchestrators": offers}}).to_string();
    azure.inject(Fault::reply(200, "application/json", &listing).path_contains("/westeurope/orchestrators").times(3));
    for (mut config, count, latest, default) in [
        (json!({}), 4, "1.10.0", "1.8.2"),
        (json!({"include_preview": false}), 3, "1.9.10", "1.8.2"),
        (json!({"version_prefix": "1.9"}), 2, "1.9.10", "0.0.0"),
    ] {
        config["location"] = "West Europe".into();
        let found = driver.read_data("azurerm_kubernetes_service_versions", &config).await.unwrap();
        assert_eq!(found.get("versions").items().len(), count);
        assert_eq!([found.text("latest_version"), found.text("default_version")], [Some(latest), Some(default)]);
    }
}
