//! The IDs of scopes, identities, roles, locks and vaults.

use crate::arm::IdType;

pub static SUBSCRIPTION: IdType =
    IdType::new("subscription", "/subscriptions/{subscription_id}", |id| SUBSCRIPTION.matches(id));
pub static RESOURCE_GROUP: IdType =
    IdType::new("resource group", "/subscriptions/{subscription_id}/resourceGroups/{name}", |id| {
        RESOURCE_GROUP.matches(id)
    });
pub static MANAGEMENT_GROUP: IdType =
    IdType::new("management group", "/providers/Microsoft.Management/managementGroups/{name}", |id| {
        MANAGEMENT_GROUP.matches(id)
    });
pub static ROLE_ASSIGNMENT: IdType =
    IdType::new("role assignment", "{scope}/providers/Microsoft.Authorization/roleAssignments/{name}", |id| {
        ROLE_ASSIGNMENT.matches(id)
    });
pub static ROLE_DEFINITION: IdType = IdType::new(
    "role definition",
    "{scope}/providers/Microsoft.Authorization/roleDefinitions/{role_definition_id}",
    |id| ROLE_DEFINITION.matches(id),
);
pub static USER_ASSIGNED_IDENTITY: IdType = IdType::new(
    "user-assigned identity",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{name}",
    |id| USER_ASSIGNED_IDENTITY.matches(id),
);
pub static KEY_VAULT: IdType = IdType::new(
    "key vault",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/vaults/{name}",
    |id| KEY_VAULT.matches(id),
);
pub static KEY_VAULT_SECRET: IdType = IdType::new(
    "key vault secret",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/vaults/{vault_name}/secrets/{name}",
    |id| KEY_VAULT_SECRET.matches(id),
);
pub static FEDERATED_CREDENTIAL: IdType = IdType::new(
    "federated identity credential",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{identity_name}/federatedIdentityCredentials/{name}",
    |id| FEDERATED_CREDENTIAL.matches(id),
);
pub static MANAGEMENT_LOCK: IdType =
    IdType::new("management lock", "{scope}/providers/Microsoft.Authorization/locks/{name}", |id| {
        MANAGEMENT_LOCK.matches(id)
    });

pub(super) static ALL: &[&IdType] = &[
    &SUBSCRIPTION,
    &RESOURCE_GROUP,
    &MANAGEMENT_GROUP,
    &ROLE_ASSIGNMENT,
    &ROLE_DEFINITION,
    &USER_ASSIGNED_IDENTITY,
    &KEY_VAULT,
    &KEY_VAULT_SECRET,
    &FEDERATED_CREDENTIAL,
    &MANAGEMENT_LOCK,
];
