//! Clusters and pools: what takes several calls, and what no declaration shows.

use tfkeel_sdk::{Document, Json, Value, json, transport::http::Method};
use tfkeel_sim::{Fault, Simulator};
use tfkeel_testkit::{
    Driver,
    driver::{Action, Managed, stored},
};

use crate::{group, in_group, made, start};

const CLUSTER: &str = "azurerm_kubernetes_cluster";
const POOL: &str = "azurerm_kubernetes_cluster_node_pool";

fn with(mut config: Json, changes: &[(&str, Json)]) -> Json {
    changes.iter().for_each(|(path, value)| config.put(path, value.clone()));
    config
}

fn config(changes: &[(&str, Json)]) -> Json {
    let least = json!({
        "dns_prefix": "aks", "kubernetes_version": "1.32", "identity": {"type": "SystemAssigned"},
        "default_node_pool": {"name": "system", "vm_size": "small", "orchestrator_version": "1.32"},
    });
    with(in_group("aks", least), changes)
}

fn rotated() -> Json {
    config(&[
        ("default_node_pool.vm_size", json!("large")),
        ("default_node_pool.temporary_name_for_rotation", json!("spare")),
    ])
}

async fn cluster(config: &Json) -> (Driver, Simulator, Managed) {
    let (driver, azure) = start(&json!({"features": {}}));
    group(&driver).await;
    let cluster = made(&driver, CLUSTER, config).await;
    azure.take_requests();
    driver.take_diagnostics();
    (driver, azure, cluster)
}

fn id(resource: &Managed) -> String {
    resource.state().text("id").unwrap().to_owned()
}

/// Each write since the last call, as its method and the last name in its path.
fn writes(azure: &Simulator) -> Vec<String> {
    let is_write = |method: &Method, path: &str| method != Method::GET && !path.ends_with("Credential");
    let requests = azure.take_requests().into_iter().filter(|request| request.path.contains("managedClusters"));
    requests
        .filter(|request| is_write(&request.method, &request.path))
        .map(|request| format!("{} {}", request.method, request.path.rsplit('/').next().unwrap()))
        .collect()
}

/// Each pool, as its name, size and state.
fn pools(azure: &Simulator) -> Vec<String> {
    let pools = azure.documents().into_iter().filter(|document| document.path.to_lowercase().contains("/agentpools/"));
    let paths = ["name", "properties.vmSize", "properties.provisioningState"];
    pools.map(|pool| paths.map(|path| pool.body.text(path).unwrap()).join(" ")).collect()
}

fn warnings(driver: &Driver) -> String {
    driver.take_diagnostics().into_iter().map(|warning| warning.detail + "\n").collect()
}

#[tokio::test(start_paused = true)]
async fn settings_then_the_control_plane_then_the_pool_are_upgraded() {
    let (_, azure, mut cluster) = cluster(&config(&[])).await;
    let newer = json!("1.33");
    let changes = [
        ("sku_tier", json!("Standard")),
        ("kubernetes_version", newer.clone()),
        ("default_node_pool.orchestrator_version", newer),
    ];
    cluster.apply(&config(&changes)).await.unwrap();
    let puts = azure.requests().into_iter().filter(|request| request.method == Method::PUT);
    let bodies: Vec<Json> = puts.map(|request| serde_json::from_slice(&request.body).unwrap()).collect();
    let versions: Vec<_> = bodies.iter().map(|body| body.text("properties.kubernetesVersion")).collect();
    assert_eq!(versions, [Some("1.32"), Some("1.33"), None]);
    assert_eq!(writes(&azure), ["PUT aks", "PUT aks", "PUT system"]);
}

#[tokio::test(start_paused = true)]
async fn a_rotation_keeps_a_pool_running() {
    let (driver, azure, mut cluster) = cluster(&config(&[])).await;
    assert_eq!(cluster.apply(&rotated()).await.unwrap(), Action::Update);
    assert!(warnings(&driver).contains("`vm_size` needs new nodes"));
    assert_eq!(writes(&azure), ["PUT spare", "DELETE system", "PUT system", "DELETE spare"]);
}

