//! The resource types that are served: a file per family, each listed once in [`FAMILIES`].

mod agent_pools;
mod cluster_credentials;
mod cluster_maintenance;
mod cluster_network;
pub(super) mod cluster_versions;
mod clusters;
mod data_collection;
pub(super) mod deleted_vaults;
mod dns_zones;
pub(super) mod locks;
mod log_analytics;
mod managed_identities;
mod monitor;
mod nat_gateways;
mod network_parts;
mod peerings;
mod private_endpoints;
mod public_ips;
mod registries;
mod role_definitions;
mod roles;
mod route_tables;
mod security_groups;
pub(super) mod storage_accounts;
pub(super) mod storage_services;
mod vault_policies;
pub(super) mod vaults;
mod virtual_networks;

use serde_json::Value;

use super::groups::GROUP;
use super::kind::Kind;
use crate::json::Json;

const FAMILIES: &[&[Kind]] = &[
    &[GROUP],
    agent_pools::KINDS,
    cluster_maintenance::KINDS,
    clusters::KINDS,
    data_collection::KINDS,
    dns_zones::KINDS,
    log_analytics::KINDS,
    locks::KINDS,
    managed_identities::KINDS,
    monitor::KINDS,
    nat_gateways::KINDS,
    peerings::KINDS,
    private_endpoints::KINDS,
    public_ips::KINDS,
    registries::KINDS,
    role_definitions::KINDS,
    roles::KINDS,
    route_tables::KINDS,
    security_groups::KINDS,
    storage_accounts::KINDS,
    storage_services::KINDS,
    vaults::KINDS,
    virtual_networks::KINDS,
];

pub(super) fn kinds() -> impl Iterator<Item = &'static Kind> {
    FAMILIES.iter().copied().flatten()
}

pub(super) fn find(type_name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name.eq_ignore_ascii_case(type_name))
}

pub(super) fn kind_of(resource: &Value) -> Option<&'static Kind> {
    find(resource.text("type"))
}
