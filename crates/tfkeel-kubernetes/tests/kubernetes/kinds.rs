//! What single kinds do that generated configurations cannot show.

use tfkeel_sdk::{Document, Json, json};
use tfkeel_testkit::{
    driver::{Action, Managed},
    unique_name,
};

use crate::typed::on_cluster;

/// Applies `config`, and checks that the next plan is empty.
pub async fn settle(managed: &mut Managed, config: &Json) -> Action {
    let action = managed.apply(config).await.unwrap();
    managed.refresh().await.unwrap();
    assert_eq!(managed.difference(&managed.plan(config).await.unwrap()), None, "{config}");
    action
}

#[tokio::test]
async fn a_service_keeps_what_each_change_of_type_leaves_it() {
    let (driver, name) = (on_cluster().1, unique_name("service"));
    let mut service = driver.resource("kubernetes_service_v1");
    let mut address_before = None;
    for (mut spec, has_node_port, has_health_check) in [
        (json!({"type": "ClusterIP"}), false, false),
        (json!({"type": "NodePort"}), true, false),
        (json!({"type": "LoadBalancer", "external_traffic_policy": "Local"}), true, true),
        (json!({"type": "LoadBalancer", "allocate_load_balancer_node_ports": false}), true, true),
        (json!({"type": "ClusterIP"}), false, false),
        (json!({"type": "ExternalName", "external_name": "example.test"}), false, false),
        (json!({"type": "LoadBalancer", "allocate_load_balancer_node_ports": false}), false, false),
        (json!({"type": "NodePort"}), true, false),
    ] {
        spec.put("port", json!([{"port": 80}]));
        let config = json!({"metadata": {"name": name}, "spec": spec, "wait_for_load_balancer": false});
        let planned = service.plan(&config).await.unwrap();
        assert_ne!(planned.action, Action::Replace);
        if address_before.is_some() && spec["type"] != "ExternalName" {
            assert_eq!(planned.after.state.text("spec.cluster_ip"), address_before.as_deref(), "{spec}");
        }
        service.carry_out(planned).await.unwrap();
        let applied = service.state().get("spec").clone();
        service.refresh().await.unwrap();
        assert_eq!(service.state().get("spec"), &applied);
        assert_eq!(!applied.at("port.node_port").is_zero(), has_node_port, "{spec}");
        assert_eq!(!applied.at("health_check_node_port").is_zero(), has_health_check, "{spec}");
        address_before = applied.text("cluster_ip").map(str::to_owned);
    }
    service.destroy().await.unwrap();
}

#[tokio::test]
async fn a_bound_claim_grows_in_place_and_is_replaced_to_shrink() {
    let (driver, name) = (on_cluster().1, unique_name("disk"));
    let class = json!({"metadata": {"name": name}, "storage_provisioner": "example.test/none"});
    driver.resource("kubernetes_storage_class_v1").apply(&class).await.unwrap();
    let spec = json!({"access_modes": ["ReadWriteOnce"], "storage_class_name": name});
    let mut volume = json!({"metadata": {"name": name}, "spec": spec});
    volume.put("spec.capacity.storage", "1Gi");
    volume.put("spec.persistent_volume_source.host_path.path", "/data");
    driver.resource("kubernetes_persistent_volume_v1").apply(&volume).await.unwrap();

    let sized = |size: &str| {
        let mut claim = json!({"metadata": {"name": name}, "spec": spec});
        claim.put("spec.resources.requests.storage", size);
        claim
    };
    let mut claim = driver.resource("kubernetes_persistent_volume_claim_v1");
    settle(&mut claim, &sized("1024Mi")).await;
    assert_eq!(claim.state().text("spec.volume_name"), Some(name.as_str()));
    assert_eq!(settle(&mut claim, &sized("2Gi")).await, Action::Update);
    assert_eq!(claim.plan(&sized("2G")).await.unwrap().action, Action::Replace);
}

#[tokio::test]
async fn defaults_that_the_server_derives_for_containers_are_no_drift_and_follow_their_source() {
    let (cluster, driver) = on_cluster();
    let namespace = cluster.create_namespace("limits").unwrap();
    let mut range = driver.resource("kubernetes_limit_range_v1");
    for (cpu, requests) in [("2", Json::Null), ("1", Json::Null), ("3", json!({"memory": "64Mi"}))] {
        let limit = json!({"type": "Container", "max": {"cpu": cpu}, "default_request": requests});
        settle(&mut range, &json!({"metadata": {"name": "all", "namespace": namespace}, "spec": {"limit": limit}}))
            .await;
        let stored = cluster.get(&format!("/api/v1/namespaces/{namespace}/limitranges/all")).unwrap();
        assert_eq!(stored.text("spec.limits[0].default.cpu"), Some(cpu));
        assert_eq!(stored.text("spec.limits[0].defaultRequest.cpu"), Some(cpu));
    }
}

#[tokio::test]
async fn a_denied_signing_request_fails_at_once_and_leaves_nothing() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("request"));
    let route = format!("/apis/certificates.k8s.io/v1/certificatesigningrequests/{name}");
    let spec = json!({
        "request": include_str!("../../src/credentials/examples/one.csr"),
        "signer_name": "kubernetes.io/kube-apiserver-client",
        "usages": ["client auth"],
    });
    let mut config = json!({"metadata": {"name": name}, "spec": spec});
    let signed = driver.open("kubernetes_certificate_signing_request_v1", &config).await.unwrap();
    assert!(signed.text("certificate").unwrap().starts_with("-----BEGIN CERTIFICATE-----"));

    let watched = route.clone();
    let reviewer = std::thread::spawn(move || {
        let mut request = cluster.wait_for(&watched, |_| true).unwrap();
        request.put("status.conditions", json!([{"type": "Denied", "status": "True", "message": "not today"}]));
        cluster.request("PUT", &format!("{watched}/approval"), Some(request)).unwrap();
    });
    config.put("auto_approve", false);
    let mut request = driver.resource("kubernetes_certificate_signing_request_v1");
    assert!(request.apply(&config).await.unwrap_err().mentions("not today"));
    reviewer.join().unwrap();
    assert!(!request.exists() && cluster.find(&route).unwrap().is_none());
}
