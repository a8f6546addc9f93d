//! The engine's rules, one scenario each, with the right value spelt out.

use std::sync::Arc;

use tfkeel_sdk::{Document, Json, Surroundings, Value, json};
use tfkeel_testkit::driver::{Action, Driver, Managed, UNKNOWN};

use crate::widgets::{Shop, provider};

struct Scene {
    shop: Arc<Shop>,
    driver: Driver,
    widget: Managed,
}

impl Scene {
    async fn with(config: Json) -> Self {
        let shop = Arc::new(Shop::default());
        let driver =
            Driver::new(provider().within(Surroundings::default().with_transport(shop.clone())), &json!({})).unwrap();
        let mut scene = Self { shop, widget: driver.resource("widget"), driver };
        scene.apply(config).await;
        scene
    }

    async fn apply(&mut self, config: Json) -> Action {
        self.widget.apply(&named(config)).await.unwrap()
    }

    fn held(&self, path: &str) -> Json {
        self.shop.0.lock().unwrap()["/widgets/w"].at(path).clone()
    }

    fn edit(&self, path: &str, value: Json) {
        self.shop.0.lock().unwrap().get_mut("/widgets/w").unwrap().put(path, value);
    }
}

fn named(mut config: Json) -> Json {
    config.put("name", "w");
    config
}

#[tokio::test]
async fn an_unknown_that_replaces_already_asks_for_it() {
    let scene = Scene::with(json!({"zone": "1"})).await;
    assert_eq!(scene.widget.plan(&named(json!({"zone": UNKNOWN}))).await.unwrap().action, Action::Replace);
}

#[tokio::test]
async fn a_credential_may_change_between_the_plans() {
    let mut scene = Scene::with(json!({})).await;
    let login = |password: &str| json!({"login": {"user": "ci", "password": password}});
    let first = scene.widget.plan(&named(login(""))).await.unwrap();
    assert_eq!(first.after.state.at("login.password"), &Value::Unknown);
    assert!(scene.widget.carry_out(first).await.unwrap_err().mentions("login[0].password is still empty"));
    scene.apply(login("issued-late")).await;
    assert_eq!(scene.held("login.password"), "issued-late");
    assert_eq!(scene.apply(login("issued-late")).await, Action::Nothing);
}

#[tokio::test]
async fn unset_stays_unset_and_an_explicit_zero_is_sent() {
    let scene = Scene::with(json!({"label": "", "replicas": 0, "pull_secret": [{"name": ""}, {"name": "real"}]})).await;
    let expected = json!({"public": "Enabled", "replicas": 0, "pullSecret": [{"name": "real"}], "security": {}, "strategy": {"surge": "25%"}});
    assert_eq!(scene.held("spec"), expected);
}

#[tokio::test]
async fn a_zero_that_upstream_stored_is_no_change_but_one_that_we_sent_can_be_removed() {
    let mut scene = Scene::with(json!({"security": {"profile": "p", "non_root": false}})).await;
    let without = json!({"security": {"profile": "p"}});
    let mut as_upstream_left_it = scene.widget.clone();
    as_upstream_left_it.instance.private.clear();
    assert_eq!(as_upstream_left_it.plan(&named(without.clone())).await.unwrap().action, Action::Nothing);
    assert_eq!(scene.apply(without).await, Action::Update);
    assert_eq!(scene.held("spec.security"), json!({"profile": "p"}));
}

#[tokio::test]
async fn an_update_changes_only_what_is_ours() {
    let mut scene = Scene::with(json!({"tags": {"ours": "1"}, "replicas": 5, "limits": {"cpu": "1"}})).await;
    let planned = scene.widget.plan(&named(json!({}))).await.unwrap();
    scene.edit("tags.theirs", json!("2"));
    scene.edit("spec.unmodelled", json!(true));
    scene.widget.carry_out(planned).await.unwrap();
    assert_eq!(scene.held("tags"), json!({"theirs": "2"}));
    assert_eq!((scene.held("spec.unmodelled"), scene.held("spec.replicas")), (json!(true), json!(5)));
    assert_eq!(scene.held("spec.limits"), json!({}));
}

