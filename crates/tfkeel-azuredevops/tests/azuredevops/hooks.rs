//! Service hooks.

use tfkeel_sdk::{Document, Value, json};
use tfkeel_testkit::driver::Action;

use crate::Organization;

const WEBHOOK: &str = "azuredevops_servicehook_webhook_tfs";

#[tokio::test(start_paused = true)]
async fn another_event_drops_the_old_filters_and_keeps_the_password() {
    let organization = Organization::new().await;
    let mut config = organization.within(json!({
        "url": "https://hook.example.test", "basic_auth_username": "ci", "basic_auth_password": "hunter2",
        "http_headers": {"X-Next": "https://next.example.test:8443", "A": "b"}, "git_push": [{"branch": "main"}],
    }));
    let mut hook = organization.driver.resource(WEBHOOK);
    hook.apply(&config).await.unwrap();

    config.take_at("git_push");
    config.put("work_item_updated", json!([{"links_changed": true}]));
    assert_eq!(hook.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(hook.apply(&config).await.unwrap(), Action::Nothing);
    let stored = &organization.stored("hooks")[0];
    assert_eq!(stored.text("eventType"), Some("workitem.updated"));
    assert_eq!(
        (stored.text("publisherInputs.branch"), stored.text("publisherInputs.linksChanged")),
        (None, Some("true"))
    );
    assert_eq!(stored.text("consumerInputs.basicAuthPassword"), Some("hunter2"));
    assert_eq!(stored.text("consumerInputs.httpHeaders"), Some("A:b\nX-Next:https://next.example.test:8443"));

    let mut queue = organization.driver.resource("azuredevops_servicehook_storage_queue_pipelines");
    assert!(queue.import(hook.state().text("id").unwrap(), Value::Null).await.unwrap_err().mentions("another kind"));
}

#[tokio::test(start_paused = true)]
async fn what_the_service_could_not_hold_is_refused_at_plan() {
    let organization = Organization::new().await;
    for (path, value, phrase) in [
        ("http_headers", json!({"A": "b\nC: d"}), "one line"),
        ("http_headers", json!({"A:b": "c"}), "header names"),
        ("repository_created", json!([{"project_id": "another"}]), "another project"),
    ] {
        let mut config = organization.within(json!({"url": "https://hook.example.test", "repository_created": [{}]}));
        config.put(path, value);
        assert!(organization.driver.resource(WEBHOOK).plan(&config).await.unwrap_err().mentions(phrase), "{phrase}");
    }
}
