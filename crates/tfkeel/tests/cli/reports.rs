//! One test for each of the five bug reports that this project began with.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use tfkeel_sim::Fault;
use tfkeel_testkit::{Cloud, Cluster};

use crate::stage::{endpoint, id, namespace, project};

#[test]
fn report_1_an_aks_kubeconfig_needs_no_context_and_a_failed_set_up_says_why() -> Result<()> {
    let kubeconfig = include_str!("reports/aks_kubeconfig.yaml");
    let cloud = Cloud::start()?;
    let mut project = project(&cloud, include_str!("reports/aks_kubeconfig.tf"))?;
    project.var("kubeconfig", kubeconfig).keep_secret("aks-user-token")?;

    cloud.inject(Fault::fail_endpoint_setup("The directory would not register an application."));
    project.expect_apply_error("The directory would not register an application.")?;
    project.apply()?;
    project.expect_empty_plan()?;

    let cluster = endpoint(&cloud, "cluster")?;
    assert_eq!(cluster["url"], "https://harbour.example.test:");
    assert_eq!(cluster["authorization"]["parameters"], json!({"clusterContext": "harbour", "kubeconfig": kubeconfig}));
    assert_eq!(endpoint(&cloud, "images")?["isReady"], true);
    assert_eq!(cloud.documents_below("/endpoints/").len(), 2, "the failed connection was left behind");
    assert_eq!(cloud.documents_below("/variablegroups/")[0]["variables"]["CLUSTER"]["value"], cluster["id"]);
    project.destroy().map(drop)
}

#[test]
fn report_2_a_rancher_kubeconfig_may_change_between_plan_and_apply() -> Result<()> {
    let issued = include_str!("reports/rancher_kubeconfig.yaml");
    let stale = issued.replace("rancher-token-issued", "rancher-token-stale");
    let (cloud, cluster) = (Cloud::start()?, Cluster::shared()?);
    let mut project = project(&cloud, include_str!("reports/rancher_kubeconfig.tf"))?;
    namespace(&mut project, cluster)?;
    project.env(cluster.env()).var("issued", issued).var("stale", &stale).keep_secret("rancher-token")?;

    let plan = project.plan()?;
    let source = plan.change("data.kubernetes_secret.kubeconfig").unwrap();
    assert_eq!(source.after["binary_data"], json!({"empty": "", "stale": STANDARD.encode(&stale)}));
    assert_eq!(source.after_unknown["data"], true);
    project.apply_saved_plan()?;
    project.expect_empty_plan()?;

    let project_id = id(&project, "azuredevops_project.this")?;
    let grants = cloud.documents_below(&format!("/projects/{project_id}/permissions/"));
    for name in ["unknown", "empty", "stale"] {
        let endpoint = endpoint(&cloud, name)?;
        assert_eq!(endpoint["authorization"]["parameters"], json!({"clusterContext": "meadow", "kubeconfig": issued}));
        assert!(grants.iter().any(|grant| grant["resource"]["id"] == endpoint["id"]), "{name} is not authorized");
    }
    project.destroy().map(drop)
}

#[test]
fn report_3_a_token_from_a_cluster_made_in_the_same_run_takes_one_apply() -> Result<()> {
    let cluster = Cluster::shared()?;
    let cloud = Cloud::with_cluster(cluster)?;
    let mut project = project(&cloud, include_str!("reports/service_account.tf"))?;
    let namespace = namespace(&mut project, cluster)?;

    let plan = project.plan()?;
    let source = plan.change("data.kubernetes_secret.token").unwrap();
    assert_eq!(source.after["binary_data"], json!({"token": ""}));
    assert_eq!(source.after_unknown["data"], true);
    project.apply_saved_plan()?;
    project.expect_empty_plan()?;

    let secret = &cluster.get(&format!("/api/v1/namespaces/{namespace}/secrets/deployer-token"))?["data"];
    let expected = json!({"apiToken": secret["token"], "serviceAccountCertificate": secret["ca.crt"]});
    assert_eq!(endpoint(&cloud, "cluster")?["authorization"]["parameters"], expected);
    let token = secret["token"].as_str().unwrap();
    project.keep_secret(token)?;
    project.keep_secret(&String::from_utf8(STANDARD.decode(token)?)?)?;
    project.destroy().map(drop)
}

#[test]
fn report_4_a_cluster_without_a_security_profile_refreshes_to_an_empty_plan() -> Result<()> {
    let cloud = Cloud::start()?;
    let mut project = project(&cloud, include_str!("reports/security_profile.tf"))?;
    project.apply()?;

    let (aks, account) =
        (id(&project, "azurerm_kubernetes_cluster.this")?, id(&project, "azurerm_storage_account.this")?);
    let pool = cloud.document(&format!("{aks}/agentPools/system")).unwrap();
    assert_eq!(pool["properties"]["enableAutoScaling"], true);
    for share in ["reports", "exports"] {
        let share = cloud.document(&format!("{account}/fileServices/default/shares/{share}")).unwrap();
        assert_eq!(share["properties"]["shareQuota"], 50);
    }

    assert!(cloud.document(&aks).unwrap()["properties"]["securityProfile"].is_object());
    cloud.inject(Fault::drop_field("properties.securityProfile"));
    cloud.take_requests();
    project.expect_empty_plan()?;
    assert!(cloud.requests().iter().any(|sent| sent.method == "GET" && sent.path.eq_ignore_ascii_case(&aks)));
    project.destroy().map(drop)
}

#[test]
fn report_5_a_pull_secret_without_a_name_is_left_out() -> Result<()> {
    let (cloud, cluster) = (Cloud::start()?, Cluster::shared()?);
    let mut project = project(&cloud, include_str!("reports/empty_pull_secret.tf"))?;
    let namespace = namespace(&mut project, cluster)?;
    project.env(cluster.env()).apply()?;
    project.expect_empty_plan()?;

    let job = cluster.get(&format!("/apis/batch/v1/namespaces/{namespace}/jobs/seed"))?;
    assert_eq!(job["status"]["succeeded"], 1);
    assert_eq!(job["spec"]["template"]["spec"].get("imagePullSecrets"), None);
    for name in ["blue", "green"] {
        let config_map = cluster.get(&format!("/api/v1/namespaces/{namespace}/configmaps/{name}"))?;
        assert_eq!(config_map["data"], json!({"colour": name}));
    }
    project.destroy().map(drop)
}
