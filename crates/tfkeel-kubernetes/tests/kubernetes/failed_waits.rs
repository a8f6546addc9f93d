//! An update whose wait failed is planned again, for as long as the object is not ready.

use std::sync::{Arc, Mutex};

use tfkeel_sdk::{
    Document, Json, Surroundings, async_trait, json, merge_patch,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_testkit::{
    Driver,
    driver::{Action, Managed},
};

/// A server for one object, whose status only the test writes. Each write that changes it is a new generation.
#[derive(Default)]
struct Idle {
    stored: Mutex<Json>,
    status: Mutex<Json>,
}

fn merge(target: &mut Json, patch: Json) {
    match patch {
        Json::Object(entries) => entries.into_iter().for_each(|(key, inner)| merge(&mut target[key], inner)),
        other => *target = other,
    }
}

#[async_trait]
impl Transport for Idle {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let mut stored = self.stored.lock().unwrap();
        if request.method() != "GET" {
            let before = stored.clone();
            merge(&mut stored, serde_json::from_slice(request.body()).unwrap());
            if merge_patch(&before, &stored) != json!({}) {
                stored.put("metadata.generation", before.at("metadata.generation").as_i64().unwrap_or(0) + 1);
            }
        }
        let (code, body) = match request.uri().path() {
            "/api/v1" => (200, json!({"resources": [{"name": "namespaces", "kind": "Namespace"}]})),
            "/openapi/v3/api/v1" => (200, json!({})),
            _ if stored.is_null() => (404, json!({"kind": "Status", "reason": "NotFound"})),
            _ => (200, with(&stored, "status", self.status.lock().unwrap().clone())),
        };
        Ok(http::Response::builder().status(code).body(body.to_string().into()).unwrap())
    }
}

fn with(json: &Json, path: &str, value: impl Into<Json>) -> Json {
    let mut changed = json.clone();
    changed.put(path, value);
    changed
}

async fn next_action(resource: &mut Managed, config: &Json) -> Action {
    resource.refresh().await.unwrap();
    resource.plan(config).await.unwrap().action
}

/// `early` is a status that is good for the `first` configuration alone, and `ready` one for the `second`.
async fn is_awaited_again(name: &str, [first, second]: [&Json; 2], [early, ready]: [Json; 2]) {
    let server = Arc::new(Idle::default());
    let report = |status: &Json| *server.status.lock().unwrap() = status.clone();
    let provider = tfkeel_kubernetes::provider().within(Surroundings::default().with_transport(server.clone()));
    let driver = Driver::new(provider, &json!({"host": "https://127.0.0.1:1", "token": "test"})).unwrap();
    let mut resource = driver.resource(name);
    report(&early);
    resource.apply(first).await.unwrap();
    for _ in 0..2 {
        let refusal = resource.apply(second).await.unwrap_err();
        assert!(refusal.mentions("Gave up"), "{refusal}");
        assert_eq!(next_action(&mut resource, second).await, Action::Update);
    }

    let (mut healed, retry) = (resource.clone(), resource.plan(second).await.unwrap());
    report(&ready);
    resource.carry_out(retry).await.unwrap();
    assert_eq!(next_action(&mut healed, second).await, Action::Nothing);

    // With the mark gone, to be unready is no reason for an update.
    report(&early);
    for resource in [&mut resource, &mut healed] {
        assert_eq!(next_action(resource, second).await, Action::Nothing);
    }
}

fn template() -> Json {
    json!([{"metadata": [{"labels": {"app": "a"}}], "spec": [{"container": [{"name": "main", "image": "app:1"}]}]}])
}

fn typed(spec: Json) -> Json {
    json!({"metadata": [{"name": "a"}], "spec": [spec]})
}

#[tokio::test(start_paused = true)]
async fn a_rollout() {
    let first = typed(json!({"replicas": "0", "selector": [{"match_labels": {"app": "a"}}], "template": template()}));
    let ready = json!({"observedGeneration": 2, "replicas": 1, "updatedReplicas": 1, "availableReplicas": 1});
    let second = with(&first, "spec[0].replicas", "1");
    is_awaited_again("kubernetes_deployment_v1", [&first, &second], [json!({"observedGeneration": 1}), ready]).await;
}

#[tokio::test(start_paused = true)]
async fn a_replication_controllers_pods() {
    let first = typed(json!({"replicas": 1, "selector": {"app": "a"}, "template": template()}));
    let statuses = [1, 2].map(|pods| json!({"fullyLabeledReplicas": pods}));
    is_awaited_again("kubernetes_replication_controller_v1", [&first, &with(&first, "spec[0].replicas", 2)], statuses)
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_load_balancer() {
    let first = typed(json!({"port": [{"port": 80}]}));
    let statuses = [json!({}), json!({"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}})];
    is_awaited_again("kubernetes_service_v1", [&first, &with(&first, "spec[0].type", "LoadBalancer")], statuses).await;
}

#[tokio::test(start_paused = true)]
async fn a_quota() {
    let limits = ["1", "2"].map(|pods| json!({"hard": {"pods": pods}}));
    let [first, second] = limits.clone().map(typed);
    is_awaited_again("kubernetes_resource_quota_v1", [&first, &second], limits).await;
}

#[tokio::test(start_paused = true)]
async fn a_manifests_field_that_matches_only_in_a_status_from_before_the_update() {
    let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}, "spec": {"size": "1"}});
    let bare = json!({"manifest": manifest, "wait": {"fields": {"status.phase": "Active"}}});
    for first in [with(&bare, "timeouts.update", "1m"), bare] {
        let statuses = [1, 2].map(|generation| json!({"phase": "Active", "observedGeneration": generation}));
        is_awaited_again("kubernetes_manifest", [&first, &with(&first, "manifest.spec.size", "2")], statuses).await;
    }
}
