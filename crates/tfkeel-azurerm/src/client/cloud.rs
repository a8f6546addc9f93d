//! Where a cloud's services are.

use tfkeel_azure::{Anonymous, Http, Request, Url};
use tfkeel_sdk::{prelude::*, transport::http::Method};

/// The endpoints of one Azure cloud.
#[non_exhaustive]
pub struct Cloud {
    /// Entra.
    pub login: Url,
    /// Resource Manager.
    pub resource_manager: Url,
    /// The audience of Resource Manager's tokens.
    pub audience: String,
    /// What follows `account.blob.` in a storage host, such as `core.windows.net`.
    pub storage_suffix: String,
    /// What follows the vault's name in its host, such as `vault.azure.net`.
    pub key_vault_suffix: String,
}

fn endpoint(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https");
    url.ok_or_else(|| Error::new("Invalid endpoint", format!("{text:?} is not an https URL. Check metadata_host.")))
}

impl Cloud {
    fn new(login: &str, resource_manager: &str, storage: &str, key_vault: &str) -> Result<Self> {
        Ok(Self {
            login: endpoint(login)?,
            resource_manager: endpoint(resource_manager)?,
            audience: resource_manager.trim_end_matches('/').to_owned(),
            storage_suffix: storage.trim_start_matches('.').to_owned(),
            key_vault_suffix: key_vault.trim_start_matches('.').to_owned(),
        })
    }

    pub(super) fn named(environment: &str) -> Result<Self> {
        match environment.trim().to_lowercase().as_str() {
            "public" | "global" | "canary" => Self::new(
                "https://login.microsoftonline.com",
                "https://management.azure.com",
                "core.windows.net",
                "vault.azure.net",
            ),
            "usgovernment" | "usgovernmentl4" | "usgovernmentl5" | "dod" => Self::new(
                "https://login.microsoftonline.us",
                "https://management.usgovcloudapi.net",
                "core.usgovcloudapi.net",
                "vault.usgovcloudapi.net",
            ),
            "china" => Self::new(
                "https://login.chinacloudapi.cn",
                "https://management.chinacloudapi.cn",
                "core.chinacloudapi.cn",
                "vault.azure.cn",
            ),
            _ => {
                let detail = format!(
                    "environment is {environment:?}. Use `public`, `usgovernment` or `china`, or set metadata_host."
                );
                Err(Error::new("Unknown cloud", detail))
            }
        }
    }

    /// The cloud that describes itself at `host`.
    pub(super) async fn described_by(http: &Http, host: &str) -> Result<Self> {
        let host = host.trim().trim_start_matches("https://").trim_end_matches('/');
        let url = endpoint(&format!("https://{host}/metadata/endpoints?api-version=2022-09-01"))?;
        let unusable = |problem: String| {
            Error::new("Cannot read the cloud's endpoints", format!("{host} {problem}. Check metadata_host."))
        };
        if url.path() != "/metadata/endpoints" {
            return Err(unusable("is more than a host and a port".to_owned()));
        }
        let reply = http.send(Request::new(Method::GET, url), &Anonymous).await?;
        if !reply.status.is_success() {
            return Err(unusable(format!("answered with status {}", reply.status)));
        }
        let metadata = reply.json()?;
        let required = |path| metadata.text(path).ok_or_else(|| unusable(format!("gives no {path}")));
        let suffix = |path| metadata.text(path).unwrap_or_default();
        Self::new(
            required("authentication.loginEndpoint")?,
            required("resourceManager")?,
            suffix("suffixes.storage"),
            suffix("suffixes.keyVaultDns"),
        )
    }
}