#[tokio::test(start_paused = true)]
async fn a_rotation_that_fails_at_any_step_is_finished_by_the_next_apply() {
    let steps =
        [(Method::PUT, "spare"), (Method::DELETE, "system"), (Method::PUT, "system"), (Method::DELETE, "spare")];
    for (method, pool) in steps {
        for fault in [Fault::error(400, "QuotaExceeded", "No."), Fault::fail_operation("No capacity.")] {
            let (_, azure, mut cluster) = cluster(&config(&[])).await;
            azure.inject(fault.method(method.clone()).path_contains(&format!("/agentPools/{pool}")));
            cluster.apply(&rotated()).await.unwrap_err();
            assert_eq!(cluster.apply(&rotated()).await.unwrap(), Action::Update, "{method} {pool}");
            assert_eq!(pools(&azure), ["system large Succeeded"], "{method} {pool}");
            assert_eq!(cluster.apply(&rotated()).await.unwrap(), Action::Nothing, "{method} {pool}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_added_pool_comes_back_from_a_rotation_that_lost_it() {
    let (driver, azure, cluster) = cluster(&config(&[])).await;
    let small = json!({"name": "work", "kubernetes_cluster_id": id(&cluster), "vm_size": "small"});
    let mut pool = made(&driver, POOL, &small).await;
    let large = with(small, &[("vm_size", json!("large")), ("temporary_name_for_rotation", json!("spare"))]);
    azure.inject(Fault::error(400, "QuotaExceeded", "No.").method(Method::PUT).path_contains("/agentPools/work"));
    pool.apply(&large).await.unwrap_err();
    assert_eq!(pool.apply(&large).await.unwrap(), Action::Create);
    assert_eq!(pools(&azure), ["system small Succeeded", "work large Succeeded"]);
}

#[tokio::test(start_paused = true)]
async fn a_rotation_without_a_free_name_writes_nothing() {
    let (driver, azure, mut cluster) = cluster(&config(&[])).await;
    let unnamed = config(&[("default_node_pool.vm_size", json!("large")), ("sku_tier", json!("Standard"))]);
    assert!(cluster.apply(&unnamed).await.unwrap_err().mentions("temporary_name_for_rotation"));
    assert_eq!(writes(&azure), [""; 0]);

    made(&driver, POOL, &json!({"name": "spare", "kubernetes_cluster_id": id(&cluster)})).await;
    azure.take_requests();
    assert!(cluster.apply(&rotated()).await.unwrap_err().mentions("would be deleted"));
    assert_eq!(writes(&azure), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_cluster_is_written_again() {
    let (_, azure, mut cluster) = cluster(&config(&[])).await;
    azure.edit_document(&id(&cluster), |held| held.put("properties.provisioningState", "Failed"));
    assert_eq!(cluster.apply(&config(&[])).await.unwrap(), Action::Update);
    assert_eq!(writes(&azure), ["PUT aks"]);
}

#[tokio::test(start_paused = true)]
async fn only_some_changes_replace_and_each_is_named() {
    let network = |plugin, more: Json| {
        let mut profile = more;
        profile.put("network_plugin", plugin);
        config(&[("network_profile", profile)])
    };
    let oidc = |on| config(&[("oidc_issuer_enabled", json!(on))]);
    let policy = |name| network("azure", json!({"network_policy": name}));
    let principal = json!({"client_id": "app", "client_secret": "first-secret"});
    let with_principal = config(&[("identity", Json::Null), ("service_principal", principal)]);
    let cases = [
        (oidc(false), oidc(true), None),
        (oidc(true), oidc(false), Some("oidc_issuer_enabled")),
        (network("azure", json!({})), policy("calico"), None),
        (policy("calico"), policy("cilium"), None),
        (policy("calico"), policy("azure"), Some("network_policy")),
        (network("kubenet", json!({})), network("azure", json!({"network_plugin_mode": "overlay"})), None),
        (network("kubenet", json!({})), network("azure", json!({})), Some("network_plugin")),
        (with_principal.clone(), config(&[]), None),
        (config(&[]), with_principal, Some("service_principal")),
        (config(&[]), config(&[("default_node_pool.name", json!("other"))]), Some("default_node_pool[0].name")),
    ];
    for (before, after, cause) in cases {
        let (driver, _, cluster) = cluster(&before).await;
        let expected = if cause.is_some() { Action::Replace } else { Action::Update };
        assert_eq!(cluster.plan(&after).await.unwrap().action, expected, "{after}");
        assert!(warnings(&driver).contains(cause.unwrap_or_default()), "{after}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_secret_is_only_a_reset() {
    let signed = |secret| {
        config(&[("identity", Json::Null), ("service_principal", json!({"client_id": "app", "client_secret": secret}))])
    };
    let (_, azure, mut cluster) = cluster(&signed("first-secret")).await;
    cluster.apply(&signed("second-secret")).await.unwrap();
    assert_eq!(writes(&azure), ["POST resetServicePrincipalProfile"]);
}

#[tokio::test(start_paused = true)]
async fn the_administrators_kubeconfig_comes_and_goes_with_entra() {
    let (_, _, mut cluster) = cluster(&config(&[])).await;
    let entra = config(&[("azure_active_directory_role_based_access_control.azure_rbac_enabled", json!(true))]);
    cluster.apply(&entra).await.unwrap();
    assert!(cluster.state().has("kube_admin_config.client_key") && !cluster.state().has("kube_config.client_key"));
    cluster.apply(&config(&[])).await.unwrap();
    assert!(!cluster.state().has("kube_admin_config") && cluster.state().has("kube_config.client_key"));
    assert_eq!(cluster.apply(&config(&[])).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_private_vault_is_found_by_its_name_and_a_new_one_is_waited_for() {
    let (driver, azure, mut cluster) = cluster(&config(&[])).await;
    let key = json!({"key_vault_key_id": "https://safe.vault.test/keys/etcd/1", "key_vault_network_access": "Private"});
    let encrypted = config(&[("key_management_service", key)]);
    assert!(cluster.apply(&encrypted).await.unwrap_err().mentions("no vault safe"));

    let vault = id(&made(&driver, "azurerm_key_vault", &crate::vaults::vault(json!({}))).await);
    azure.inject(Fault::reply(200, "application/json", r#"{"value": []}"#).path_contains("0002/resources").times(3));
    cluster.apply(&encrypted).await.unwrap();
    let held = azure.document(&id(&cluster)).unwrap();
    assert_eq!(held.text("properties.securityProfile.azureKeyVaultKms.keyVaultResourceId"), Some(vault.as_str()));
}

#[tokio::test(start_paused = true)]
async fn the_names_of_3x_mean_what_the_present_ones_do() {
    let ranges = json!(["192.0.2.0/24"]);
    let former = config(&[
        ("automatic_channel_upgrade", json!("patch")),
        ("node_os_channel_upgrade", json!("SecurityPatch")),
        ("api_server_authorized_ip_ranges", ranges.clone()),
        ("default_node_pool.enable_host_encryption", json!(true)),
        ("default_node_pool.node_taints", json!([])),
    ]);
    let present = config(&[
        ("automatic_upgrade_channel", json!("patch")),
        ("node_os_upgrade_channel", json!("SecurityPatch")),
        ("api_server_access_profile.authorized_ip_ranges", ranges),
        ("default_node_pool.host_encryption_enabled", json!(true)),
    ]);
    let (driver, azure, mut cluster) = cluster(&former).await;
    assert_eq!(cluster.apply(&former).await.unwrap(), Action::Nothing);
    assert!(warnings(&driver).contains("Use `automatic_upgrade_channel`"));
    assert_eq!(cluster.apply(&present).await.unwrap(), Action::Nothing);
    assert_eq!(writes(&azure), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn the_oldest_state_opens_with_its_id_respelt() {
    let (driver, _, cluster) = cluster(&config(&[])).await;
    let old = with(stored(cluster.state()), &[("id", json!(id(&cluster).replace("resourceGroups", "resourcegroups")))]);
    let mut opened = driver.resource(CLUSTER);
    opened.open_state(0, &old).unwrap();
    assert_eq!(id(&opened), id(&cluster));
}

#[tokio::test(start_paused = true)]
async fn what_azure_gives_a_spot_pool_is_no_change() {
    let (driver, azure, cluster) = cluster(&config(&[])).await;
    let spot =
        json!({"name": "spot", "kubernetes_cluster_id": id(&cluster), "priority": "Spot", "node_labels": {"a": "b"}});
    let mut pool = made(&driver, POOL, &spot).await;
    azure.edit_document(&id(&pool), |held| {
        held.put("properties.scaleSetEvictionPolicy", "Delete");
        held.put("properties.nodeLabels.kubernetes\\.azure\\.com/scalesetpriority", "spot");
        held.put("properties.nodeTaints[0]", "kubernetes.azure.com/scalesetpriority=spot:NoSchedule");
    });
    assert_eq!(pool.apply(&spot).await.unwrap(), Action::Nothing);
    assert_eq!(pool.state().at("eviction_policy"), &Value::from("Delete"));
}
