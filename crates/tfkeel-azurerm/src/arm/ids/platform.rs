//! The IDs of clusters, registries, storage and compute.

use crate::arm::IdType;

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

pub(super) static ALL: &[&IdType] = &[
    &KUBERNETES_CLUSTER,
    &NODE_POOL,
    &NODE_POOL_SNAPSHOT,
    &CONTAINER_REGISTRY,
    &STORAGE_ACCOUNT,
    &STORAGE_SHARE,
    &STORAGE_CONTAINER,
    &DISK_ENCRYPTION_SET,
    &PROXIMITY_PLACEMENT_GROUP,
    &HOST_GROUP,
    &CAPACITY_RESERVATION_GROUP,
];
