//! The IDs of networks and DNS.

use crate::arm::IdType;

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

pub(super) static ALL: &[&IdType] = &[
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
];
