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
pub static SECURITY_RULE: IdType = IdType::new(
    "security rule",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{network_security_group_name}/securityRules/{name}",
    |id| SECURITY_RULE.matches(id),
);
pub static ROUTE: IdType = IdType::new(
    "route",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{route_table_name}/routes/{name}",
    |id| ROUTE.matches(id),
);
pub static NAT_GATEWAY: IdType = IdType::new(
    "NAT gateway",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/natGateways/{name}",
    |id| NAT_GATEWAY.matches(id),
);
pub static CUSTOM_IP_PREFIX: IdType = IdType::new(
    "custom IP prefix",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/customIPPrefixes/{name}",
    |id| CUSTOM_IP_PREFIX.matches(id),
);
pub static PEERING: IdType = IdType::new(
    "peering",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{virtual_network_name}/virtualNetworkPeerings/{name}",
    |id| PEERING.matches(id),
);
pub static PRIVATE_ENDPOINT: IdType = IdType::new(
    "private endpoint",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateEndpoints/{name}",
    |id| PRIVATE_ENDPOINT.matches(id),
);
pub static NETWORK_INTERFACE: IdType = IdType::new(
    "network interface",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkInterfaces/{name}",
    |id| NETWORK_INTERFACE.matches(id),
);
pub static DNS_A_RECORD: IdType = IdType::new(
    "A record",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/A/{name}",
    |id| DNS_A_RECORD.matches(id),
);
pub static PRIVATE_DNS_A_RECORD: IdType = IdType::new(
    "private A record",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/A/{name}",
    |id| PRIVATE_DNS_A_RECORD.matches(id),
);
pub static PRIVATE_DNS_LINK: IdType = IdType::new(
    "virtual network link",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{private_dns_zone_name}/virtualNetworkLinks/{name}",
    |id| PRIVATE_DNS_LINK.matches(id),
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
    &SECURITY_RULE,
    &ROUTE,
    &NAT_GATEWAY,
    &CUSTOM_IP_PREFIX,
    &PEERING,
    &PRIVATE_ENDPOINT,
    &NETWORK_INTERFACE,
    &DNS_A_RECORD,
    &PRIVATE_DNS_A_RECORD,
    &PRIVATE_DNS_LINK,
];
