//! What the default pool and an added pool have in common.

use tfkeel_sdk::prelude::*;

use super::{kubelet, linux};
use crate::arm::{fields, ids};

const OS_SKUS: &[&str] =
    &["AzureLinux", "AzureLinux3", "Ubuntu", "Ubuntu2204", "Ubuntu2404", "Windows2019", "Windows2022"];

fn pool_name(name: &'static str) -> Field {
    string(name).matches("^[a-z][a-z0-9]{0,11}$", "1 to 12 lower-case letters and digits, starting with a letter")
}

/// The shared fields, for a pool of at least `fewest_nodes`.
pub fn shared(fewest_nodes: i64) -> Block {
    let nodes = [
        string("orchestrator_version")
            .optional_computed()
            .read_by(|pool, _| {
                // Pools that only old API versions have written lack the version that was asked for.
                let asked = pool.text("properties.orchestratorVersion");
                asked.or(pool.text("properties.currentOrchestratorVersion")).map(Json::from)
            })
            .example("1.32")
            .doc("The nodes' Kubernetes version, which may not be newer than the control plane's."),
        string_map("node_labels").optional_computed().doc("Kubernetes labels for the nodes."),
        fields::tags(),
        block("kubelet_config", kubelet::config()).doc("Settings of the kubelet."),
        block("linux_os_config", linux::config()).at("linuxOSConfig").doc("Settings of the nodes' Linux."),
        block("upgrade_settings", upgrade_settings())
            .optional_computed()
            .doc("How nodes are replaced in an upgrade. Without it, Azure chooses."),
    ];
    let properties = nodes.into_iter().chain(size(fewest_nodes)).chain(machines()).chain(placement()).chain(network());
    Block::new([
        pool_name("name").required().example("first").example("second").doc("The pool's name."),
        pool_name("temporary_name_for_rotation")
            .local()
            .example("standin")
            .example("spare")
            .doc("The name of a pool that takes the workloads while a change that needs new nodes rebuilds this one."),
    ])
    .and(under("properties", properties))
    .formerly("enable_auto_scaling", "auto_scaling_enabled")
    .adjust("enable_auto_scaling", |former| former.tried_with("min_count", 1).tried_with("max_count", 4))
    .formerly("enable_host_encryption", "host_encryption_enabled")
    .formerly("enable_node_public_ip", "node_public_ip_enabled")
    .rule(|pool, report| {
        if pool.at("min_count").as_i64().zip(pool.at("max_count").as_i64()).is_some_and(|(least, most)| least > most) {
            report.error("min_count", "is above `max_count`. Lower it, or raise `max_count`.");
        }
        if pool.text("name").is_some_and(|name| pool.text("temporary_name_for_rotation") == Some(name)) {
            report.warning("temporary_name_for_rotation", "is the pool's own name, so no rotation can use it.");
        }
    })
}

fn size(fewest_nodes: i64) -> [Field; 5] {
    let count = |name| integer(name).between(fewest_nodes, 1000).written_by(write_size);
    let bound = |name| count(name).only_when("auto_scaling_enabled", &["true"]);
    [
        boolean("auto_scaling_enabled")
            .at("enableAutoScaling")
            .default(false)
            .written_by(write_size)
            .doc("Whether the autoscaler sets the number of nodes."),
        count("node_count")
            .at("count")
            .optional_computed()
            .follows(&["auto_scaling_enabled", "min_count", "max_count"])
            .example(2)
            .example(3)
            .doc("The number of nodes; with the autoscaler, the number to start with."),
        bound("min_count")
            .tried_with("node_count", 2)
            .example(1)
            .example(2)
            .doc("The fewest nodes that the autoscaler leaves."),
        bound("max_count")
            .required_when("auto_scaling_enabled", &["true"])
            .example(4)
            .example(5)
            .doc("The most nodes that the autoscaler makes."),
        string("scale_down_mode")
            .default("Delete")
            .one_of(&["Deallocate", "Delete"])
            .doc("What becomes of a node that is no longer needed."),
    ]
}

/// Azure wants both bounds with the autoscaler and neither without it, and a count in every request.
fn write_size(writing: Writing<'_>, pool: &mut Json) -> Result<(), String> {
    let number = |name| writing.siblings.at(name).as_i64();
    let is_scaled = writing.siblings.flag("auto_scaling_enabled");
    pool.put("properties.enableAutoScaling", is_scaled);
    for (name, at) in [("min_count", "properties.minCount"), ("max_count", "properties.maxCount")] {
        if is_scaled { pool.put(at, number(name).unwrap_or(0)) } else { drop(pool.take_at(at)) }
    }

    // A count that was not changed stays where the autoscaler has put it.
    let changed = number("node_count").filter(|count| Some(*count) != writing.prior.at("node_count").as_i64());
    let smallest = i64::from(writing.siblings.text("mode") != Some("User"));
    let count = match (changed.or(pool.at("properties.count").as_i64()), number("min_count")) {
        (None | Some(0), Some(least)) if is_scaled && writing.prior.is_null() => least,
        (count, _) => count.unwrap_or(smallest),
    };
    pool.put("properties.count", count);
    Ok(())
}

