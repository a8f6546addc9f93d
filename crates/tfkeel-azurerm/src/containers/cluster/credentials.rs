//! A cluster's kubeconfigs, whole and in parts. The lifecycle puts Azure's replies under `credentials`.

use tfkeel_sdk::prelude::*;

use super::access::ENTRA;
use crate::{Client, client::Refusal, containers::VERSION};

pub fn fields() -> [Field; 4] {
    let kubeconfig = |field: Field, role: &str| {
        let at = format!("credentials.kubeconfigs[name={role}].value");
        field.at(at).computed().sensitive().follows(&[ENTRA, "local_account_disabled"])
    };
    let whole = |name, role| kubeconfig(string(name), role).sent_as(codec::base64());
    let in_parts = |name, role| {
        kubeconfig(blocks(name, parts()), role).sent_as(codec::Codec::new(Ok, first_login).then(codec::base64()))
    };
    [
        whole("kube_config_raw", "clusterUser").doc("A kubeconfig for the cluster's users."),
        in_parts("kube_config", "clusterUser").doc("Its parts."),
        whole("kube_admin_config_raw", "clusterAdmin")
            .doc("A kubeconfig that bypasses Entra, if the cluster has both Entra and local accounts."),
        in_parts("kube_admin_config", "clusterAdmin").doc("Its parts."),
    ]
}

/// The user's kubeconfig, and the administrator's where that is another one. A `tolerated` refusal gives none.
pub async fn list(client: &Client, id: &str, cluster: &Json, tolerated: fn(&Refusal) -> bool) -> Result<Vec<Json>> {
    let ask = async |action: &str| match client.ask(&format!("{id}/{action}"), VERSION).await {
        Err(refusal) if tolerated(&refusal) => Ok(Json::Null),
        outcome => outcome,
    };
    let user = ask("listClusterUserCredential").await?;
    let admin = if cluster.at("properties.aadProfile").is_object() && !cluster.flag("properties.disableLocalAccounts") {
        ask("listClusterAdminCredential").await?
    } else {
        json!({"kubeconfigs": [{"name": "clusterAdmin", "value": ""}]})
    };
    Ok([user.items("kubeconfigs"), admin.items("kubeconfigs")].concat())
}

fn parts() -> Block {
    let parts = [
        ("host", "cluster.server", "The API server's URL."),
        ("cluster_ca_certificate", "cluster.certificate-authority-data", "Its certificate authority, in base64."),
        ("username", "name", "The user's name."),
        ("password", "user.token", "The user's token."),
        ("client_certificate", "user.client-certificate-data", "The user's certificate, in base64."),
        ("client_key", "user.client-key-data", "That certificate's key, in base64."),
    ];
    Block::new(parts.map(|(name, at, doc)| string(name).at(at).computed().absent_means("").sensitive().doc(doc)))
}

/// A list of the first user with the first cluster; an empty one if the text is no kubeconfig.
fn first_login(text: &Json) -> Option<Json> {
    let kubeconfig: Json = serde_saphyr::from_str(text.as_str()?).unwrap_or_default();
    let mut login = kubeconfig.at("users[0]").clone();
    let is_whole = login.is_object() && kubeconfig.text("clusters[0].cluster.server").is_some();
    login.put("cluster", kubeconfig.at("clusters[0].cluster").clone());
    Some(is_whole.then_some(login).into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_the_first_user_at_the_first_cluster() {
        let text = "clusters:\r\n- cluster: {server: 'https://a:443'}\r\nusers:\r\n- name: u\r\n  user: {token: t}\r\n";
        let login = json!([{"name": "u", "user": {"token": "t"}, "cluster": {"server": "https://a:443"}}]);
        assert_eq!(first_login(&text.into()), Some(login));
    }

    #[test]
    fn what_is_no_kubeconfig_has_no_login() {
        for text in ["", "{", "users: [{name: u}]", "clusters: [{cluster: {server: s}}]\nusers: [3]"] {
            assert_eq!(first_login(&text.into()), Some(json!([])), "{text}");
        }
    }
}
