//! The provider's settings, and the client's conduct when requests fail.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use tfkeel_sdk::{
    Document, Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_testkit::{Cluster, Driver, unique_name};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional},
    net::{TcpListener, TcpStream},
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    task::AbortHandle,
};

fn driver(settings: &Json, surroundings: Surroundings) -> Driver {
    Driver::new(tfkeel_kubernetes::provider().within(surroundings), settings).unwrap()
}

async fn list(driver: &Driver) -> Result<usize, String> {
    let found = driver.read_data("kubernetes_resources", &json!({"api_version": "v1", "kind": "Namespace"})).await;
    found.map(|state| state.get("objects").items().len()).map_err(|refusal| refusal.to_string())
}

async fn connect(settings: Json, variables: &[(&str, &str)]) -> Result<(), String> {
    list(&driver(&settings, Surroundings::with_variables(variables.iter().copied()))).await.map(|_| ())
}

#[tokio::test]
async fn a_certificate_signs_in_however_its_text_was_saved() {
    let access = Cluster::shared().unwrap().access();
    let settings = json!({
        "host": format!("127.0.0.1:{}/", access.port),
        "client_certificate": access.client_cert_pem.replace('\n', "\r\n"),
        "client_key": format!("\u{feff}{}", access.client_key_pem.trim()),
    });
    connect(settings.clone(), &[("KUBE_CLUSTER_CA_CERT_DATA", &access.ca_pem)]).await.unwrap();
    connect(settings.clone(), &[("KUBE_INSECURE", "true")]).await.unwrap();
    let misnamed = [("KUBE_CLUSTER_CA_CERT_DATA", access.ca_pem.as_str()), ("KUBE_TLS_SERVER_NAME", "other.invalid")];
    assert!(connect(settings.clone(), &misnamed).await.unwrap_err().contains("invalid peer certificate"));
    assert!(
        connect(settings, &[("KUBE_CLUSTER_CA_CERT_DATA", "LS0tLS1C")]).await.unwrap_err().contains("base64decode")
    );
}

