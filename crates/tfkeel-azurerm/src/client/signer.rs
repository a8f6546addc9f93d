//! Tokens, and the only hosts that may be given them.

use tfkeel_azure::{Authorize, Request, Url};
use tfkeel_sdk::prelude::*;

use super::Client;

/// A service that takes Entra's tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    /// Resource Manager.
    Management,
    /// Blobs, files, queues and tables.
    Storage,
    /// A vault's secrets, keys and certificates.
    KeyVault,
}

/// Signs requests to one [`Plane`], and refuses any to another host.
pub struct Bearer<'a> {
    client: &'a Client,
    plane: Plane,
}

fn is_in_zone(url: &Url) -> bool {
    let origin = url.origin().ascii_serialization();
    url.scheme() == "https" && [".storage.azure.net", ".edgestorage.azure.net"].iter().any(|end| origin.ends_with(end))
}

impl Client {
    /// The signer of requests to `plane`.
    pub fn bearer(&self, plane: Plane) -> Bearer<'_> {
        Bearer { client: self, plane }
    }

    /// Whether `url` belongs to `plane` in this cloud.
    pub fn is_within(&self, plane: Plane, url: &Url) -> bool {
        let suffix = match plane {
            Plane::Management => return url.origin() == self.cloud.resource_manager.origin(),
            // In the public cloud, an account in a DNS zone or an edge zone has another domain.
            Plane::Storage if self.cloud.storage_suffix == "core.windows.net" && is_in_zone(url) => return true,
            Plane::Storage => &self.cloud.storage_suffix,
            Plane::KeyVault => &self.cloud.key_vault_suffix,
        };
        // The suffix of a private cloud may name a port.
        let ending = format!(".{}", suffix.to_lowercase());
        url.scheme() == "https" && !suffix.is_empty() && url.origin().ascii_serialization().ends_with(&ending)
    }

    /// Fails unless `url` belongs to `plane`. A signer with credentials of its own calls this first.
    pub fn check_host(&self, plane: Plane, url: &Url) -> Result<()> {
        if self.is_within(plane, url) {
            return Ok(());
        }
        let detail = format!(
            "{} does not belong to the configured cloud, so nothing was sent to it. Check environment and metadata_host.",
            url.origin().ascii_serialization()
        );
        Err(Error::new("Foreign host", detail))
    }
}

#[async_trait]
impl Authorize for Bearer<'_> {
    async fn authorize(&self, mut request: Request) -> Result<Request> {
        let Client { cloud, entra, auxiliary_tenants, correlation_id, .. } = self.client;
        self.client.check_host(self.plane, &request.url)?;
        let audience = match self.plane {
            Plane::Management => cloud.audience.clone(),
            Plane::Storage => "https://storage.azure.com".to_owned(),
            Plane::KeyVault => format!("https://{}", cloud.key_vault_suffix),
        };
        if self.plane == Plane::Management && !auxiliary_tenants.is_empty() {
            let mut tokens = Vec::new();
            for tenant in auxiliary_tenants {
                tokens.push(entra.token_in(tenant, &audience).await?.bearer());
            }
            request = request.header("x-ms-authorization-auxiliary", &tokens.join(", "))?;
        }
        if let Some(id) = correlation_id {
            request = request.header("x-ms-correlation-request-id", id)?;
        }
        request.header("authorization", &entra.token(&audience).await?.bearer())
    }
}
