//! `azurerm_kubernetes_cluster`.

mod access;
mod addons;
mod autoscaler;
mod credentials;
mod default_pool;
mod formats;
mod lifecycle;
mod lookup;
mod maintenance;
mod network;
mod security;

pub use lookup::data_source;
use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{
        self,
        fields::{self, Identities},
        id, ids,
    },
};

fn declaration() -> Block {
    let properties = (versions().into_iter().chain(node_group()))
        .chain(addons::fields())
        .chain(autoscaler::fields())
        .chain(network::fields())
        .chain(security::fields());
    fields::located(fields::name().example("aks-${n}").example("other-${n}"))
        .and([
            fields::edge_zone(),
            fields::identity(Identities::SystemOrUser).always_returned(),
            string("sku_tier")
                .at("sku.tier")
                .default("Free")
                .one_of(&["Free", "Standard", "Premium"])
                .doc("The tier of the control plane."),
            default_pool::field(),
        ])
        .and(under("properties", properties))
        .and(access::fields())
        .and(maintenance::fields())
        .and(credentials::fields())
        .formerly("automatic_channel_upgrade", "automatic_upgrade_channel")
        .formerly("node_os_channel_upgrade", "node_os_upgrade_channel")
        .constant("sku.name", "Base")
        .constant("properties.addonProfiles.azurepolicy.config.version", "v2")
        .constant("properties.servicePrincipalProfile.clientId", security::MANAGED_IDENTITY)
        .exactly_one_of(&["dns_prefix", "dns_prefix_private_cluster"])
        .exactly_one_of(&["identity", "service_principal"])
        .rule(access::check_dns_zone)
        .rule(security::check_workload_identity)
        .rule(check_channels)
}

pub fn resource() -> Resource<Client> {
    arm::resource("A managed Kubernetes cluster (AKS).", declaration(), lifecycle::Cluster)
        .timeouts(Timeouts::minutes(90, 5, 90, 90))
        .replacing_loses("its nodes and other pools, every workload and Kubernetes object, and the disks that it made")
        .tried_with("default_node_pool.temporary_name_for_rotation", "standin")
        .upgrade(id::respell)
        // Version 2 moved arguments out of blocks, and a refresh finds each of them again.
        .upgrade(|_| ())
}

fn versions() -> [Field; 6] {
    let forced_upgrades = Block::new([
        boolean("force_upgrade_enabled")
            .at("forceUpgrade")
            .required()
            .doc("Whether upgrades skip their checks, as for deprecated APIs."),
        string("effective_until").at("until").format(&format::TIMESTAMP).doc("When that ends."),
    ]);
    [
        string("kubernetes_version")
            .optional_computed()
            .example("1.32")
            .example("1.33")
            .doc("The control plane's version. Without a patch number, the latest is chosen."),
        string("current_kubernetes_version").computed().follows(&["kubernetes_version"]).doc("The version that runs."),
        string("automatic_upgrade_channel")
            .at("autoUpgradeProfile.upgradeChannel")
            .one_of(&["patch", "rapid", "stable", "node-image"])
            .sent_as(codec::renamed(&[("", "none")]))
            .always_sent()
            .doc("Which versions of Kubernetes Azure moves to by itself."),
        string("node_os_upgrade_channel")
            .at("autoUpgradeProfile.nodeOSUpgradeChannel")
            .default("NodeImage")
            .formerly_default("None")
            .one_of(&["NodeImage", "None", "SecurityPatch", "Unmanaged"])
            .doc("How the nodes' operating system is kept up to date."),
        string("support_plan")
            .default("KubernetesOfficial")
            .one_of(&["KubernetesOfficial", "AKSLongTermSupport"])
            .doc("How long a version is supported."),
        block("upgrade_override", forced_upgrades)
            .at("upgradeSettings.overrideSettings")
            .when_removed(json!({"forceUpgrade": false}))
            // Azure never forgets it, so one that is off is no reason for a change.
            .read_by(|cluster, prior| {
                let settings = cluster.at("properties.upgradeSettings.overrideSettings");
                let is_unwanted = *prior.get("upgrade_override") == Value::List(Vec::new());
                (settings.flag("forceUpgrade") || !is_unwanted).then(|| settings.clone())
            })
            .doc("Forces upgrades through."),
    ]
}

fn node_group() -> [Field; 2] {
    [
        string("node_resource_group")
            .optional_computed()
            .format(&format::ANY_CASE)
            .replaces()
            .example("nodes-${n}")
            .example("machines-${n}")
            .doc("The resource group that Azure makes for the nodes."),
        string("node_resource_group_id")
            .at("nodeResourceGroup")
            .computed()
            .read_by(|cluster, prior| {
                let subscription = ids::KUBERNETES_CLUSTER.parts(prior.text("id")?)?.get("subscription_id")?;
                let group = cluster.text("properties.nodeResourceGroup")?;
                ids::RESOURCE_GROUP.build(&[subscription, group]).ok().map(Json::from)
            })
            .doc("That group's ID."),
    ]
}

fn check_channels(cluster: &Value, report: &mut Report<'_>) {
    let is_other = cluster.text("node_os_upgrade_channel").is_some_and(|channel| channel != "NodeImage");
    if is_other && cluster.text("automatic_upgrade_channel") == Some("node-image") {
        report
            .error("node_os_upgrade_channel", "must be `NodeImage` while `automatic_upgrade_channel` is `node-image`.");
    }
}

/// Whether a plan may take away the value at `path`.
fn is_removed(prior: &Value, planned: &Value, path: &str) -> bool {
    prior.has(path) && !planned.has(path)
}
