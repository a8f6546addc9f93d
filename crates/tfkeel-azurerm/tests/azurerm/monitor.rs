//! Log Analytics and Azure Monitor.

use tfkeel_sdk::{Document, Json, json, transport::http::Method};
use tfkeel_sim::{Fault, Simulator};
use tfkeel_testkit::driver::{Action, Driver, Managed};

use crate::{group, in_group, made, start};

const WORKSPACE: &str = "azurerm_log_analytics_workspace";
const SETTING: &str = "azurerm_monitor_diagnostic_setting";

fn id_of(resource: &Managed) -> String {
    resource.state().text("id").unwrap().to_owned()
}

fn held(azure: &Simulator, id: &str) -> Json {
    azure.document(id).unwrap().take_at("properties")
}

fn writes(azure: &Simulator) -> usize {
    azure.take_requests().iter().filter(|request| request.method == Method::PUT).count()
}

async fn workspace(driver: &Driver) -> String {
    group(driver).await;
    id_of(&made(driver, WORKSPACE, &in_group("logs", json!({}))).await)
}

/// A setting of `workspace` that sends to itself, and its ID in Azure.
fn setting(workspace: &str, mut categories: Json) -> (Json, String) {
    categories.put("name", "audit");
    categories.put("target_resource_id", workspace);
    categories.put("log_analytics_workspace_id", workspace);
    (categories, format!("{workspace}/providers/Microsoft.Insights/diagnosticSettings/audit"))
}

fn enabled(entries: &Json) -> Vec<&str> {
    let on = entries.as_array().unwrap().iter().filter(|entry| entry["enabled"] == true);
    on.map(|entry| entry["category"].as_str().or(entry["categoryGroup"].as_str()).unwrap()).collect()
}

