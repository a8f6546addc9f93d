//! The identities that a cluster acts as, the accounts on its nodes, and its security profile.

use tfkeel_sdk::prelude::*;

use super::{addons::switch, formats, is_removed};
use crate::arm::ids;

/// The client ID by which Azure says that a cluster has a managed identity, and no service principal.
pub const MANAGED_IDENTITY: &str = "msi";

pub fn fields() -> impl Iterator<Item = Field> {
    identities().into_iter().chain(under("securityProfile", security_profile())).chain([
        block("linux_profile", linux_profile()).doc("The administrator of Linux nodes."),
        block("windows_profile", windows_profile()).optional_computed().doc("The administrator of Windows nodes."),
        string("disk_encryption_set_id")
            .at("diskEncryptionSetID")
            .format(ids::DISK_ENCRYPTION_SET.format())
            .replaces()
            .doc("The keys that encrypt the nodes' disks."),
    ])
}

fn identities() -> [Field; 4] {
    let principal = Block::new([
        string("client_id")
            .required()
            .not_empty()
            .check(|id| match id.as_str().is_some_and(|id| id.eq_ignore_ascii_case(MANAGED_IDENTITY)) {
                true => Err("an application's ID; for a managed identity, use the `identity` block".to_owned()),
                false => Ok(()),
            })
            .doc("The application's ID."),
        string("client_secret").at("secret").required().not_empty().sensitive().never_returned().doc("Its secret."),
    ]);
    let part = |name| {
        let parts = ["client_id", "object_id", "user_assigned_identity_id", "/identity.identity_ids"];
        string(name).optional_computed().replaces().requires(&parts)
    };
    let kubelet = Block::new([
        part("client_id").format(&format::ANY_CASE).doc("Its client ID."),
        part("object_id").format(&format::ANY_CASE).doc("Its object ID."),
        part("user_assigned_identity_id")
            .at("resourceId")
            .format(ids::USER_ASSIGNED_IDENTITY.format())
            .doc("Its resource ID."),
    ]);
    [
        block("service_principal", principal)
            .at("servicePrincipalProfile")
            .when_removed(json!({"clientId": MANAGED_IDENTITY}))
            .replaces_when(|prior, _| !prior.has("service_principal"))
            .doc("An application that the cluster acts as. A cluster cannot go back to one from `identity`."),
        block("kubelet_identity", kubelet)
            .at("identityProfile.kubeletidentity")
            .optional_computed()
            .follows(&["service_principal"])
            .doc("The identity with which nodes pull images."),
        boolean("oidc_issuer_enabled")
            .at("oidcIssuerProfile.enabled")
            .optional_computed()
            .replaces_when(|prior, _| prior.flag("oidc_issuer_enabled"))
            .doc("Whether the cluster publishes the keys of its tokens. It cannot be switched off again."),
        string("oidc_issuer_url")
            .at("oidcIssuerProfile.issuerURL")
            .computed()
            .follows(&["oidc_issuer_enabled"])
            .doc("The issuer of those tokens."),
    ]
}

fn security_profile() -> [Field; 6] {
    let defender = Block::new([string("log_analytics_workspace_id")
        .at("logAnalyticsWorkspaceResourceId")
        .required()
        .format(ids::LOG_ANALYTICS_WORKSPACE.format())
        .doc("The workspace that gets the audit logs.")]);
    let key_management = Block::new([
        string("key_vault_key_id")
            .at("keyId")
            .required()
            .format(&formats::VERSIONED_KEY)
            .example("https://${azurerm_key_vault.name}.vault.azure.net/keys/etcd/0f6c1d528a474b909e215d7a0c4b8e13")
            .example("https://${azurerm_key_vault.name}.vault.azure.net/keys/etcd/b81e9a072c354f68a1d46e90f3c72a5b")
            .doc("The key, with its version."),
        string("key_vault_network_access")
            .default("Public")
            .one_of(&["Private", "Public"])
            .doc("Whether the vault is reached through a private link."),
    ]);
    [
        switch("workload_identity_enabled", "workloadIdentity.enabled")
            .default(false)
            .tried_with("oidc_issuer_enabled", true)
            .doc("Whether pods can sign in to Entra with their service account's token."),
        switch("image_cleaner_enabled", "imageCleaner.enabled").doc("Whether stale images are removed from nodes."),
        integer("image_cleaner_interval_hours")
            .at("imageCleaner.intervalHours")
            .optional_computed()
            .between(24, 2160)
            .doc("How often that happens."),
        string_list("custom_ca_trust_certificates_base64")
            .at("customCATrustCertificates")
            .format(&format::BASE64)
            .at_most(10)
            .doc("Further certificate authorities that the nodes trust."),
        block("microsoft_defender", defender)
            .at("defender")
            .switched_by("securityMonitoring.enabled")
            .doc("Microsoft Defender for Containers."),
        block("key_management_service", key_management)
            .at("azureKeyVaultKms")
            .switched_by("enabled")
            .doc("Encrypts the cluster's secrets with a key in Key Vault."),
    ]
}

fn linux_profile() -> Block {
    static PUBLIC_KEY: Format = Format::new("a public key", |key| !key.is_empty(), &["ssh-rsa AAAA", "ssh-rsa BBBB"])
        .same_if(|a, b| a.trim() == b.trim());
    let key =
        Block::new([string("key_data").required().format(&PUBLIC_KEY).replaces().doc("The key, as OpenSSH has it.")]);
    Block::new([
        string("admin_username")
            .required()
            .matches("^[A-Za-z][-A-Za-z0-9_]*$", "letters, digits, hyphens and underscores, starting with a letter")
            .replaces()
            .example("operator")
            .example("keeper")
            .doc("The account's name."),
        block("ssh_key", key).at("ssh.publicKeys[0]").required().doc("The account's public key."),
    ])
}

fn windows_profile() -> Block {
    let managed_accounts = Block::new([
        string("dns_server")
            .required()
            .replaces_when(|prior, planned| is_removed(prior, planned, "windows_profile.gmsa.dns_server"))
            .doc("The domain's DNS server; empty for the virtual network's."),
        string("root_domain")
            .at("rootDomainName")
            .required()
            .replaces_when(|prior, planned| is_removed(prior, planned, "windows_profile.gmsa.root_domain"))
            .doc("The domain's name; empty for the virtual network's."),
    ]);
    Block::new([
        string("admin_username").required().replaces().doc("The account's name."),
        string("admin_password").required().length(8, 123).sensitive().never_returned().doc("Its password."),
        string("license")
            .at("licenseType")
            .one_of(&["Windows_Server"])
            .sent_as(codec::renamed(&[("", "None")]))
            .always_sent()
            .doc("A licence that you bring."),
        block("gmsa", managed_accounts)
            .at("gmsaProfile")
            .switched_by("enabled")
            .replaces_when(|prior, planned| is_removed(prior, planned, "windows_profile.gmsa"))
            .doc("Group managed service accounts. They cannot be switched off again."),
    ])
}

pub fn check_workload_identity(cluster: &Value, report: &mut Report<'_>) {
    if cluster.flag("workload_identity_enabled") && cluster.at("oidc_issuer_enabled").as_bool() == Some(false) {
        report.error("workload_identity_enabled", "needs the issuer. Set `oidc_issuer_enabled` to `true`.");
    }
}
