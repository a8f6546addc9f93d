//! The settings laid over the kubeconfig. What they leave open is an error: no cluster is ever guessed.

use std::{collections::HashMap, net::IpAddr};

use base64::{Engine, engine::general_purpose::STANDARD};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use kube_client::{
    Config,
    config::{AuthInfo, Cluster, ExecAuthCluster, ExecConfig},
};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use tfkeel_sdk::{Document, Error, Result, Settings, Surroundings, Value, json};

use super::kubeconfig;

/// Where a pod finds its service account.
const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// One cluster, and how to sign in to it.
pub(crate) struct Target {
    /// The URL, without a final slash.
    pub server: String,
    /// TLS, proxy and impersonation. It holds no credentials.
    pub connection: Config,
    pub identity: Option<ClientIdentity>,
    pub sign_in: SignIn,
}

/// A client certificate and its key, in PEM.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct ClientIdentity {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

/// Where the `Authorization` header comes from.
pub(crate) enum SignIn {
    None,
    Token(String),
    TokenFile(String),
    Password { username: String, password: String },
    Plugin(Box<ExecConfig>),
}

impl ClientIdentity {
    pub fn certificate_base64(&self) -> String {
        STANDARD.encode(&self.certificate)
    }

    pub fn key_base64(&self) -> String {
        STANDARD.encode(&self.key)
    }
}