async fn settles(resource: &mut Managed, config: &Json) {
    resource.refresh().await.unwrap();
    assert_eq!(resource.plan(config).await.unwrap().action, Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_new_workspace_is_written_twice_only_if_azure_left_something_out() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    azure.take_requests();
    made(&driver, WORKSPACE, &in_group("usual", json!({}))).await;
    assert_eq!(writes(&azure), 1);

    let strict = made(&driver, WORKSPACE, &in_group("strict", json!({"allow_resource_only_permissions": false}))).await;
    assert_eq!(writes(&azure), 2);
    assert_eq!(held(&azure, &id_of(&strict))["features"]["enableLogAccessUsingOnlyResourcePermissions"], false);
}

#[tokio::test(start_paused = true)]
async fn a_workspace_is_deleted_for_good_only_on_request() {
    let purging = json!({"features": [{"log_analytics_workspace": [{"permanently_delete_on_destroy": true}]}]});
    for (settings, query) in [(json!({}), "force=false"), (purging, "force=true")] {
        let (driver, azure) = start(&settings);
        group(&driver).await;
        made(&driver, WORKSPACE, &in_group("logs", json!({}))).await.destroy().await.unwrap();
        assert!(
            azure.requests().iter().any(|request| request.method == Method::DELETE && request.url.ends_with(query))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_workspace_that_is_linked_to_a_cluster_keeps_that_sku() {
    let (driver, azure) = start(&json!({}));
    group(&driver).await;
    let mut config = in_group("logs", json!({"sku": "CapacityReservation", "reservation_capacity_in_gb_per_day": 100}));
    let mut logs = made(&driver, WORKSPACE, &config).await;
    let id = id_of(&logs);
    azure.edit_document(&id, |stored| stored["properties"]["sku"] = json!({"name": "LACluster"}));
    settles(&mut logs, &config).await;

    config["retention_in_days"] = 90.into();
    assert_eq!(logs.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(held(&azure, &id)["sku"], json!({"name": "LACluster"}));

    let mut deleted = azure.document(&id).unwrap();
    logs.destroy().await.unwrap();
    deleted["type"] = "Microsoft.OperationalInsights/deletedWorkspaces".into();
    azure.put_document(&id.replace("/workspaces/", "/deletedWorkspaces/"), deleted);
    logs.apply(&config).await.unwrap();
    assert_eq!(held(&azure, &id)["sku"], json!({"name": "LACluster"}));
}

#[tokio::test(start_paused = true)]
async fn a_change_of_sku_replaces_unless_it_is_to_or_from_a_reservation() {
    let (driver, _) = start(&json!({}));
    group(&driver).await;
    let logs = made(&driver, WORKSPACE, &in_group("logs", json!({}))).await;
    let plan = async |arguments| logs.plan(&in_group("logs", arguments)).await.map(|planned| planned.action);
    let reserved = json!({"sku": "CapacityReservation", "reservation_capacity_in_gb_per_day": 100});
    assert_eq!(plan(reserved).await.unwrap(), Action::Update);
    assert_eq!(plan(json!({"sku": "PerNode"})).await.unwrap(), Action::Replace);
    assert!(plan(json!({"sku": "Standard"})).await.unwrap_err().mentions("only old workspaces"));
    assert!(plan(json!({"sku": "LACluster"})).await.unwrap_err().mentions("linked to a cluster"));
}

#[tokio::test(start_paused = true)]
async fn a_free_workspace_of_3x_plans_no_change() {
    let (driver, _) = start(&json!({}));
    let mut logs = driver.resource(WORKSPACE);
    let stored = json!({
        "id": "/subscriptions/s/resourcegroups/group/providers/microsoft.operationalinsights/workspaces/logs",
        "sku": "Free", "retention_in_days": 7, "daily_quota_gb": 0.5, "local_authentication_disabled": true,
    });
    logs.open_state(2, &in_group("logs", stored)).unwrap();
    assert!(id_of(&logs).ends_with("/resourceGroups/group/providers/Microsoft.OperationalInsights/workspaces/logs"));
    let config = json!({"sku": "Free", "retention_in_days": 7, "local_authentication_disabled": true});
    assert_eq!(logs.plan(&in_group("logs", config)).await.unwrap().action, Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn categories_that_azure_adds_switched_off_are_no_change() {
    let (driver, azure) = start(&json!({}));
    let (config, id) = setting(
        &workspace(&driver).await,
        json!({"log": [{"category_group": "audit"}], "metric": [{"category": "Transaction"}]}),
    );
    let mut audit = made(&driver, SETTING, &config).await;
    let stored = held(&azure, &id);
    assert_eq!([enabled(&stored["logs"]), enabled(&stored["metrics"])], [["audit"], ["Transaction"]]);
    assert_eq!(stored["metrics"].as_array().unwrap().len(), 2);
    settles(&mut audit, &config).await;
}

#[tokio::test(start_paused = true)]
async fn the_earlier_blocks_can_be_swapped_for_the_present_ones() {
    let (driver, azure) = start(&json!({}));
    let logs = workspace(&driver).await;
    let earlier = json!({
        "log": [{"category": "Audit", "retention_policy": [{"enabled": false}]}, {"category": "Summary", "enabled": false}],
        "metric": [{"category": "AllMetrics"}],
    });
    let (config, id) = setting(&logs, earlier);
    let mut audit = made(&driver, SETTING, &config).await;
    let present = json!({"enabled_log": [{"category": "Audit"}], "enabled_metric": [{"category": "AllMetrics"}]});
    let (config, _) = setting(&logs, present);
    audit.apply(&config).await.unwrap();
    settles(&mut audit, &config).await;
    let stored = held(&azure, &id);
    assert_eq!([enabled(&stored["logs"]), enabled(&stored["metrics"])], [["Audit"], ["AllMetrics"]]);

    let (config, _) = setting(&logs, json!({"enabled_log": [{"category_group": "allLogs"}]}));
    assert_eq!(audit.apply(&config).await.unwrap(), Action::Update);
    let stored = held(&azure, &id);
    assert_eq!([enabled(&stored["logs"]), enabled(&stored["metrics"])], [vec!["allLogs"], vec![]]);
}

#[tokio::test(start_paused = true)]
async fn a_setting_that_sends_nothing_is_refused_at_plan() {
    let (driver, _) = start(&json!({}));
    let (config, _) =
        setting(&workspace(&driver).await, json!({"metric": [{"category": "AllMetrics", "enabled": false}]}));
    assert!(driver.resource(SETTING).plan(&config).await.unwrap_err().mentions("nothing enabled"));
}

#[tokio::test(start_paused = true)]
async fn a_setting_has_upstreams_id_and_outlasts_azures_lag() {
    let (driver, azure) = start(&json!({}));
    let logs = workspace(&driver).await;
    let (config, id) = setting(&logs, json!({"enabled_log": [{"category_group": "audit"}]}));
    azure.inject(Fault::lagging_404().path_contains("/diagnosticSettings/").times(3));
    let mut audit = made(&driver, SETTING, &config).await;
    assert_eq!(id_of(&audit), format!("{logs}|audit"));

    let stale = azure.document(&id).unwrap().to_string();
    azure.inject(
        Fault::reply(200, "application/json", &stale)
            .method(Method::GET)
            .path_contains("/diagnosticSettings/")
            .times(2),
    );
    audit.destroy().await.unwrap();
    assert_eq!(audit.apply(&config).await.unwrap(), Action::Create);
}

#[tokio::test(start_paused = true)]
async fn a_rules_maps_and_json_reach_azure_and_what_is_removed_is_left_out() {
    let (driver, azure) = start(&json!({}));
    let logs = workspace(&driver).await;
    let mut config = in_group(
        "rule",
        json!({
            "destinations": [{"log_analytics": [{"name": "logs", "workspace_resource_id": logs}]}],
            "data_flow": [{"streams": ["Microsoft-Syslog"], "destinations": ["logs"]}],
            "stream_declaration": [{"stream_name": "Custom-a.b", "column": [{"name": "Time", "type": "datetime"}]}],
            "data_sources": [{
                "syslog": [{"name": "system", "facility_names": ["*"], "log_levels": ["*"]}],
                "extension": [{"name": "e", "extension_name": "E", "streams": ["s"], "extension_json": "{ \"a\": [1] }"}],
                "prometheus_forwarder": [{"name": "p", "streams": ["Microsoft-PrometheusMetrics"],
                    "label_include_filter": [{"label": "microsoft_metrics_include_label", "value": "v"}]}],
            }],
        }),
    );
    let mut rule = made(&driver, "azurerm_monitor_data_collection_rule", &config).await;
    let stored = held(&azure, &id_of(&rule));
    assert_eq!(
        stored["streamDeclarations"],
        json!({"Custom-a.b": {"columns": [{"name": "Time", "type": "datetime"}]}})
    );
    let sources = &stored["dataSources"];
    assert_eq!(sources["syslog"][0]["streams"], json!(["Microsoft-Syslog"]));
    assert_eq!(sources["extensions"][0]["extensionSettings"], json!({"a": [1]}));
    assert_eq!(
        sources["prometheusForwarder"][0]["labelIncludeFilter"],
        json!({"microsoft_metrics_include_label": "v"})
    );
    settles(&mut rule, &config).await;

    config["stream_declaration"] = json!([]);
    config["data_sources"][0]["syslog"] = json!([]);
    rule.apply(&config).await.unwrap();
    let stored = held(&azure, &id_of(&rule));
    assert!(stored["streamDeclarations"].is_null() && stored["dataSources"]["syslog"].is_null());
}
