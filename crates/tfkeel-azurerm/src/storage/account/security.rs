//! Who may use an account, and how its data is protected.

use tfkeel_sdk::{codec::Codec, prelude::*};

use crate::arm::{
    ids,
    vault_key::{self, VaultKey},
};

pub(super) const FILES_AUTHENTICATION: &str = "properties.azureFilesIdentityBasedAuthentication";

pub(super) fn fields() -> impl Iterator<Item = Field> {
    let sas_policy = Block::new([
        string("expiration_period")
            .required()
            .not_empty()
            .at("sasExpirationPeriod")
            .example("1.00:00:00")
            .example("2.00:00:00")
            .doc("The longest life of a signature, as `days.hours:minutes:seconds`."),
        string("expiration_action").default("Log").one_of(&["Log", "Block"]).doc("What happens to a longer one."),
    ]);
    let sign_in = [
        boolean("https_traffic_only_enabled")
            .default(true)
            .at("supportsHttpsTrafficOnly")
            .doc("Whether plain HTTP is refused."),
        string("min_tls_version")
            .default("TLS1_2")
            .one_of(&["TLS1_2", "TLS1_1", "TLS1_0"])
            .at("minimumTlsVersion")
            .absent_means("TLS1_0")
            .doc("The oldest version of TLS that it accepts."),
        boolean("allow_nested_items_to_be_public")
            .default(true)
            .at("allowBlobPublicAccess")
            .doc("Whether a container may be opened to anyone."),
        boolean("shared_access_key_enabled")
            .default(true)
            .at("allowSharedKeyAccess")
            .doc("Whether its keys are accepted."),
        boolean("default_to_oauth_authentication")
            .default(false)
            .at("defaultToOAuthAuthentication")
            .doc("Whether the portal signs in by Entra, and not by key."),
        string("allowed_copy_scope")
            .one_of(&["AAD", "PrivateLink", "All"])
            .when_removed("")
            .doc("The accounts from which data may be copied into it."),
        block("sas_policy", sas_policy).when_removed(Json::Null).doc("A limit on shared access signatures."),
        files_authentication(),
        immutability_policy(),
    ];
    sign_in.into_iter().chain(encryption())
}

fn files_authentication() -> Field {
    let for_own_domain = |name| string(name).required_when("/azure_files_authentication.directory_type", &["AD"]);
    let directory = Block::new([
        string("domain_guid").required().format(&format::UUID).doc("The domain's GUID."),
        string("domain_name").required().not_empty().doc("The domain's DNS name."),
        for_own_domain("domain_sid").doc("The domain's security identifier."),
        for_own_domain("storage_sid").at("azureStorageSid").doc("The account's security identifier."),
        for_own_domain("forest_name").doc("The forest."),
        for_own_domain("netbios_domain_name").at("netBiosDomainName").doc("The domain's NetBIOS name."),
    ]);
    let fields = Block::new([
        string("directory_type")
            .required()
            .one_of(&["AADDS", "AADKERB", "AD"])
            .at("directoryServiceOptions")
            .doc("The kind of directory."),
        block("active_directory", directory)
            .optional_computed()
            .required_when("directory_type", &["AD"])
            .follows(&["directory_type"])
            .at("activeDirectoryProperties")
            .doc("The domain."),
        string("default_share_level_permission")
            .default("None")
            .one_of(&[
                "None",
                "StorageFileDataSmbShareReader",
                "StorageFileDataSmbShareContributor",
                "StorageFileDataSmbShareElevatedContributor",
            ])
            .at("defaultSharePermission")
            .doc("The role of a user who has been assigned none."),
    ]);
    let unless_off =
        |sent: &Json| Some(if sent.at("directoryServiceOptions") == "None" { Json::Null } else { sent.clone() });
    block("azure_files_authentication", fields)
        .at("azureFilesIdentityBasedAuthentication")
        .sent_as(Codec::new(Ok, unless_off))
        .when_removed(json!({"directoryServiceOptions": "None"}))
        .exempt(Law::Settles, "An account that has had a directory says `None`, where a new one says nothing.")
        .doc("The directory by which users sign in to file shares.")
}

