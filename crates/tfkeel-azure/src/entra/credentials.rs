//! The settings of a sign-in, and the method that they choose.

use tfkeel_sdk::{Error, Result, Surroundings, Value};

use super::{
    Method,
    application::{Application, Proof},
    certificate::Certificate,
    cli::Cli,
    federation::Federation,
    managed_identity::ManagedIdentity,
};

/// What a provider block says about signing in. It has no `Debug`, since it holds secrets.
#[derive(Clone, Default)]
#[expect(missing_docs, reason = "named for the providers' settings")]
pub struct Credentials {
    pub tenant_id: Option<String>,
    /// Tells the Azure CLI which of its accounts to use.
    pub subscription_id: Option<String>,
    pub client_id: Option<String>,
    pub client_id_file_path: Option<String>,
    pub client_secret: Option<String>,
    pub client_secret_path: Option<String>,
    pub client_certificate: Option<String>,
    pub client_certificate_path: Option<String>,
    pub client_certificate_password: Option<String>,
    pub use_oidc: bool,
    pub oidc_token: Option<String>,
    pub oidc_token_file_path: Option<String>,
    pub oidc_request_url: Option<String>,
    pub oidc_request_token: Option<String>,
    /// With this, `oidc_request_url` is that of Azure Pipelines; without, of GitHub Actions.
    pub service_connection_id: Option<String>,
    pub use_aks_workload_identity: bool,
    pub use_msi: bool,
    pub msi_endpoint: Option<String>,
    pub msi_api_version: Option<String>,
    pub use_cli: bool,
}

fn incomplete(detail: impl Into<String>) -> Error {
    Error::new("Incomplete sign-in settings", detail)
}

async fn read_file(path: &str, what: &str) -> Result<Vec<u8>> {
    let unreadable = |error| Error::new(format!("Cannot read the {what}"), format!("{path}: {error}. Check the path."));
    tokio::fs::read(path).await.map_err(unreadable)
}

/// The one word in a file, however an editor or shell saved it.
pub(super) async fn read_word(path: &str, what: &str) -> Result<String> {
    let bytes = read_file(path, what).await?;
    let text = match bytes.strip_prefix(b"\xff\xfe") {
        // Windows PowerShell redirects as UTF-16.
        Some(wide) => {
            String::from_utf16(&wide.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect::<Vec<_>>())
                .ok()
        }
        None => String::from_utf8(bytes).ok(),
    };
    let word = text.as_deref().map(|text| text.trim_start_matches('\u{feff}').trim()).filter(|word| !word.is_empty());
    word.map(str::to_owned).ok_or_else(|| {
        Error::new(format!("Cannot read the {what}"), format!("{path} is empty, or is not text. Check the file."))
    })
}

/// A value that two places may give, as long as they agree.
fn agreed(given: Option<String>, other: Option<String>, what: &str, place: &str) -> Result<Option<String>> {
    match (given, other) {
        (Some(given), Some(other)) if given.trim() != other => {
            let detail = format!("The {what} in the settings differs from the one in {place}. Remove one of them.");
            Err(Error::new("Conflicting sign-in settings", detail))
        }
        (given, other) => Ok(other.or(given)),
    }
}

async fn or_from_file(given: Option<String>, path: Option<&str>, what: &str) -> Result<Option<String>> {
    let Some(path) = path else { return Ok(given) };
    agreed(given, Some(read_word(path, what).await?), what, path)
}

