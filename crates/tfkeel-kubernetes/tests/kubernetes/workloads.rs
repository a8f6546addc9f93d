//! What the laws cannot see of workloads: waits, and states that upstream wrote.

use tfkeel_sdk::{Document, Json, json};
use tfkeel_testkit::{
    cluster::{FAILING_IMAGE, NEVER_READY_IMAGE},
    driver::{Action, stored},
    unique_name,
};

use super::typed::on_cluster;

const IMAGE: &str = "registry.invalid/app:1";
const POD: &str = "spec[0].template[0].spec[0]";

fn workload(name: &str, image: &str) -> Json {
    let pod = json!({"container": [{"name": "main", "image": image}]});
    let template = json!({"metadata": [{"labels": {"app": name}}], "spec": [pod]});
    json!({"metadata": [{"name": name}], "spec": [{"selector": [{"match_labels": {"app": name}}], "template": [template]}]})
}

fn without_pods(name: &str, volume: Json) -> Json {
    let mut config = workload(name, IMAGE);
    config.put("spec[0].replicas", "0");
    config.put(&format!("{POD}.volume"), json!([volume]));
    config
}

#[tokio::test]
async fn a_rollout_is_awaited_and_its_failure_explained() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("rollout"));
    let mut deployment = driver.resource("kubernetes_deployment_v1");
    deployment.apply(&workload(&name, IMAGE)).await.unwrap();
    let live = cluster.get(&format!("/apis/apps/v1/namespaces/default/deployments/{name}")).unwrap();
    assert_eq!(live["status"]["availableReplicas"], 1);

    let mut stuck = workload(&name, NEVER_READY_IMAGE);
    stuck.put("spec[0].progress_deadline_seconds", 5);
    let refusal = deployment.apply(&stuck).await.unwrap_err().to_string();
    assert!(refusal.contains("has stalled") && refusal.contains("Container main runs, but is not ready"), "{refusal}");
    assert!(deployment.apply(&stuck).await.unwrap_err().mentions("has stalled"));
    deployment.destroy().await.unwrap();
}

#[tokio::test]
async fn a_pod_that_fails_says_how_and_stays_in_the_state() {
    let mut pod = on_cluster().1.resource("kubernetes_pod_v1");
    let spec = json!({"restart_policy": "Never", "container": [{"name": "main", "image": FAILING_IMAGE}]});
    let mut config = json!({"metadata": [{"name": unique_name("pod")}], "spec": [spec]});
    let refusal = pod.apply(&config).await.unwrap_err().to_string();
    assert!(refusal.contains("Container main exited with 1") && pod.tainted, "{refusal}");
    config.put("target_state", json!(["Failed"]));
    assert_eq!(pod.apply(&config).await.unwrap(), Action::Replace);
}

#[tokio::test]
async fn projected_sources_are_no_change_in_a_state_that_has_them_apart() {
    let (driver, name) = (on_cluster().1, unique_name("projected"));
    let config = |sources: Json| without_pods(&name, json!({"name": "all", "projected": [{"sources": sources}]}));
    let together =
        |map: &str| config(json!([{"config_map": [{"name": map}], "secret": [{"name": "a"}, {"name": "b"}]}]));
    let apart = json!([{"secret": [{"name": "a"}]}, {"secret": [{"name": "b"}]}, {"config_map": [{"name": "c"}]}]);
    let mut deployment = driver.resource("kubernetes_deployment_v1");
    deployment.apply(&config(apart)).await.unwrap();
    for (map, action) in [("c", Action::Nothing), ("d", Action::Update), ("d", Action::Nothing)] {
        assert_eq!(deployment.apply(&together(map)).await.unwrap(), action);
    }
}

#[tokio::test]
async fn a_volume_without_a_source_gets_one_in_place() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("volume"));
    let mut deployment = driver.resource("kubernetes_deployment_v1");
    deployment.apply(&without_pods(&name, json!({"name": "data"}))).await.unwrap();
    let sourced = without_pods(&name, json!({"name": "data", "host_path": [{"path": "/data"}]}));
    assert_eq!(deployment.apply(&sourced).await.unwrap(), Action::Update);
    let live = cluster.get(&format!("/apis/apps/v1/namespaces/default/deployments/{name}")).unwrap();
    assert_eq!(
        live.at("spec.template.spec.volumes"),
        &json!([{"name": "data", "hostPath": {"path": "/data", "type": ""}}])
    );
}

#[tokio::test]
async fn a_state_of_version_0_plans_no_change() {
    let (driver, resources) = (on_cluster().1, format!("{POD}.container[0].resources"));
    let mut config = without_pods(&unique_name("old"), json!({"name": "data"}));
    config.put(&resources, json!([{"limits": {"cpu": "1"}}]));
    let mut deployment = driver.resource("kubernetes_deployment");
    deployment.apply(&config).await.unwrap();
    let mut old = stored(deployment.state());
    old.put(&resources, json!([{"limits": [{"cpu": "1", "memory": ""}], "requests": []}]));
    deployment.open_state(0, &old).unwrap();
    assert_eq!(deployment.plan(&config).await.unwrap().action, Action::Nothing);
}