impl Target {
    pub fn resolve(settings: &Settings) -> Result<Self> {
        let values = &settings.values;
        let (mut cluster, user) = match kubeconfig::choose(settings)? {
            Some(chosen) => chosen,
            None => in_cluster(settings).unwrap_or_default(),
        };
        override_cluster(&mut cluster, values);
        let authority =
            pem("cluster_ca_certificate", values, &cluster.certificate_authority_data, &cluster.certificate_authority)?;
        let identity = identity(values, &user)?;
        let mut sign_in = sign_in(values, &user, identity.is_some());

        let insecure = cluster.insecure_skip_tls_verify == Some(true);
        if insecure && authority.is_some() {
            let detail = "`insecure` turns off the check that `cluster_ca_certificate` is for. Remove one of them.";
            return Err(Error::new("Conflicting settings", detail));
        }
        let needs_tls = insecure || authority.is_some() || identity.is_some() || !matches!(sign_in, SignIn::None);
        let url = server_url(given(&cluster.server), needs_tls)?;
        let server = url.to_string().trim_end_matches('/').to_owned();
        match &mut sign_in {
            // As in kubectl, credentials never travel in the clear.
            _ if url.scheme_str() == Some("http") => sign_in = SignIn::None,
            SignIn::Plugin(plugin) if plugin.provide_cluster_info => {
                let described = ExecAuthCluster::try_from(&cluster).unwrap_or_default();
                plugin.cluster = Some(ExecAuthCluster { certificate_authority_data: authority.clone(), ..described });
            }
            _ => {}
        }

        let mut connection = Config::new(url.clone());
        connection.default_retry = false;
        connection.accept_invalid_certs = insecure;
        connection.root_cert = authority.map(|pem| certificates("cluster_ca_certificate", &pem)).transpose()?;
        connection.tls_server_name = given(&cluster.tls_server_name).map(str::to_owned);
        connection.proxy_url =
            proxy(given(&cluster.proxy_url).or(values.text("proxy_url")), &url, &settings.surroundings)?;
        connection.auth_info = AuthInfo {
            impersonate: user.impersonate.filter(|name| !name.is_empty()),
            impersonate_uid: user.impersonate_uid.filter(|uid| !uid.is_empty()),
            impersonate_groups: user.impersonate_groups,
            impersonate_user_extra: user.impersonate_user_extra,
            ..AuthInfo::default()
        };
        Ok(Self { server, connection, identity, sign_in })
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The cluster that this process runs in, unless a setting shows that another is meant. An empty `host` is one.
fn in_cluster(Settings { values, surroundings, .. }: &Settings) -> Option<(Cluster, AuthInfo)> {
    let signs_of_another = ["cluster_ca_certificate", "client_certificate", "username", "exec", "config_context"];
    if !values.get("host").is_null() || signs_of_another.iter().any(|name| values.has(name)) {
        return None;
    }
    let host = surroundings.variable("KUBERNETES_SERVICE_HOST")?;
    let host = if host.contains(':') { format!("[{host}]") } else { host.to_owned() };
    let account = surroundings.system_path(SERVICE_ACCOUNT);
    let cluster = Cluster {
        server: Some(format!("https://{host}:{}", surroundings.variable("KUBERNETES_SERVICE_PORT")?)),
        certificate_authority: Some(format!("{account}/ca.crt")),
        ..Cluster::default()
    };
    Some((cluster, AuthInfo { token_file: Some(format!("{account}/token")), ..AuthInfo::default() }))
}

fn override_cluster(cluster: &mut Cluster, values: &Value) {
    if let Some(host) = values.text("host") {
        (cluster.server, cluster.tls_server_name) = (Some(host.to_owned()), None);
    }
    if let Some(name) = values.text("tls_server_name") {
        cluster.tls_server_name = Some(name.to_owned());
    }
    if values.flag("insecure") || values.has("cluster_ca_certificate") {
        cluster.insecure_skip_tls_verify = Some(values.flag("insecure"));
        (cluster.certificate_authority, cluster.certificate_authority_data) = (None, None);
    }
}

fn server_url(host: Option<&str>, needs_tls: bool) -> Result<Uri> {
    let host = host.ok_or_else(|| {
        let detail = "The provider's settings name no cluster. Set `host`, or `config_path` to a kubeconfig with a \
            current context or with `config_context`. Neither KUBECONFIG nor ~/.kube/config is read unasked.";
        Error::new("No cluster to connect to", detail)
    })?;
    let scheme = if needs_tls { "https" } else { "http" };
    let url = if host.contains("://") { host.to_owned() } else { format!("{scheme}://{host}") };
    let usable = |url: &Uri| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.query().is_none()
            && url.host().is_some_and(|host| !host.is_empty())
            && url.authority().is_some_and(|authority| !authority.as_str().contains('@'))
    };
    url.parse().ok().filter(usable).ok_or_else(|| {
        let detail = "`host`, or the kubeconfig's `server`, must be a URL such as https://cluster.example:6443, with no \
            password or query in it.";
        Error::new("Invalid host", detail)
    })
}

/// The PEM text of a setting, or else of the kubeconfig's base64 `data` or `file`.
fn pem(setting: &str, values: &Value, data: &Option<String>, file: &Option<String>) -> Result<Option<Vec<u8>>> {
    let invalid = |problem: String| Error::new(format!("Cannot read the {}", setting.replace('_', " ")), problem);
    let bytes = match (values.text(setting), given(data), given(file)) {
        (Some(text), ..) => text.into(),
        (None, Some(data), _) => STANDARD
            .decode(data.split_whitespace().collect::<String>())
            .map_err(|_| invalid("In the kubeconfig it is not base64. Save the kubeconfig again.".to_owned()))?,
        (None, None, Some(file)) => std::fs::read(file).map_err(|cause| invalid(format!("{file}: {cause}.")))?,
        (None, None, None) => return Ok(None),
    };
    let text = String::from_utf8_lossy(&bytes);
    Ok(Some(
        text.trim_start_matches('\u{feff}').lines().flat_map(|line| [line.trim(), "\n"]).collect::<String>().into(),
    ))
}

fn not_pem(setting: &str) -> Error {
    let detail = format!(
        "`{setting}`, or what the kubeconfig has in its place, must be PEM text, which starts with -----BEGIN. If the \
         setting is in base64, wrap it in base64decode(); if it is a path, in file()."
    );
    Error::new(format!("Invalid {setting}"), detail)
}

fn certificates(setting: &str, pem: &[u8]) -> Result<Vec<Vec<u8>>> {
    let found =
        CertificateDer::pem_slice_iter(pem).map(|der| der.map(|der| der.to_vec())).collect::<Result<Vec<_>, _>>();
    found.ok().filter(|found| !found.is_empty()).ok_or_else(|| not_pem(setting))
}

fn identity(values: &Value, user: &AuthInfo) -> Result<Option<ClientIdentity>> {
    // Serialising is how kube-client gives up the secrets that it has read.
    let key_data = json!(user).text("client-key-data").map(str::to_owned);
    let certificate = pem("client_certificate", values, &user.client_certificate_data, &user.client_certificate)?;
    match (certificate, pem("client_key", values, &key_data, &user.client_key)?) {
        (None, _) => Ok(None),
        (Some(_), None) => {
            Err(Error::new("Missing client_key", "A client certificate needs its key. Set `client_key`."))
        }
        (Some(certificate), Some(key)) => {
            certificates("client_certificate", &certificate)?;
            PrivateKeyDer::from_pem_slice(&key).map_err(|_| not_pem("client_key"))?;
            Ok(Some(ClientIdentity { certificate, key }))
        }
    }
}

/// As in kubectl, a plugin runs only when there is nothing else to sign in with.
fn sign_in(values: &Value, user: &AuthInfo, has_certificate: bool) -> SignIn {
    let written = json!(user);
    let token = |token: &str| SignIn::Token(token.to_owned());
    let password = values.text("username").or(given(&user.username)).map(|username| SignIn::Password {
        username: username.to_owned(),
        password: values.text("password").or(written.text("password")).unwrap_or_default().to_owned(),
    });
    let plugin = configured_plugin(values).or_else(|| user.exec.clone()).filter(|_| !has_certificate);
    let issued = ["auth-provider.config.id-token", "auth-provider.config.access-token"];
    (values.text("token").map(token))
        .or(password)
        .or_else(|| given(&user.token_file).map(|path| SignIn::TokenFile(path.to_owned())))
        .or_else(|| written.text("token").map(token))
        .or_else(|| plugin.map(|plugin| SignIn::Plugin(Box::new(plugin))))
        .or_else(|| issued.iter().find_map(|path| written.text(path)).map(token))
        .unwrap_or(SignIn::None)
}

fn configured_plugin(values: &Value) -> Option<ExecConfig> {
    let variable = |(name, value): (&str, &Value)| {
        Some(HashMap::from([("name".to_owned(), name.to_owned()), ("value".to_owned(), value.as_str()?.to_owned())]))
    };
    Some(ExecConfig {
        command: Some(values.text("exec.command")?.to_owned()),
        api_version: values.text("exec.api_version").map(str::to_owned),
        args: Some(values.texts("exec.args").map(str::to_owned).collect()),
        env: Some(values.at("exec.env").entries().filter_map(variable).collect()),
        ..ExecConfig::default()
    })
}

fn proxy(configured: Option<&str>, server: &Uri, surroundings: &Surroundings) -> Result<Option<Uri>> {
    let Some(proxy) = configured.or_else(|| ambient_proxy(server, surroundings)) else { return Ok(None) };
    let url = if proxy.contains("://") { proxy.parse::<Uri>() } else { format!("http://{proxy}").parse() };
    let usable = url.ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https" | "socks5" | "socks5h")));
    let detail = "`proxy_url`, or HTTPS_PROXY, must be a URL that starts with http://, https:// or socks5://.";
    usable.map(Some).ok_or_else(|| Error::new("Invalid proxy", detail))
}

/// The proxy of the usual variables. As in kubectl, it is never for this machine.
fn ambient_proxy<'a>(server: &Uri, surroundings: &'a Surroundings) -> Option<&'a str> {
    let variable = |name: &str| surroundings.variable(name).or_else(|| surroundings.variable(&name.to_lowercase()));
    let proxy = variable(if server.scheme_str() == Some("https") { "HTTPS_PROXY" } else { "HTTP_PROXY" })?;
    let host = server.host()?.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    let matcher = Matcher::builder().all(proxy).no(variable("NO_PROXY").unwrap_or_default()).build();
    (!is_local && matcher.intercept(server).is_some()).then_some(proxy)
}