impl Credentials {
    /// Takes each member from the setting of its name, where the provider block has one.
    pub fn from_settings(settings: &Value) -> Self {
        let text = |name| settings.text(name).map(str::to_owned);
        Self {
            tenant_id: text("tenant_id"),
            subscription_id: text("subscription_id"),
            client_id: text("client_id"),
            client_id_file_path: text("client_id_file_path"),
            client_secret: text("client_secret"),
            client_secret_path: text("client_secret_path"),
            client_certificate: text("client_certificate"),
            client_certificate_path: text("client_certificate_path"),
            client_certificate_password: text("client_certificate_password"),
            use_oidc: settings.flag("use_oidc"),
            oidc_token: text("oidc_token"),
            oidc_token_file_path: text("oidc_token_file_path"),
            oidc_request_url: text("oidc_request_url"),
            oidc_request_token: text("oidc_request_token"),
            service_connection_id: text("oidc_azure_service_connection_id"),
            use_aks_workload_identity: settings.flag("use_aks_workload_identity"),
            use_msi: settings.flag("use_msi"),
            msi_endpoint: text("msi_endpoint"),
            msi_api_version: text("msi_api_version"),
            use_cli: settings.flag("use_cli"),
        }
    }

    pub(super) async fn choose(mut self, surroundings: &Surroundings) -> Result<Method> {
        self.client_id = or_from_file(self.client_id, self.client_id_file_path.as_deref(), "client ID").await?;
        if self.use_aks_workload_identity {
            let injected = |name| surroundings.variable(name).map(str::to_owned);
            self.client_id = agreed(self.client_id, injected("AZURE_CLIENT_ID"), "client ID", "AZURE_CLIENT_ID")?;
            self.tenant_id = agreed(self.tenant_id, injected("AZURE_TENANT_ID"), "tenant ID", "AZURE_TENANT_ID")?;
            self.oidc_token_file_path = injected("AZURE_FEDERATED_TOKEN_FILE").or(self.oidc_token_file_path);
        }
        match (self.proof().await?, self.tenant_id, self.client_id) {
            (Some(proof), Some(tenant_id), Some(client_id)) => {
                Ok(Method::Application(Application { tenant_id, client_id, proof }))
            }
            (_, _, client_id) if self.use_msi => {
                ManagedIdentity::new(self.msi_endpoint, self.msi_api_version, client_id, surroundings)
                    .map(Method::ManagedIdentity)
            }
            // A pipeline often sets `use_oidc` and then signs the CLI in. But whoever gives a secret or a certificate
            // does not mean to act as the CLI's user.
            (None | Some(Proof::Federated(_)), tenant_id, _) if self.use_cli => {
                Ok(Method::Cli(Cli::new(tenant_id, self.subscription_id, surroundings)))
            }
            (Some(_), ..) => Err(incomplete(
                "A secret, certificate or federated token needs both tenant_id and client_id. Set them.",
            )),
            (None, ..) => Err(incomplete(
                "No way to sign in is set up. Give a client secret or certificate, or set use_oidc with a source of \
                 tokens, use_msi or use_cli.",
            )),
        }
    }

    async fn proof(&self) -> Result<Option<Proof>> {
        let password = self.client_certificate_password.as_deref().unwrap_or_default();
        if let Some(text) = &self.client_certificate {
            return Ok(Some(Proof::Certificate(Certificate::from_base64(text, password)?)));
        }
        if let Some(path) = &self.client_certificate_path {
            let bytes = read_file(path, "client certificate").await?;
            return Ok(Some(Proof::Certificate(Certificate::read(&bytes, password)?)));
        }
        let secret = or_from_file(self.client_secret.clone(), self.client_secret_path.as_deref(), "client secret");
        if let Some(secret) = secret.await? {
            return Ok(Some(Proof::Secret(secret)));
        }
        if !(self.use_oidc || self.use_aks_workload_identity) {
            return Ok(None);
        }
        // The file is read again for each sign-in, since its issuer replaces it.
        let token =
            or_from_file(self.oidc_token.clone(), self.oidc_token_file_path.as_deref(), "federated token").await?;
        let source = match (&self.oidc_token_file_path, token, &self.oidc_request_url, &self.oidc_request_token) {
            (Some(path), ..) => Federation::File(path.clone()),
            (_, Some(token), ..) => Federation::Token(token),
            (_, _, Some(url), Some(bearer)) => {
                Federation::requested(url, bearer, self.service_connection_id.as_deref())?
            }
            _ => return Ok(None),
        };
        Ok(Some(Proof::Federated(source)))
    }
}