fn immutability_policy() -> Field {
    let policy = Block::new([
        boolean("allow_protected_append_writes").required().doc("Whether append blobs may still grow."),
        integer("period_since_creation_in_days")
            .required()
            .between(1, 146_000)
            .at("immutabilityPeriodSinceCreationInDays")
            .doc("For how long a blob cannot be changed."),
        string("state")
            .required()
            .one_of(&["Unlocked", "Disabled", "Locked"])
            .doc("Whether it applies. Only `Unlocked` can become `Locked`, and leaving that replaces the account."),
    ]);
    block("immutability_policy", policy)
        .at("immutableStorageWithVersioning.immutabilityPolicy")
        .always_returned()
        .written_by(|writing, account| {
            if !writing.value.is_null() {
                let storage = json!({"enabled": true, "immutabilityPolicy": writing.value});
                account.put("properties.immutableStorageWithVersioning", storage);
            }
            Ok(())
        })
        .replaces_when(|prior, planned| {
            planned.get("immutability_policy").is_unknown()
                || prior.has("immutability_policy") != planned.has("immutability_policy")
                || is_locked(prior) && !is_locked(planned)
        })
        .doc("Keeps blobs from being changed. Adding or removing it replaces the account.")
}

fn is_locked(values: &Value) -> bool {
    values.text("immutability_policy.state") == Some("Locked")
}

/// Refuses a plan that locks a policy which has not been in force unlocked.
pub(super) fn check_locking(prior: &Value, planned: &Value) -> Result<()> {
    if !is_locked(planned) || matches!(prior.text("immutability_policy.state"), Some("Unlocked" | "Locked")) {
        return Ok(());
    }
    let detail = "immutability_policy.state can become `Locked` only from `Unlocked`. Apply `Unlocked` first.";
    Err(Error::new("The policy cannot be locked yet", detail).at("immutability_policy"))
}

fn encryption() -> [Field; 4] {
    let key_type = |name| {
        string(name)
            .default("Service")
            .one_of(&["Service", "Account"])
            .replaces()
            .only_when("account_kind", &["StorageV2", "BlobStorage", "BlockBlobStorage", "FileStorage"])
    };
    [
        key_type("queue_encryption_key_type")
            .at("encryption.services.queue.keyType")
            .doc("Whose key encrypts queues. A customer-managed key covers them only with `Account`."),
        key_type("table_encryption_key_type")
            .at("encryption.services.table.keyType")
            .doc("Whose key encrypts tables. A customer-managed key covers them only with `Account`."),
        boolean("infrastructure_encryption_enabled")
            .default(false)
            .replaces()
            .only_when("account_kind", &["StorageV2", "BlockBlobStorage", "FileStorage"])
            .at("encryption.requireInfrastructureEncryption")
            .omitted_at_default()
            .doc("Whether data is encrypted twice."),
        customer_managed_key(),
    ]
}

fn customer_managed_key() -> Field {
    let in_parts = Codec::new(
        |id| {
            let key = id.as_str().and_then(VaultKey::parse).ok_or(vault_key::ID.expects)?;
            Ok(json!({"keyvaulturi": key.vault, "keyname": key.name, "keyversion": key.version}))
        },
        |sent| {
            let (vault, name) = (sent.text("keyvaulturi")?.trim_end_matches('/'), sent.text("keyname")?);
            Some(VaultKey { vault, name, version: sent.text("keyversion").unwrap_or_default() }.to_string().into())
        },
    );
    let key = |name| string(name).format(&vault_key::ID).at("keyvaultproperties").sent_as(in_parts.clone());
    let fields = Block::new([
        key("key_vault_key_id")
            .optional_computed()
            .doc("The key, in a vault or managed HSM with purge protection. Without a version, Azure uses the newest."),
        key("managed_hsm_key_id")
            .stands_for("key_vault_key_id", Value::clone)
            .read_by(|encryption, _| {
                let key = encryption.at("keyvaultproperties");
                key.text("keyvaulturi").filter(|vault| vault.contains(".managedhsm.")).map(|_| key.clone())
            })
            .doc("The key, in a managed HSM."),
        string("user_assigned_identity_id")
            .required()
            .format(ids::USER_ASSIGNED_IDENTITY.format())
            .at("identity.userAssignedIdentity")
            .doc("The one of the account's identities that reads the key."),
    ])
    .at_least_one_of(&["key_vault_key_id", "managed_hsm_key_id"])
    .marked_by("keySource", "Microsoft.Keyvault")
    .constant("services.blob", json!({"enabled": true, "keyType": "Account"}))
    .constant("services.file", json!({"enabled": true, "keyType": "Account"}));
    block("customer_managed_key", fields)
        .only_when("identity.type", &["UserAssigned", "SystemAssigned, UserAssigned"])
        .at("encryption")
        // It shares its object with the other settings of encryption, which must outlive it.
        .written_by(|writing, account| {
            if writing.value.is_null() {
                account.take_at("properties.encryption.keyvaultproperties");
                account.take_at("properties.encryption.identity");
                account.put("properties.encryption.keySource", "Microsoft.Storage");
            } else {
                account.put("properties.encryption", writing.value);
            }
            Ok(())
        })
        .doc("A key of your own for the account's data.")
}
