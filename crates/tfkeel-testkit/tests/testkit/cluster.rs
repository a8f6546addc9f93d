#![cfg(test)]

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tfkeel_testkit::cluster::{FAILING_IMAGE, NEVER_READY_IMAGE, NODE_NAME};
use tfkeel_testkit::{Access, Cluster};

/// Makes a job in a new namespace, and returns the job's path.
fn start_job(cluster: &Cluster, image: &str) -> Result<String> {
    let jobs = format!("/apis/batch/v1/namespaces/{}/jobs", cluster.create_namespace("job")?);
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}});
    cluster.create(&jobs, json!({"metadata": {"name": "work"}, "spec": {"backoffLimit": 0, "template": pod}}))?;
    Ok(format!("{jobs}/work"))
}

fn holds(object: &Value, kind: &str) -> bool {
    let conditions = object["status"]["conditions"].as_array();
    conditions.into_iter().flatten().any(|condition| condition["type"] == kind && condition["status"] == "True")
}

#[test]
fn a_job_completes() -> Result<()> {
    let cluster = Cluster::shared()?;
    let job = cluster.wait_for(&start_job(cluster, "app")?, |job| holds(job, "Complete"))?;
    assert_eq!(job["status"]["succeeded"], 1);
    Ok(())
}

#[test]
fn a_job_with_the_failing_image_fails() -> Result<()> {
    let cluster = Cluster::shared()?;
    let job = cluster.wait_for(&start_job(cluster, FAILING_IMAGE)?, |job| holds(job, "Failed"))?;
    assert_eq!(job["status"]["failed"], 1);
    Ok(())
}

#[test]
fn pods_run_on_the_node_and_go_with_their_namespace() -> Result<()> {
    let cluster = Cluster::shared()?;
    let namespace = format!("/api/v1/namespaces/{}", cluster.create_namespace("pods")?);
    for (name, image, ready) in [("well", "app", true), ("unwell", NEVER_READY_IMAGE, false)] {
        let pod = json!({"metadata": {"name": name}, "spec": {"containers": [{"name": "main", "image": image}]}});
        cluster.create(&format!("{namespace}/pods"), pod)?;
        let pod = cluster.wait_for(&format!("{namespace}/pods/{name}"), |pod| pod["status"]["phase"] == "Running")?;
        assert_eq!(pod["spec"]["nodeName"], NODE_NAME);
        assert_eq!(holds(&pod, "Ready"), ready);
    }
    cluster.delete(&namespace)?;
    assert_eq!(cluster.get(&format!("{namespace}/pods"))?["items"], json!([]));
    Ok(())
}

#[test]
fn a_token_secret_is_filled_with_a_token_that_works() -> Result<()> {
    let cluster = Cluster::shared()?;
    let namespace = cluster.create_namespace("token")?;
    let secrets = format!("/api/v1/namespaces/{namespace}/secrets");
    let metadata = json!({"name": "token", "annotations": {"kubernetes.io/service-account.name": "default"}});
    cluster.create(&secrets, json!({"metadata": metadata, "type": "kubernetes.io/service-account-token"}))?;

    let secret = cluster.wait_for(&format!("{secrets}/token"), |secret| secret["data"]["token"].is_string())?;
    assert_eq!(secret["data"]["ca.crt"], STANDARD.encode(&cluster.access().ca_pem));
    let token = String::from_utf8(STANDARD.decode(secret["data"]["token"].as_str().unwrap())?)?;
    let review = cluster.create("/apis/authentication.k8s.io/v1/tokenreviews", json!({"spec": {"token": token}}))?;
    assert_eq!(review["status"]["user"]["username"], format!("system:serviceaccount:{namespace}:default"));
    Ok(())
}

#[tokio::test]
async fn the_client_certificate_is_an_administrators() -> Result<()> {
    let access @ Access { ca_pem, client_cert_pem, client_key_pem, .. } = Cluster::shared()?.access();
    let authority = reqwest::Certificate::from_pem(ca_pem.as_bytes())?;
    let client = || reqwest::Client::builder().no_proxy().tls_certs_only([authority.clone()]);
    let identity = reqwest::Identity::from_pem(format!("{client_cert_pem}{client_key_pem}").as_bytes())?;
    let secrets = format!("{}/api/v1/secrets", access.server());

    assert_eq!(client().identity(identity).build()?.get(&secrets).send().await?.status(), 200);
    assert_eq!(client().build()?.get(&secrets).send().await?.status(), 403);
    Ok(())
}

/// Runs itself again as the owner of a cluster, and kills that process.
#[test]
fn a_cluster_ends_when_its_owner_is_killed() -> Result<()> {
    const AS_OWNER: &str = "TFKEEL_TEST_AS_OWNER";
    if env::var_os(AS_OWNER).is_some() {
        let cluster = Cluster::start()?;
        eprintln!("{}", cluster.access_file().display());
        std::io::stdin().read_to_end(&mut Vec::new())?;
        return Ok(());
    }

    let mut owner = Command::new(env::current_exe()?)
        .args(["--exact", "cluster::a_cluster_ends_when_its_owner_is_killed", "--nocapture"])
        .env(AS_OWNER, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let access_file = BufReader::new(owner.stderr.take().unwrap()).lines().next().context("the owner ended")??;
    let cluster = Cluster::attach(access_file.as_ref())?;
    assert_eq!(cluster.get("/readyz")?, "ok");

    owner.kill()?;
    owner.wait()?;

    let mut checks = (0..1200).inspect(|_| thread::sleep(Duration::from_millis(50)));
    let gone = checks.any(|_| cluster.get("/readyz").is_err() && fs::metadata(&access_file).is_err());
    assert!(gone, "the cluster or its folder is still there");
    Ok(())
}