#[tokio::test]
async fn kubeconfigs_are_merged_and_read_as_people_save_them() {
    let (access, folder) = (Cluster::shared().unwrap().access(), tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("ca.pem", &access.ca_pem);
    write("token", &format!("{}\n", access.token));
    write("first", "current-context: ''\nclusters: null\nusers:\n- name: 7\n  user: {token: '', tokenFile: token}\n");
    let second = format!(
        "\u{feff}current-context: 1\ncontexts:\n- name: 1\n  context: {{cluster: &name local, user: 7}}\n\
         clusters:\n- name: *name\n  cluster:\n    server: {}\n    certificate-authority: ca.pem\n\
         users:\n- {{name: 7, user: {{token: shadowed}}}}\n- {{name: stranger, user: {{token: wrong}}}}\n",
        access.server()
    );
    write("second", &second.replace('\n', "\r\n"));
    write("broken", "users:\n- name: a\n  user: {token: hunter22\n");

    let home = ("HOME", folder.path().to_str().unwrap());
    let paths = ("KUBE_CONFIG_PATHS", "~/first:~/missing:~/second");
    connect(json!({}), &[home, paths]).await.unwrap();
    for (settings, expected) in [
        (json!({"config_context": "2"}), r#"no context "2". Set `config_context` to one of ["1"]"#),
        (json!({"config_context_cluster": "far"}), r#"no cluster "far""#),
        (json!({"config_context_auth_info": "stranger"}), "did not accept the provider's credentials"),
        (json!({"config_path": "~/missing"}), "cannot be read"),
        (json!({"config_paths": ["~/broken"]}), "at line"),
    ] {
        let refusal = connect(settings, &[home, paths]).await.unwrap_err();
        assert!(refusal.contains(expected) && !refusal.contains("hunter22"), "{refusal}");
    }
}

#[tokio::test]
async fn no_cluster_is_guessed() {
    let cluster = Cluster::shared().unwrap();
    let (file, port) = (cluster.kubeconfig_file(), cluster.access().port.to_string());
    let ambient = connect(json!({}), &[("KUBECONFIG", file.to_str().unwrap())]).await;
    let in_pod = [("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", &port)];
    for outcome in [ambient, connect(json!({"host": ""}), &in_pod).await] {
        assert!(outcome.unwrap_err().contains("name no cluster"));
    }
}

#[tokio::test]
async fn a_pod_signs_in_with_its_service_account() {
    let (access, root) = (Cluster::shared().unwrap().access(), tempfile::tempdir().unwrap());
    let (account, port) = (root.path().join("var/run/secrets/kubernetes.io/serviceaccount"), access.port.to_string());
    fs::create_dir_all(&account).unwrap();
    fs::write(account.join("ca.crt"), &access.ca_pem).unwrap();
    let in_pod =
        Surroundings::with_variables([("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", &port)])
            .with_root(root.path().to_str().unwrap());
    fs::write(account.join("token"), &access.token).unwrap();
    assert!(list(&driver(&json!({}), in_pod.clone())).await.unwrap() > 0);
    fs::write(account.join("token"), "revoked").unwrap();
    assert!(list(&driver(&json!({}), in_pod)).await.unwrap_err().contains("did not accept"));
}

#[tokio::test]
async fn a_plugin_runs_once_and_again_when_its_token_expires_or_is_refused() {
    let access = Cluster::shared().unwrap().access();
    let lasting = json!({"status": {"token": access.token}});
    let expired = json!({"status": {"token": access.token, "expirationTimestamp": "2000-01-01T00:00:00Z"}});
    let certificate =
        json!({"status": {"clientCertificateData": access.client_cert_pem, "clientKeyData": access.client_key_pem}});
    for (first, runs) in
        [(&lasting, 1), (&certificate, 1), (&expired, 2), (&json!({"status": {"token": "revoked"}}), 2)]
    {
        let log = tempfile::NamedTempFile::new().unwrap();
        let script = r#"if [ -s "$0" ]; then printf %s "$LATER"; else printf %s "$FIRST"; fi; echo >> "$0""#;
        let exec = json!({
            "api_version": "client.authentication.k8s.io/v1",
            "command": "sh",
            "args": ["-c", script, log.path()],
            "env": {"FIRST": first.to_string(), "LATER": lasting.to_string()},
        });
        connect(json!({"host": access.server(), "cluster_ca_certificate": access.ca_pem, "exec": exec}), &[])
            .await
            .unwrap();
        assert_eq!(fs::read(log.path()).unwrap().len(), runs);
    }
    let failing =
        json!({"api_version": "v1", "command": "sh", "args": ["-c", "echo hunter22; echo sign in first >&2; exit 3"]});
    let refusal = connect(json!({"host": access.server(), "exec": failing}), &[]).await.unwrap_err();
    assert!(refusal.contains("sign in first") && !refusal.contains("hunter22"), "{refusal}");
}

/// A proxy that takes every host for the test cluster. Each of its tunnels is reported, so that it can be cut.
async fn proxy() -> (String, UnboundedReceiver<AbortHandle>) {
    let (listener, (opened, tunnels)) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), unbounded_channel());
    let (url, port) = (format!("http://{}", listener.local_addr().unwrap()), Cluster::shared().unwrap().access().port);
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let tunnel = tokio::spawn(async move {
                let (mut client, mut head) = (BufReader::new(client), String::new());
                while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await.unwrap() > 0 {}
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
                copy_bidirectional(&mut client, &mut TcpStream::connect(("127.0.0.1", port)).await.unwrap()).await
            });
            _ = opened.send(tunnel.abort_handle());
        }
    });
    (url, tunnels)
}

#[tokio::test]
async fn a_proxy_carries_every_request() {
    let (proxy, _) = proxy().await;
    // Only the proxy knows where this host is.
    let settings = json!({"host": "https://cluster.invalid", "insecure": true, "token": Cluster::shared().unwrap().access().token});
    connect(settings.clone(), &[("KUBE_PROXY_URL", &proxy)]).await.unwrap();
    connect(settings, &[("https_proxy", &proxy), ("NO_PROXY", "other.invalid")]).await.unwrap();
}

