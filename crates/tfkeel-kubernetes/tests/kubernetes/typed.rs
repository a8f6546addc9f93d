//! The stock lifecycle, and what the typed resources add to it.

use std::sync::{Arc, Mutex};

use tfkeel_sdk::{
    Document, Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_testkit::{Cluster, Driver, driver::Action, unique_name};

pub fn on_cluster() -> (&'static Cluster, Driver) {
    let cluster = Cluster::shared().unwrap();
    let access = cluster.access();
    let settings = json!({
        "host": access.server(),
        "token": access.token,
        "cluster_ca_certificate": access.ca_pem,
        "ignore_annotations": ["^mesh/"],
    });
    let strict = Surroundings::with_variables([(tfkeel_kubernetes::client::STRICT_VARIABLE, "1")]);
    (cluster, Driver::new(tfkeel_kubernetes::provider().within(strict), &settings).unwrap())
}

#[tokio::test]
async fn hidden_annotations_are_no_drift_and_survive_an_update() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("account"));
    let route = format!("/api/v1/namespaces/default/serviceaccounts/{name}");
    let mut account = driver.resource("kubernetes_service_account_v1");
    let bare = json!({"metadata": [{"name": name}]});
    account.apply(&bare).await.unwrap();
    let others = json!({"kubernetes.io/description": "a", "mesh/id": "b"});
    cluster.patch(&route, json!({"metadata": {"annotations": others}})).unwrap();
    account.refresh().await.unwrap();
    assert!(account.state().at("metadata.annotations").is_empty());

    account.apply(&json!({"metadata": [{"name": name, "annotations": {"team": "c"}}]})).await.unwrap();
    account.apply(&bare).await.unwrap();
    assert_eq!(cluster.get(&route).unwrap()["metadata"]["annotations"], others);
}

#[tokio::test]
async fn write_only_values_rotate_apart_and_never_reach_the_state() {
    let ((cluster, driver), name) = (on_cluster(), unique_name("secret"));
    let mut secret = driver.resource("kubernetes_secret_v1");
    let hidden = |text: Json, revision: i64| json!({"data_wo": text, "data_wo_revision": revision, "binary_data_wo": {"b": "/w=="}, "binary_data_wo_revision": 1});
    for (mut config, stored, shown) in [
        (json!({"data": {"a": "1"}}), json!({"a": "MQ=="}), json!({"a": "1"})),
        (hidden(json!({"a": "2", "c": "2"}), 1), json!({"a": "Mg==", "b": "/w==", "c": "Mg=="}), json!({})),
        (hidden(json!({"a": "3"}), 2), json!({"a": "Mw==", "b": "/w=="}), json!({})),
        (json!({}), Json::Null, json!({})),
    ] {
        config.put("metadata", json!([{"name": name}]));
        secret.apply(&config).await.unwrap();
        secret.refresh().await.unwrap();
        assert_eq!(cluster.get(&format!("/api/v1/namespaces/default/secrets/{name}")).unwrap()["data"], stored);
        assert_eq!(secret.state().get("data").to_json(), shown);
    }
}

#[tokio::test]
async fn a_missing_secret_reads_as_null() {
    let config = json!({"metadata": [{"name": unique_name("missing")}]});
    let state = on_cluster().1.read_data("kubernetes_secret_v1", &config).await.unwrap();
    assert!(state.get("data").is_null() && state.at("metadata.labels").as_map().is_some(), "{state:?}");
}

#[tokio::test]
async fn a_job_is_replaced_for_its_template_alone() {
    let (driver, name) = (on_cluster().1, unique_name("job"));
    let config = |retries: i64, mount: &str| {
        let container = json!({"name": "main", "image": "registry.invalid/app:1"});
        let pod = json!({"container": [container], "volume": [{"name": mount}], "image_pull_secrets": [{"name": ""}]});
        let template = json!({"metadata": [{"labels": {"app": "a"}}], "spec": [pod]});
        json!({"metadata": [{"name": name, "labels": {}}], "spec": [{"backoff_limit": retries, "template": [template]}]})
    };
    let mut job = driver.resource("kubernetes_job_v1");
    job.apply(&config(1, "a")).await.unwrap();
    job.refresh().await.unwrap();
    assert_eq!(job.difference(&job.plan(&config(1, "a")).await.unwrap()), None);
    assert_eq!(job.apply(&config(2, "a")).await.unwrap(), Action::Update);
    assert_eq!(job.plan(&config(2, "b")).await.unwrap().action, Action::Replace);
}

/// A server for one object, which loses its reply to the post that it stores. It stores what `meddle` makes of it.
struct Forgetful {
    stored: Mutex<Option<Json>>,
    meddle: fn(&mut Json),
}

#[async_trait]
impl Transport for Forgetful {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let mut stored = self.stored.lock().unwrap();
        let (code, body) = match (request.method().as_str(), stored.clone()) {
            ("POST", None) => {
                (self.meddle)(stored.insert(serde_json::from_slice(request.body()).unwrap()));
                return Err(NoReply::Lost("the connection was cut".to_owned()));
            }
            ("POST", Some(_)) => (409, json!({"kind": "Status", "reason": "AlreadyExists"})),
            (_, None) => (404, json!({"kind": "Status", "reason": "NotFound"})),
            (_, Some(object)) => (200, object),
        };
        Ok(http::Response::builder().status(code).body(body.to_string().into()).unwrap())
    }
}

#[tokio::test(start_paused = true)]
async fn after_a_lost_reply_only_our_own_object_is_claimed() {
    let config = json!({"metadata": [{"generate_name": "login-"}], "data": {"user": "ours"}});
    let meddlers: [fn(&mut Json); 2] = [|_| {}, |secret| secret.put("data.user", "dGhlaXJz")];
    for (meddle, is_ours) in meddlers.into_iter().zip([true, false]) {
        let server = Arc::new(Forgetful { stored: Mutex::default(), meddle });
        let provider = tfkeel_kubernetes::provider().within(Surroundings::default().with_transport(server.clone()));
        let driver = Driver::new(provider, &json!({"host": "https://127.0.0.1:1", "token": "test"})).unwrap();
        let mut secret = driver.resource("kubernetes_secret_v1");
        assert_eq!(secret.apply(&config).await.is_ok(), is_ours);
        let stored = server.stored.lock().unwrap().clone().unwrap();
        assert_eq!(secret.state().text("metadata.name"), stored.text("metadata.name").filter(|_| is_ours));
    }
}
