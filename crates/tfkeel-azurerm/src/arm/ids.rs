//! The types of ID that this provider builds or refers to.

#![expect(missing_docs, reason = "each has its noun")]

use super::IdType;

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
pub static VIRTUAL_NETWORK: IdType = IdType::new(
    "virtual network",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{name}",
    |id| VIRTUAL_NETWORK.matches(id),
);
pub static SUBNET: IdType = IdType::new(
    "subnet",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{virtual_network_name}/subnets/{name}",
    |id| SUBNET.matches(id),
);
pub static PUBLIC_IP: IdType = IdType::new(
    "public IP address",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/publicIPAddresses/{name}",
    |id| PUBLIC_IP.matches(id),
);
pub static PUBLIC_IP_PREFIX: IdType = IdType::new(
    "public IP prefix",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/publicIPPrefixes/{name}",
    |id| PUBLIC_IP_PREFIX.matches(id),
);
pub static NETWORK_SECURITY_GROUP: IdType = IdType::new(
    "network security group",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{name}",
    |id| NETWORK_SECURITY_GROUP.matches(id),
);
pub static APPLICATION_SECURITY_GROUP: IdType = IdType::new(
    "application security group",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/applicationSecurityGroups/{name}",
    |id| APPLICATION_SECURITY_GROUP.matches(id),
);
pub static APPLICATION_GATEWAY: IdType = IdType::new(
    "application gateway",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/applicationGateways/{name}",
    |id| APPLICATION_GATEWAY.matches(id),
);
pub static ROUTE_TABLE: IdType = IdType::new(
    "route table",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{name}",
    |id| ROUTE_TABLE.matches(id),
);
pub static DDOS_PROTECTION_PLAN: IdType = IdType::new(
    "DDoS protection plan",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/ddosProtectionPlans/{name}",
    |id| DDOS_PROTECTION_PLAN.matches(id),
);
pub static SERVICE_ENDPOINT_POLICY: IdType = IdType::new(
    "service endpoint policy",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/serviceEndpointPolicies/{name}",
    |id| SERVICE_ENDPOINT_POLICY.matches(id),
);
pub static IP_ADDRESS_POOL: IdType = IdType::new(
    "IP address pool",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkManagers/{network_manager_name}/ipamPools/{name}",
    |id| IP_ADDRESS_POOL.matches(id),
);
pub static DNS_ZONE: IdType = IdType::new(
    "DNS zone",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{name}",
    |id| DNS_ZONE.matches(id),
);
pub static PRIVATE_DNS_ZONE: IdType = IdType::new(
    "private DNS zone",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{name}",
    |id| PRIVATE_DNS_ZONE.matches(id),
);
pub static KUBERNETES_CLUSTER: IdType = IdType::new(
    "Kubernetes cluster",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/managedClusters/{name}",
    |id| KUBERNETES_CLUSTER.matches(id),
);
pub static NODE_POOL: IdType = IdType::new(
    "node pool",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/managedClusters/{cluster_name}/agentPools/{name}",
    |id| NODE_POOL.matches(id),
);
pub static NODE_POOL_SNAPSHOT: IdType = IdType::new(
    "node pool snapshot",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/snapshots/{name}",
    |id| NODE_POOL_SNAPSHOT.matches(id),
);
pub static CONTAINER_REGISTRY: IdType = IdType::new(
    "container registry",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{name}",
    |id| CONTAINER_REGISTRY.matches(id),
);
pub static STORAGE_ACCOUNT: IdType = IdType::new(
    "storage account",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{name}",
    |id| STORAGE_ACCOUNT.matches(id),
);
pub static STORAGE_SHARE: IdType = IdType::new(
    "file share",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{storage_account_name}/fileServices/default/shares/{name}",
    |id| STORAGE_SHARE.matches(id),
);
pub static STORAGE_CONTAINER: IdType = IdType::new(
    "blob container",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{storage_account_name}/blobServices/default/containers/{name}",
    |id| STORAGE_CONTAINER.matches(id),
);
pub static KEY_VAULT: IdType = IdType::new(
    "key vault",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/vaults/{name}",
    |id| KEY_VAULT.matches(id),
);
pub static LOG_ANALYTICS_WORKSPACE: IdType = IdType::new(
    "Log Analytics workspace",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{name}",
    |id| LOG_ANALYTICS_WORKSPACE.matches(id),
);
pub static DISK_ENCRYPTION_SET: IdType = IdType::new(
    "disk encryption set",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/diskEncryptionSets/{name}",
    |id| DISK_ENCRYPTION_SET.matches(id),
);
pub static PROXIMITY_PLACEMENT_GROUP: IdType = IdType::new(
    "proximity placement group",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/proximityPlacementGroups/{name}",
    |id| PROXIMITY_PLACEMENT_GROUP.matches(id),
);
pub static HOST_GROUP: IdType = IdType::new(
    "dedicated host group",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/hostGroups/{name}",
    |id| HOST_GROUP.matches(id),
);
pub static CAPACITY_RESERVATION_GROUP: IdType = IdType::new(
    "capacity reservation group",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/capacityReservationGroups/{name}",
    |id| CAPACITY_RESERVATION_GROUP.matches(id),
);

/// Every type above. Their templates give the usual spelling of fixed words.
pub static ALL: &[&IdType] = &[
    &SUBSCRIPTION,
    &RESOURCE_GROUP,
    &MANAGEMENT_GROUP,
    &ROLE_ASSIGNMENT,
    &ROLE_DEFINITION,
    &USER_ASSIGNED_IDENTITY,
    &VIRTUAL_NETWORK,
    &SUBNET,
    &PUBLIC_IP,
    &PUBLIC_IP_PREFIX,
    &NETWORK_SECURITY_GROUP,
    &APPLICATION_SECURITY_GROUP,
    &APPLICATION_GATEWAY,
    &ROUTE_TABLE,
    &DDOS_PROTECTION_PLAN,
    &SERVICE_ENDPOINT_POLICY,
    &IP_ADDRESS_POOL,
    &DNS_ZONE,
    &PRIVATE_DNS_ZONE,
    &KUBERNETES_CLUSTER,
    &NODE_POOL,
    &NODE_POOL_SNAPSHOT,
    &CONTAINER_REGISTRY,
    &STORAGE_ACCOUNT,
    &STORAGE_SHARE,
    &STORAGE_CONTAINER,
    &KEY_VAULT,
    &LOG_ANALYTICS_WORKSPACE,
    &DISK_ENCRYPTION_SET,
    &PROXIMITY_PLACEMENT_GROUP,
    &HOST_GROUP,
    &CAPACITY_RESERVATION_GROUP,
];