#[tokio::test]
async fn a_wait_survives_a_dropped_watch() {
    let (cluster, name, (proxy, mut tunnels)) = (Cluster::shared().unwrap(), unique_name("watched"), proxy().await);
    let mut map = driver(&json!({"proxy_url": proxy}), Surroundings::with_variables(cluster.env()))
        .resource("kubernetes_manifest");
    let config = json!({
        "manifest": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "default"}},
        "wait": {"fields": {"data.ready": "^yes$"}},
    });
    let meddle = async {
        // A watch holds its connection, so the read that follows it opens another.
        let mut earlier = tunnels.recv().await.unwrap();
        for _ in 0..2 {
            std::mem::replace(&mut earlier, tunnels.recv().await.unwrap()).abort();
        }
        let route = format!("/api/v1/namespaces/default/configmaps/{name}");
        let ready = move || {
            cluster.wait_for(&route, |_| true)?;
            cluster.patch(&route, json!({"data": {"ready": "yes"}}))
        };
        tokio::task::spawn_blocking(ready).await.unwrap().unwrap()
    };
    tokio::join!(map.apply(&config), meddle).0.unwrap();
    assert_eq!(map.state().text("object.data.ready"), Some("yes"));
}

type Reply = Result<(u16, Json), NoReply>;

/// A cluster that has only namespaces, whose requests get the replies of a script; the last one again and again.
struct Scripted {
    replies: Mutex<Vec<Reply>>,
    requests: Mutex<Vec<http::Request<Bytes>>>,
}

#[async_trait]
impl Transport for Scripted {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let (status, body) = match request.uri().path().trim_start_matches("/k8s") {
            "/api/v1" => (200, json!({"resources": [{"name": "namespaces", "kind": "Namespace"}]})),
            "/openapi/v3/api/v1" => (200, json!({})),
            _ => {
                self.requests.lock().unwrap().push(request);
                let mut replies = self.replies.lock().unwrap();
                if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() }?
            }
        };
        let body = body.as_str().map_or_else(|| body.to_string(), str::to_owned);
        Ok(http::Response::builder().status(status).header("retry-after", "7").body(body.into()).unwrap())
    }
}

fn scripted(host: &str, replies: Vec<Reply>) -> (Driver, Arc<Scripted>) {
    let transport = Arc::new(Scripted { replies: Mutex::new(replies), requests: Mutex::default() });
    let settings = json!({"host": host, "username": "user", "password": "pass"});
    (driver(&settings, Surroundings::default().with_transport(transport.clone())), transport)
}

fn page(next: &str) -> Reply {
    Ok((200, json!({"metadata": {"continue": next}, "items": [{"metadata": {"name": "a"}}]})))
}

#[tokio::test(start_paused = true)]
async fn a_listing_outlasts_throttling_and_faults_and_follows_its_pages() {
    let mut replies = vec![Ok((429, json!(""))); 6];
    replies.extend([Ok((503, json!(""))), Err(NoReply::Lost("cut".into())), page("a&b"), page("")]);
    let ((driver, transport), started) =
        (scripted("https://cluster.invalid/k8s", replies), tokio::time::Instant::now());
    assert_eq!(list(&driver).await, Ok(2));
    assert!(started.elapsed().as_secs() >= 7 * 7);
    let last = transport.requests.lock().unwrap().pop().unwrap();
    assert_eq!(last.uri(), "https://cluster.invalid/k8s/api/v1/namespaces?limit=500&continue=a%26b");
    assert_eq!(last.headers()["authorization"], "Basic dXNlcjpwYXNz");
}

#[tokio::test]
async fn credentials_are_not_sent_in_the_clear() {
    let (driver, transport) = scripted("http://cluster.invalid", vec![page("")]);
    list(&driver).await.unwrap();
    assert!(!transport.requests.lock().unwrap()[0].headers().contains_key("authorization"));
}

#[tokio::test(start_paused = true)]
async fn a_manifest_survives_a_lost_reply_and_a_proxys_page() {
    let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}});
    // An apply that sets nothing leaves no `managedFields`.
    let made = manifest.clone();
    let absent = Ok((404, json!({"kind": "Status", "reason": "NotFound"})));
    let denied = Ok((403, json!({"kind": "Status", "reason": "Forbidden"})));
    let pages = [(404, "<html>"), (200, "<html>"), (200, ""), (200, "{}")].map(|(code, body)| Ok((code, json!(body))));
    let replies =
        [&[absent.clone(), Err(NoReply::Lost("cut".into())), denied, Ok((200, made))][..], &pages, &[absent]].concat();
    let mut namespace = scripted("https://cluster.invalid", replies).0.resource("kubernetes_manifest");
    namespace.apply(&json!({"manifest": manifest})).await.unwrap();
    for _ in pages {
        assert!(namespace.refresh().await.unwrap_err().mentions("not what the Kubernetes API sends"));
    }
    namespace.refresh().await.unwrap();
    assert!(!namespace.exists());
}