fn machines() -> [Field; 13] {
    [
        string("vm_size")
            .optional_computed()
            .format(&format::ANY_CASE)
            .example("Standard_D4ds_v5")
            .example("Standard_D8ds_v5")
            .doc("The size of the nodes' virtual machines."),
        string("os_sku").at("osSKU").optional_computed().one_of(OS_SKUS).doc("The nodes' operating system."),
        integer("os_disk_size_gb")
            .at("osDiskSizeGB")
            .optional_computed()
            .between(1, i64::MAX)
            .example(64)
            .example(256)
            .doc("The size of each node's system disk."),
        string("os_disk_type").default("Managed").one_of(&["Ephemeral", "Managed"]).doc("The kind of system disk."),
        string("kubelet_disk_type")
            .optional_computed()
            .one_of(&["OS", "Temporary"])
            .doc("The disk that holds images and `emptyDir` volumes."),
        integer("max_pods")
            .optional_computed()
            .omitted_at_default()
            .example(50)
            .example(100)
            .doc("The most pods on one node."),
        boolean("fips_enabled").at("enableFIPS").default(false).doc("Whether the nodes run a FIPS 140 image."),
        boolean("host_encryption_enabled")
            .at("enableEncryptionAtHost")
            .default(false)
            .doc("Whether the hosts encrypt temporary disks and caches."),
        boolean("ultra_ssd_enabled").at("enableUltraSSD").default(false).doc("Whether the nodes can use Ultra disks."),
        string("gpu_instance")
            .at("gpuInstanceProfile")
            .replaces()
            .one_of(&["MIG1g", "MIG2g", "MIG3g", "MIG4g", "MIG7g"])
            .doc("How each GPU is partitioned."),
        string("gpu_driver")
            .at("gpuProfile.driver")
            .cleared_when_removed()
            .replaces()
            .one_of(&["Install", "None"])
            .doc("Whether Azure installs the GPU driver."),
        string("snapshot_id")
            .at("creationData.sourceResourceId")
            .format(ids::NODE_POOL_SNAPSHOT.format())
            .doc("A snapshot of a pool to make the nodes from."),
        string("workload_runtime").optional_computed().doc("The kind of workload that the nodes run."),
    ]
}

fn placement() -> [Field; 4] {
    [
        fields::zones().updates_in_place().at("availabilityZones"),
        string("capacity_reservation_group_id")
            .at("capacityReservationGroupID")
            .replaces()
            .format(ids::CAPACITY_RESERVATION_GROUP.format())
            .doc("Reserved capacity for the nodes."),
        string("host_group_id")
            .at("hostGroupID")
            .replaces()
            .format(ids::HOST_GROUP.format())
            .doc("Dedicated hosts for the nodes."),
        string("proximity_placement_group_id")
            .at("proximityPlacementGroupID")
            .replaces()
            .format(ids::PROXIMITY_PLACEMENT_GROUP.format())
            .doc("A group that keeps the nodes close together."),
    ]
}

fn network() -> [Field; 5] {
    let port = |name| integer(name).between(1, 65_535);
    let host_ports = Block::new([
        port("port_start").doc("The first port."),
        port("port_end").doc("The last port."),
        string("protocol").one_of(&["TCP", "UDP"]).doc("The protocol."),
    ]);
    let profile = Block::new([
        blocks("allowed_host_ports", host_ports).doc("Ports of the nodes that are open to the outside."),
        string_list("application_security_group_ids")
            .at("applicationSecurityGroups")
            .format(ids::APPLICATION_SECURITY_GROUP.format())
            .doc("The application security groups that the nodes belong to."),
        string_map("node_public_ip_tags")
            .at("nodePublicIPTags")
            .sent_as(codec::each(codec::wrapped("tag")).then(tagged_by_type()))
            .replaces()
            .doc("IP tags for the nodes' public addresses, by type."),
    ]);
    [
        string("vnet_subnet_id").at("vnetSubnetID").format(ids::SUBNET.format()).doc("The nodes' subnet."),
        string("pod_subnet_id").at("podSubnetID").format(ids::SUBNET.format()).doc("A subnet of its own for the pods."),
        boolean("node_public_ip_enabled")
            .at("enableNodePublicIP")
            .default(false)
            .doc("Whether each node has a public address."),
        string("node_public_ip_prefix_id")
            .at("nodePublicIPPrefixID")
            .replaces()
            .only_when("node_public_ip_enabled", &["true"])
            .format(ids::PUBLIC_IP_PREFIX.format())
            .doc("The prefix that the nodes' public addresses come from."),
        block("node_network_profile", profile).at("networkProfile").doc("Network settings of the nodes."),
    ]
}

/// Objects by key in Terraform; at Azure a list of them, each with its key as `ipTagType`.
fn tagged_by_type() -> codec::Codec {
    let (to_list, to_map) = (codec::keyed_by("ipTagType"), codec::keyed_by("ipTagType"));
    codec::Codec::new(
        move |map| Ok(to_list.decode(&map).unwrap_or_default()),
        move |list| to_map.encode(list.as_array().cloned()?.into()).ok(),
    )
}

fn upgrade_settings() -> Block {
    // Azure takes neither of these back once it is set.
    let is_taken_back = |old: &Value, new: &Value| !old.is_zero() && new.is_zero();
    Block::new([
        string("max_surge")
            .example("20%")
            .example("2")
            .doc("How many nodes are added for an upgrade, as a number or a percentage."),
        integer("drain_timeout_in_minutes")
            .tried_with("max_surge", "20%")
            .between(0, i64::MAX)
            .omitted_at_default()
            .replaces_if(is_taken_back)
            .example(20)
            .example(40)
            .doc("How long a node may take to drain."),
        integer("node_soak_duration_in_minutes")
            .tried_with("max_surge", "20%")
            .between(0, 30)
            .always_sent()
            .doc("The pause between draining a node and reimaging it."),
        string("undrainable_node_behavior")
            .tried_with("max_surge", "20%")
            .one_of_any_case(&["Cordon", "Schedule"])
            .replaces_if(is_taken_back)
            .doc("What becomes of a node that cannot be drained."),
    ])
}