#[tokio::test]
async fn an_inserted_element_inherits_nothing_from_its_neighbour() {
    let mut scene = Scene::with(json!({"port": [{"name": "web"}]})).await;
    scene.edit("spec.ports[0].unmodelled", json!(1));
    scene.apply(json!({"port": [{"name": "admin"}, {"name": "web"}]})).await;
    assert_eq!(scene.held("spec.ports[0]"), json!({"name": "admin", "protocol": "TCP", "assigned": "port-\"admin\""}));
    assert_eq!(
        (scene.held("spec.ports[1].assigned"), scene.held("spec.ports[1].unmodelled")),
        (json!("port-\"web\""), json!(1))
    );
}

#[tokio::test]
async fn an_earlier_name_works_alone_and_a_rename_writes_nothing() {
    let mut scene = Scene::with(json!({"title": "old"})).await;
    assert_eq!(scene.held("spec.label"), "old");
    assert!(
        scene.driver.take_diagnostics().iter().any(|heard| heard.detail == "title is deprecated. Use `label` instead.")
    );
    assert_eq!(scene.apply(json!({"label": "old"})).await, Action::Nothing);
    assert!(scene.widget.plan(&named(json!({"title": "a", "label": "a"}))).await.unwrap_err().mentions("both are set"));
}

#[tokio::test]
async fn a_new_timeout_reaches_the_state_and_not_the_service() {
    let mut scene = Scene::with(json!({})).await;
    assert_eq!(scene.apply(json!({"timeouts": {"delete": "2h"}})).await, Action::Update);
    assert_eq!((scene.widget.state().text("timeouts.delete"), scene.held("revision")), (Some("2h"), json!(1)));
}

#[tokio::test]
async fn while_settings_are_unknown_nothing_is_contacted_or_taken_for_deleted() {
    let mut scene = Scene::with(json!({})).await;
    scene.shop.0.lock().unwrap().clear();
    scene.driver.configure(&json!({"region": UNKNOWN})).unwrap();
    scene.widget.refresh().await.unwrap();
    scene.widget.refresh().await.unwrap();
    assert!(scene.widget.exists());
    assert_eq!(scene.driver.take_diagnostics().len(), 1);
    assert!(scene.driver.resource("widget").import("w", Value::Null).await.unwrap_err().mentions("depends_on"));
}

#[tokio::test]
async fn every_problem_is_reported_with_its_attribute() {
    let scene = Scene::with(json!({})).await;
    let refusal = scene
        .widget
        .plan(&named(json!({"replicas": 1.5, "port": [{"name": "a", "protocol": "tcp"}]})))
        .await
        .unwrap_err();
    let details: Vec<&str> = refusal.0.iter().map(|error| error.detail.as_str()).collect();
    let expected = [
        "replicas is 1.5. It must be a whole number of at most 64 bits.",
        "port[0].protocol is \"tcp\". It must be one of `TCP`, `UDP`.",
    ];
    assert_eq!(details, expected);
}

#[tokio::test]
async fn an_unknown_replaces_only_where_there_is_something_to_take_back() {
    let mut gadget = Scene::with(json!({})).await.driver.resource("gadget");
    let with = |drain: Json| json!({"name": "g", "drain": drain});
    for (drain, expected) in [(json!({"surge": "1"}), Action::Update), (json!({"minutes": 5}), Action::Replace)] {
        gadget.apply(&with(drain)).await.unwrap();
        assert_eq!(gadget.plan(&with(json!({"minutes": UNKNOWN}))).await.unwrap().action, expected);
        assert_eq!(gadget.plan(&with(json!(UNKNOWN))).await.unwrap().action, expected);
    }
}

#[tokio::test]
async fn neither_a_login_in_a_url_nor_an_unmarked_secret_is_quoted() {
    let gadget = Scene::with(json!({})).await.driver.resource("gadget");
    let config = json!({"name": "g", "source": "ftp://ci:pass/word@git.test", "api_key": "abc"});
    let refusal = gadget.plan(&config).await.unwrap_err();
    let found: Vec<_> = refusal.0.iter().filter_map(|error| error.detail.split('.').next()).collect();
    assert_eq!(found, ["source is not valid", "api_key is not valid"]);
}
