//! The one tenant, subscription and organization that every simulator has.

/// The Entra tenant.
pub const TENANT_ID: &str = "7e4a4700-0000-4000-8000-000000000001";
/// The Azure subscription.
pub const SUBSCRIPTION_ID: &str = "5b5c4100-0000-4000-8000-000000000002";
/// The subscription's display name.
pub const SUBSCRIPTION_NAME: &str = "Simulated subscription";
/// The application that may sign in.
pub const CLIENT_ID: &str = "c11e4700-0000-4000-8000-000000000003";
/// The object ID of that application's service principal.
pub const OBJECT_ID: &str = "0b1ec700-0000-4000-8000-000000000004";
/// That application's secret.
pub const CLIENT_SECRET: &str = "simulated-client-secret";
/// The Azure DevOps organization: the first segment of every Azure DevOps path.
pub const ORGANIZATION: &str = "simulated";
/// The organization's host for identities in the cloud, which upstream asks whatever URL it is given.
pub(crate) const IDENTITY_HOST: &str = "simulated.vssps.visualstudio.com";
/// The token that signs in to that organization.
pub const PERSONAL_ACCESS_TOKEN: &str = "simulated-personal-access-token";
/// What storage hosts end in. `.test` is reserved, so these names never lead to a real server.
pub const STORAGE_SUFFIX: &str = "storage.tfkeel.test";
/// What the hosts of key vaults end in.
pub const VAULT_SUFFIX: &str = "vault.tfkeel.test";

/// The settings that point a provider at a simulator reached as `https://AUTHORITY`.
///
/// In-process any authority will do. [`Server::env`](crate::Server::env) adds what a socket needs.
pub fn provider_env(authority: &str) -> Vec<(String, String)> {
    [
        ("ARM_METADATA_HOSTNAME", authority),
        ("ARM_CLIENT_ID", CLIENT_ID),
        ("ARM_CLIENT_SECRET", CLIENT_SECRET),
        ("ARM_TENANT_ID", TENANT_ID),
        ("ARM_SUBSCRIPTION_ID", SUBSCRIPTION_ID),
        ("ARM_USE_CLI", "false"),
        ("AZDO_ORG_SERVICE_URL", &format!("https://{authority}/{ORGANIZATION}")),
        ("AZDO_PERSONAL_ACCESS_TOKEN", PERSONAL_ACCESS_TOKEN),
    ]
    .into_iter()
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .collect()
}
