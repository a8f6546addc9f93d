//! The node pools of an AKS cluster: documents of their own, which the cluster shows as profiles.

use serde_json::{Value, json};

use super::cluster_versions::Version;
use super::clusters::CONTAINER_SERVICE;
use crate::arm::kind::{Kind, Placement, is_lower_case, is_name};
use crate::arm::rule::Rule::{Fixed, Kept, OneOf, Range, Reference};
use crate::arm::target::parent_of;
use crate::arm::write::Write;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[AGENT_POOL];

pub(super) const AGENT_POOL: Kind = Kind {
    name: "Microsoft.ContainerService/managedClusters/agentPools",
    placement: Placement::Child,
    valid_name: |name| is_name(name, 1..=12, "") && is_lower_case(name) && name.starts_with(char::is_alphabetic),
    rules: &[
        OneOf("gpuInstanceProfile", "MIG1g MIG2g MIG3g MIG4g MIG7g"),
        OneOf("gpuProfile.driver", "Install None"),
        OneOf("kubeletDiskType", "OS Temporary"),
        OneOf("mode", "System User Gateway"),
        OneOf("networkProfile.allowedHostPorts.*.protocol", "TCP UDP"),
        OneOf("osDiskType", "Managed Ephemeral"),
        OneOf("osSKU", "Ubuntu Ubuntu2204 Ubuntu2404 AzureLinux AzureLinux3 CBLMariner Windows2019 Windows2022"),
        OneOf("osType", "Linux Windows"),
        OneOf("scaleDownMode", "Delete Deallocate"),
        OneOf("scaleSetEvictionPolicy", "Delete Deallocate"),
        OneOf("scaleSetPriority", "Spot Regular"),
        OneOf("type", "VirtualMachineScaleSets AvailabilitySet VirtualMachines"),
        OneOf("upgradeSettings.undrainableNodeBehavior", "Cordon Schedule"),
        OneOf("workloadRuntime", "OCIContainer WasmWasi KataVmIsolation"),
        Range("count", 0, 1000),
        Range("networkProfile.allowedHostPorts.*.portEnd", 1, 65_535),
        Range("networkProfile.allowedHostPorts.*.portStart", 1, 65_535),
        Range("osDiskSizeGB", 0, 2048),
        // The specification starts at 1, but clients send 0 for "unset".
        Range("upgradeSettings.drainTimeoutInMinutes", 0, 1440),
        Range("upgradeSettings.nodeSoakDurationInMinutes", 0, 30),
        Reference("podSubnetID"),
        Reference("vnetSubnetID"),
        Fixed("availabilityZones"),
        Fixed("enableEncryptionAtHost"),
        Fixed("enableNodePublicIP"),
        Fixed("enableUltraSSD"),
        Fixed("maxPods"),
        Fixed("osDiskType"),
        Fixed("osType"),
        Fixed("podSubnetID"),
        Fixed("scaleSetPriority"),
        Fixed("type"),
        Fixed("vmSize"),
        Fixed("vnetSubnetID"),
        Kept("count"),
        Kept("mode"),
        Kept("orchestratorVersion"),
        Kept("osDiskSizeGB"),
        Kept("osSKU"),
    ],
    accept,
    may_delete: check_not_last_system_pool,
    ..CONTAINER_SERVICE
};

fn accept(write: &mut Write) -> Result<(), Refusal> {
    if write.properties().integer("osDiskSizeGB") == Some(0) {
        write.unset("osDiskSizeGB");
    }
    let network = write.parent.copy("properties.networkProfile");
    let max_pods = match (network.text("networkPlugin"), network.text("networkPluginMode")) {
        ("kubenet", _) => 110,
        ("azure", "") => 30,
        _ => 250,
    };
    write.fill(json!({
        "count": write.properties().integer("minCount").unwrap_or(1),
        "enableAutoScaling": false,
        "enableEncryptionAtHost": false,
        "enableFIPS": false,
        "enableNodePublicIP": false,
        "enableUltraSSD": false,
        "kubeletDiskType": "OS",
        "maxPods": max_pods,
        "mode": "User",
        "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202507.02.0",
        "osDiskSizeGB": 128,
        "osDiskType": "Managed",
        "osSKU": if write.properties().is("osType", "Windows") { "Windows2022" } else { "Ubuntu" },
        "osType": "Linux",
        "powerState": {"code": "Running"},
        "provisioningState": "Succeeded",
        "scaleDownMode": "Delete",
        "securityProfile": {"enableSecureBoot": false, "enableVTPM": false},
        "type": "VirtualMachineScaleSets",
        "vmSize": "Standard_D4d_v4",
    }));
    if !write.properties().is("scaleSetPriority", "Spot") {
        let by_surge = matches!(write.properties().text("upgradeSettings.maxUnavailable"), "" | "0");
        write.fill(json!({"upgradeSettings": {"maxSurge": if by_surge { "10%" } else { "0" }, "maxUnavailable": "0"}}));
    }
    if !write.properties().is("mode", "System") {
        check_not_last_system_pool(write.store, &write.earlier)?;
    }
    check_size(write.properties())?;
    accept_version(write)
}

fn check_size(pool: &Value) -> Result<(), Refusal> {
    let number = |name| pool.integer(name).unwrap_or(0);
    let valid = match pool.flag("enableAutoScaling") {
        true => pool.has("maxCount") && number("minCount") <= number("maxCount"),
        false => number("minCount") == 0 && number("maxCount") == 0,
    };
    ensure(valid, 400, "InvalidParameter", "minCount and maxCount go with auto-scaling, and must be in order.")
}

fn accept_version(write: &mut Write) -> Result<(), Refusal> {
    if write.properties().text("orchestratorVersion").is_empty() {
        write.set("orchestratorVersion", write.parent.copy("properties.kubernetesVersion"));
    }
    let version = Version::parse(write.properties().text("orchestratorVersion"))?;
    let control_plane = Version::parse(write.parent.text("properties.currentKubernetesVersion"))?;
    let message = format!("The pool's version {version} is ahead of the control plane's {control_plane}.");
    ensure(version.minor <= control_plane.minor, 400, "NodePoolMcVersionIncompatible", message)?;
    write.set("currentOrchestratorVersion", version.to_string());
    Ok(())
}

fn check_not_last_system_pool(store: &Store, pool: &Value) -> Result<(), Refusal> {
    let is_system = |pool: &&Value| pool.is("properties.mode", "System");
    let pools = store.list(&AGENT_POOL.collection(parent_of(pool.text("id"))));
    let last = is_system(&pool) && pools.filter(is_system).count() == 1;
    ensure(!last, 400, "OperationNotAllowed", "A cluster must keep at least one system pool.")
}
