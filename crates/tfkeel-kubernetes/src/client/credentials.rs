//! Getting a token or a certificate: as it was given, from a file, or from an exec plugin.
//!
//! kube-client can run plugins too, but it runs them three times a launch, renews neither a certificate nor a token
//! that the server refuses, and puts their output into its errors.

use std::{process::Stdio, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use http::HeaderValue;
use kube_client::config::ExecConfig;
use tfkeel_sdk::{Document, Error, Json, Result, json};
use tokio::{process::Command, time::Instant};

use crate::settings::{ClientIdentity, SignIn, Target};

/// The kubelet replaces a token file long before its token expires.
const TOKEN_FILE_LIFE: Duration = Duration::from_secs(60);
/// How long before its end a plugin's credential is renewed.
const MARGIN: Duration = Duration::from_secs(10);

pub(super) struct Credentials {
    pub authorization: Option<HeaderValue>,
    pub identity: Option<ClientIdentity>,
    pub renewable: bool,
    due: Option<Instant>,
}

impl Credentials {
    pub async fn obtain(target: &Target) -> Result<Self> {
        let fixed = Self { authorization: None, identity: target.identity.clone(), renewable: false, due: None };
        Ok(match &target.sign_in {
            SignIn::None => fixed,
            SignIn::Token(token) => Self { authorization: Some(header("Bearer", token)?), ..fixed },
            SignIn::Password { username, password } => Self {
                authorization: Some(header("Basic", &STANDARD.encode(format!("{username}:{password}")))?),
                ..fixed
            },
            SignIn::TokenFile(path) => {
                let token = tokio::fs::read_to_string(path)
                    .await
                    .map_err(|cause| Error::new("Cannot read the token file", format!("{path}: {cause}.")))?;
                let due = Some(Instant::now() + TOKEN_FILE_LIFE);
                Self { authorization: Some(header("Bearer", &token)?), renewable: true, due, ..fixed }
            }
            SignIn::Plugin(plugin) => Self::from_plugin(plugin).await?,
        })
    }

    pub fn are_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now())
    }

    async fn from_plugin(plugin: &ExecConfig) -> Result<Self> {
        let printed = run(plugin).await?;
        let status = printed.at("status");
        let authorization = status.text("token").map(|token| header("Bearer", token)).transpose()?;
        let identity = status.text("clientCertificateData").zip(status.text("clientKeyData"));
        let identity =
            identity.map(|(certificate, key)| ClientIdentity { certificate: certificate.into(), key: key.into() });
        if authorization.is_none() && identity.is_none() {
            return Err(plugin_error(plugin, "printed no ExecCredential with a token, or a certificate and its key."));
        }
        let expiry = status.text("expirationTimestamp").and_then(|time| time.parse::<jiff::Timestamp>().ok());
        let life = expiry.map(|end| Duration::try_from(end.duration_since(jiff::Timestamp::now())).unwrap_or_default());
        let due = life.and_then(|life| Instant::now().checked_add(life - MARGIN.min(life / 2)));
        Ok(Self { authorization, identity, renewable: true, due })
    }
}

fn header(scheme: &str, secret: &str) -> Result<HeaderValue> {
    let secret = secret.trim_start_matches('\u{feff}').trim();
    let mut value = HeaderValue::try_from(format!("{scheme} {secret}")).map_err(|_| {
        Error::new("Invalid token", "The token has a line break or a control character in it. Give the token alone.")
    })?;
    value.set_sensitive(true);
    Ok(value)
}

/// What the plugin printed; null if that is not JSON or YAML.
async fn run(plugin: &ExecConfig) -> Result<Json> {
    let mut request =
        json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": {"interactive": false}});
    if let Some(cluster) = &plugin.cluster {
        let mut cluster = json!(cluster);
        cluster.as_object_mut().into_iter().for_each(|entries| entries.retain(|_, value| !value.is_null()));
        request.put("spec.cluster", cluster);
    }
    let variables = plugin.env.iter().flatten().filter_map(|entry| entry.get("name").zip(entry.get("value")));
    let output = Command::new(plugin.command.as_deref().unwrap_or_default())
        .args(plugin.args.iter().flatten())
        .envs(variables)
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output()
        .await
        .map_err(|cause| {
            let hint = plugin.install_hint.as_deref().unwrap_or("Install it, or give its full path.");
            plugin_error(plugin, &format!("cannot be started: {cause}. {hint}"))
        })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(plugin_error(plugin, &format!("ended with {}.\n\n{}", output.status, complaint.trim())));
    }
    Ok(serde_saphyr::from_slice(&output.stdout).unwrap_or_default())
}

fn plugin_error(plugin: &ExecConfig, problem: &str) -> Error {
    let command = plugin.command.as_deref().unwrap_or_default();
    Error::new("Cannot get credentials", format!("The exec plugin {command:?} {problem}"))
}
