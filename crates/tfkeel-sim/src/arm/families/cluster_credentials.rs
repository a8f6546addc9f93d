//! The kubeconfigs of an AKS cluster.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::arm::kind::Action;
use crate::arm::target::group_of;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Reply, ensure};
use crate::world::ClusterAccess;

/// The application that stands for every AKS API server in Entra.
const SERVER_APPLICATION: &str = "6dae42f8-4368-4678-94ff-3960e28e3630";

/// Credentials that look right and open nothing, for when no real API server is behind the cluster.
pub(super) fn generate() -> Value {
    let pem = |label: &str| format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", generate::key(48));
    json!({"ca": pem("CERTIFICATE"), "certificate": pem("CERTIFICATE"), "key": pem("PRIVATE KEY"), "token": generate::hex(64)})
}

pub(super) fn user(action: &mut Action) -> Answer {
    let access = access(action);
    let through_entra = action.resource.has("properties.aadProfile");
    Ok(reply(
        action.resource,
        "clusterUser",
        &access,
        &if through_entra { entra_login() } else { local_login(&access) },
    ))
}

pub(super) fn admin(action: &mut Action) -> Answer {
    let disabled = action.resource.flag("properties.disableLocalAccounts");
    ensure(!disabled, 400, "BadRequest", "The cluster has no static credentials: its local accounts are disabled.")?;
    let access = access(action);
    Ok(reply(action.resource, "clusterAdmin", &access, &local_login(&access)))
}

fn access(action: &Action) -> ClusterAccess {
    let cluster = &*action.resource;
    let host = cluster.at("properties.privateFQDN").or(cluster.at("properties.fqdn")).and_then(Value::as_str);
    action.settings.cluster_access.clone().unwrap_or_else(|| ClusterAccess {
        server: format!("https://{}:443", host.unwrap_or("aks.tfkeel.test")),
        ca_pem: cluster.text("secrets.ca").to_owned(),
        client_cert_pem: cluster.text("secrets.certificate").to_owned(),
        client_key_pem: cluster.text("secrets.key").to_owned(),
        token: cluster.text("secrets.token").to_owned(),
    })
}

fn local_login(access: &ClusterAccess) -> String {
    let fields = [
        ("client-certificate-data", STANDARD.encode(&access.client_cert_pem)),
        ("client-key-data", STANDARD.encode(&access.client_key_pem)),
        ("token", access.token.clone()),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| format!("    {name}: {}\n", scalar(&value))).collect()
}

fn entra_login() -> String {
    format!(
        "    exec:
      apiVersion: client.authentication.k8s.io/v1beta1
      command: kubelogin
      args: [get-token, --login, devicecode, --server-id, {SERVER_APPLICATION}]
"
    )
}

fn reply(cluster: &Value, role: &str, access: &ClusterAccess, login: &str) -> Reply {
    let user = scalar(&format!("{role}_{}_{}", group_of(cluster.text("id")), cluster.text("name")));
    let (name, server) = (scalar(cluster.text("name")), scalar(&access.server));
    let authority = STANDARD.encode(&access.ca_pem);
    let kubeconfig = format!(
        "apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: {authority}
    server: {server}
  name: {name}
contexts:
- context:
    cluster: {name}
    user: {user}
  name: {name}
current-context: {name}
kind: Config
preferences: {{}}
users:
- name: {user}
  user:
{login}"
    );
    Reply::ok(json!({"kubeconfigs": [{"name": role, "value": STANDARD.encode(kubeconfig)}]}))
}

/// `text` as a YAML scalar: a JSON string is one.
fn scalar(text: &str) -> String {
    Value::from(text).to_string()
}
