//! The types that write into others' objects leave the rest of those alone.

use tfkeel_sdk::{Document, Json, json};
use tfkeel_testkit::{driver::Action, unique_name};

use crate::{kinds::settle, typed::on_cluster};

#[tokio::test]
async fn types_that_share_a_manager_keep_each_others_keys() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("shared"));
    let route = format!("/api/v1/namespaces/default/configmaps/{name}");
    let theirs = json!({"metadata": {"name": name}, "data": {"theirs": "1"}});
    cluster.create("/api/v1/namespaces/default/configmaps", theirs).unwrap();
    let (mut labels, mut data) =
        (driver.resource("kubernetes_labels"), driver.resource("kubernetes_config_map_v1_data"));
    let labelled = json!({"api_version": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "labels": {"a": "b"}});
    let mut filled = json!({"metadata": {"name": name}, "data": {"ours": "2"}});
    tokio::join!(settle(&mut labels, &labelled), settle(&mut data, &filled));

    filled.put("data", json!({"theirs": "3"}));
    assert!(data.apply(&filled).await.unwrap_err().mentions("Set `force`"));
    filled.put("data", json!({"other": "4"}));
    filled.put("field_manager", "renamed");
    settle(&mut data, &filled).await;
    assert_eq!(cluster.get(&route).unwrap()["data"], json!({"theirs": "1", "other": "4"}));

    data.destroy().await.unwrap();
    let stored = cluster.get(&route).unwrap();
    assert_eq!((stored.at("data"), stored.at("metadata.labels")), (&json!({"theirs": "1"}), &json!({"a": "b"})));

    cluster.delete(&route).unwrap();
    assert!(labels.apply(&labelled).await.unwrap_err().mentions("It does not exist"));
    assert_eq!(cluster.find(&route).unwrap(), None);
}

#[tokio::test]
async fn a_manager_that_applied_no_data_is_not_shown_the_secrets_of_others() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("shared"));
    let theirs = json!({"metadata": {"name": name}, "stringData": {"theirs": "hunter22"}});
    cluster.create("/api/v1/namespaces/default/secrets", theirs).unwrap();
    let (mut data, config) =
        (driver.resource("kubernetes_secret_v1_data"), json!({"metadata": {"name": name}, "data": {}}));
    settle(&mut data, &config).await;

    // As upstream writes it.
    let empty =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "default"}, "data": {}});
    driver.resource("kubernetes_manifest").apply(&json!({"manifest": empty, "adopt_existing": true})).await.unwrap();
    data.refresh().await.unwrap();
    assert!(data.state().get("data").is_empty());
    assert_eq!(data.plan(&config).await.unwrap().action, Action::Nothing);
}

#[tokio::test]
async fn a_node_keeps_the_taints_of_others() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("node"));
    let taint = |key: &str, value: &str| json!({"key": key, "value": value, "effect": "NoSchedule"});
    cluster
        .create("/api/v1/nodes", json!({"metadata": {"name": name}, "spec": {"taints": [taint("theirs", "1")]}}))
        .unwrap();
    let route = format!("/api/v1/nodes/{name}");
    let stored = || cluster.get(&route).unwrap().take_at("spec.taints");
    let config = |taint: Json| json!({"metadata": {"name": name}, "taint": [taint]});

    let mut ours = driver.resource("kubernetes_node_taint");
    assert!(ours.apply(&config(taint("theirs", "2"))).await.unwrap_err().mentions("Set `force`"));
    settle(&mut ours, &config(taint("one", ""))).await;
    settle(&mut ours, &config(taint("two", "2"))).await;
    assert_eq!(stored(), json!([taint("theirs", "1"), taint("two", "2")]));

    // Upstream reads every taint of the node into its state.
    let state = json!({"id": ours.state().text("id"), "metadata": [{"name": name}], "field_manager": "Terraform", "taint": stored()});
    ours.open_state(0, &state).unwrap();
    ours.destroy().await.unwrap();
    assert_eq!(stored(), json!([taint("theirs", "1")]));
    cluster.delete(&route).unwrap();
}