#[tokio::test(start_paused = true)]
async fn after_a_lost_reply_an_object_is_taken_only_if_it_has_our_fields() {
    let theirs = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}});
    let mut manifest = theirs.clone();
    manifest.put("metadata.labels.team", "ours");
    let mut ours = manifest.clone();
    let fields = json!({"f:metadata": {"f:labels": {"f:team": {}}}});
    ours.put("metadata.managedFields", json!([{"manager": "Terraform", "operation": "Apply", "fieldsV1": fields}]));
    for (found, is_taken) in [(theirs, false), (ours, true)] {
        let absent = Ok((404, json!({"kind": "Status", "reason": "NotFound"})));
        let denied = Ok((403, json!({"kind": "Status", "reason": "Forbidden"})));
        let replies = vec![absent, Err(NoReply::Lost("cut".into())), denied, Ok((200, found))];
        let mut namespace = scripted("https://cluster.invalid", replies).0.resource("kubernetes_manifest");
        assert_eq!(namespace.apply(&json!({"manifest": manifest})).await.is_ok(), is_taken);
        assert_eq!(namespace.exists(), is_taken);
    }
}

#[tokio::test(start_paused = true)]
async fn a_group_that_is_listed_before_it_is_served_is_awaited() {
    let manifest = json!({"apiVersion": "new.test/v1", "kind": "Widget", "metadata": {"name": "a"}});
    let unserved = Ok((404, json!("404 page not found")));
    let listed = Ok((200, json!({"groups": [{"versions": [{"groupVersion": "new.test/v1"}]}]})));
    let served = Ok((200, json!({"resources": [{"name": "widgets", "kind": "Widget"}]})));
    let replies = vec![unserved.clone(), listed.clone(), unserved.clone(), listed, served, unserved];
    let (driver, transport) = scripted("https://cluster.invalid", replies);
    driver.resource("kubernetes_manifest").plan(&json!({"manifest": manifest})).await.unwrap();
    assert_eq!(transport.requests.lock().unwrap().pop().unwrap().uri().path(), "/openapi/v3/apis/new.test/v1");
}

#[tokio::test(start_paused = true)]
async fn a_missing_group_is_recognized_however_late_its_first_reply_comes() {
    let manifest = json!({"apiVersion": "new.test/v1", "kind": "Widget", "metadata": {"name": "a"}});
    let mut replies = vec![Ok((429, json!(""))); 3];
    replies.extend([Ok((404, json!("404 page not found"))), Ok((200, json!({"groups": []})))]);
    let (driver, _) = scripted("https://cluster.invalid", replies);
    driver.resource("kubernetes_manifest").plan(&json!({"manifest": manifest})).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn manifests_share_one_wait_for_a_group_that_is_listed_and_never_served() {
    let config = json!({"manifest": {"apiVersion": "new.test/v1", "kind": "Widget", "metadata": {"name": "a"}}});
    let unserved = Ok((404, json!("404 page not found")));
    let listed = Ok((200, json!({"groups": [{"versions": [{"groupVersion": "new.test/v1"}]}]})));
    let (driver, transport) = scripted("https://cluster.invalid", vec![[unserved, listed]; 50].concat());
    let widget = driver.resource("kubernetes_manifest");
    assert!(widget.plan(&config).await.is_err_and(|refusal| refusal.to_string().contains("404")));
    transport.requests.lock().unwrap().clear();
    assert!(widget.plan(&config).await.is_err());
    assert_eq!(transport.requests.lock().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_wait_that_times_out_says_what_it_saw_and_keeps_the_object() {
    let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}});
    let mut live = manifest.clone();
    live.put("status.conditions", json!([{"type": "Ready", "status": "False", "reason": "NoQuota"}]));
    let replies = vec![Ok((404, json!({"kind": "Status", "reason": "NotFound"}))), Ok((200, live))];
    let mut namespace = scripted("https://cluster.invalid", replies).0.resource("kubernetes_manifest");
    let config = json!({"manifest": manifest, "wait": {"condition": {"type": "Ready"}}, "timeouts": {"create": "2m"}});
    let refusal = namespace.apply(&config).await.unwrap_err();
    assert!(refusal.mentions("after 2m") && refusal.mentions("Ready is False: NoQuota"), "{refusal}");
    assert!(namespace.tainted);
}
