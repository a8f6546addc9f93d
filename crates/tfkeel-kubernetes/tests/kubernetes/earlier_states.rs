//! States with the attributes of upstream 2.20 and 2.7, and the zeros that those store. They are written by hand.

use tfkeel_sdk::{Json, json};
use tfkeel_testkit::{driver::Action, unique_name};

use super::typed::on_cluster;

fn metadata(name: &str) -> Json {
    json!([{
        "annotations": null, "generate_name": "", "generation": 1, "labels": {}, "name": name, "namespace": "default",
        "resource_version": "812", "uid": "0b6c1d0e-3c55-4a0b-9d57-6f1f3a1c2e77",
    }])
}

/// Makes the object of `config`, and takes `state` for its state.
async fn plans_no_change(name: &str, config: Json, version: i64, state: Json) {
    let mut resource = on_cluster().1.resource(name);
    resource.apply(&config).await.unwrap();
    resource.open_state(version, &state).unwrap();
    assert_eq!(resource.plan(&config).await.unwrap().replaced_for, []);
    resource.refresh().await.unwrap();
    assert_eq!(resource.difference(&resource.plan(&config).await.unwrap()), None);
    assert_eq!(resource.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test]
async fn a_deployment() {
    let (name, image) = (unique_name("earlier"), "registry.invalid/app:1");
    let labels = json!({"app": name});
    let container = json!({"name": "main", "image": image, "port": [{"container_port": 80}]});
    let template = json!({"metadata": [{"labels": labels}], "spec": [{"container": [container]}]});
    let spec = json!({"replicas": "0", "selector": [{"match_labels": labels}], "template": [template]});
    let config = json!({"metadata": [{"name": name}], "spec": [spec]});

    let container = json!({
        "args": [], "command": [], "env": [], "env_from": [], "image": image, "image_pull_policy": "IfNotPresent",
        "lifecycle": [], "liveness_probe": [], "name": "main", "readiness_probe": [],
        "port": [{"container_port": 80, "host_ip": "", "host_port": 0, "name": "", "protocol": "TCP"}],
        "resources": [{"limits": {}, "requests": {}}], "security_context": [], "startup_probe": [], "stdin": false,
        "stdin_once": false, "termination_message_path": "/dev/termination-log", "termination_message_policy": "File",
        "tty": false, "volume_mount": [], "working_dir": "",
    });
    let pod = json!({
        "active_deadline_seconds": 0, "affinity": [], "automount_service_account_token": true, "container": [container],
        "dns_config": [], "dns_policy": "ClusterFirst", "enable_service_links": true, "host_aliases": [],
        "host_ipc": false, "host_network": false, "host_pid": false, "hostname": "", "image_pull_secrets": [],
        "init_container": [], "node_name": "", "node_selector": null, "priority_class_name": "", "readiness_gate": [],
        "restart_policy": "Always", "runtime_class_name": "", "scheduler_name": "default-scheduler",
        "security_context": [], "service_account_name": "", "share_process_namespace": false, "subdomain": "",
        "termination_grace_period_seconds": 30, "toleration": [], "topology_spread_constraint": [], "volume": [],
    });
    let of_pods = json!({
        "annotations": null, "generate_name": "", "generation": 0, "labels": labels, "name": "", "namespace": "",
        "resource_version": "", "uid": "",
    });
    let spec = json!({
        "min_ready_seconds": 0, "paused": false, "progress_deadline_seconds": 600, "replicas": "0",
        "revision_history_limit": 10, "selector": [{"match_expressions": [], "match_labels": labels}],
        "strategy": [{"rolling_update": [{"max_surge": "25%", "max_unavailable": "25%"}], "type": "RollingUpdate"}],
        "template": [{"metadata": [of_pods], "spec": [pod]}],
    });
    let state = json!({
        "id": format!("default/{name}"), "metadata": metadata(&name), "spec": [spec], "timeouts": null,
        "wait_for_rollout": true,
    });
    plans_no_change("kubernetes_deployment", config, 1, state).await;
}

#[tokio::test]
async fn a_service() {
    let name = unique_name("earlier");
    let config = json!({"metadata": [{"name": name}], "spec": [{"selector": {"app": "a"}, "port": [{"port": 80}]}]});
    let port =
        json!({"app_protocol": "", "name": "", "node_port": 0, "port": 80, "protocol": "TCP", "target_port": "80"});
    let spec = json!({
        "allocate_load_balancer_node_ports": true, "cluster_ip": "10.0.0.7", "cluster_ips": ["10.0.0.7"],
        "external_ips": null, "external_name": "", "external_traffic_policy": "", "health_check_node_port": 0,
        "internal_traffic_policy": "Cluster", "ip_families": ["IPv4"], "ip_family_policy": "SingleStack",
        "load_balancer_class": "", "load_balancer_ip": "", "load_balancer_source_ranges": null, "port": [port],
        "publish_not_ready_addresses": false, "selector": {"app": "a"}, "session_affinity": "None",
        "session_affinity_config": [], "type": "ClusterIP",
    });
    let state = json!({
        "id": format!("default/{name}"), "metadata": metadata(&name), "spec": [spec], "timeouts": null,
        "status": [{"load_balancer": [{"ingress": []}]}], "wait_for_load_balancer": true,
    });
    plans_no_change("kubernetes_service", config, 1, state).await;
}

#[tokio::test]
async fn a_service_account_that_was_given_a_token() {
    let name = unique_name("earlier");
    let state = json!({
        "automount_service_account_token": true, "default_secret_name": format!("{name}-token-x7k2p"),
        "id": format!("default/{name}"), "image_pull_secret": [], "metadata": metadata(&name), "secret": [],
        "timeouts": null,
    });
    plans_no_change("kubernetes_service_account", json!({"metadata": [{"name": name}]}), 0, state).await;
}

#[tokio::test]
async fn a_manifest_from_before_the_wait_block() {
    let name = unique_name("earlier");
    let manifest = json!({
        "apiVersion": "v1", "data": {"a": "1"}, "kind": "ConfigMap", "metadata": {"name": name, "namespace": "default"},
    });
    let manifest_type = json!(["object", {
        "apiVersion": "string", "data": ["object", {"a": "string"}], "kind": "string",
        "metadata": ["object", {"name": "string", "namespace": "string"}],
    }]);
    let object = json!({
        "apiVersion": "v1", "binaryData": null, "data": {"a": "1"}, "immutable": null, "kind": "ConfigMap",
        "metadata": {"annotations": null, "clusterName": null, "labels": null, "name": name, "namespace": "default"},
    });
    let map = json!(["map", "string"]);
    let object_type = json!(["object", {
        "apiVersion": "string", "binaryData": map, "data": map, "immutable": "bool", "kind": "string",
        "metadata": ["object", {"annotations": map, "clusterName": "string", "labels": map, "name": "string", "namespace": "string"}],
    }]);
    let state = json!({
        "computed_fields": null, "field_manager": [], "manifest": {"value": manifest, "type": manifest_type},
        "object": {"value": object, "type": object_type}, "timeouts": [], "wait_for": null,
    });
    plans_no_change("kubernetes_manifest", json!({"manifest": manifest}), 1, state).await;
}
