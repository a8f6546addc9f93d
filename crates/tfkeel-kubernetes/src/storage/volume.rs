//! A persistent volume.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    pod_spec::storage,
    shared::{amounts, reference, section, selector},
    typed::{Conduct, Kind, account},
};

const KIND: Kind = Kind::cluster_wide("v1", "PersistentVolume", "persistentvolumes").without_identity();

#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "host_path", "aws_elastic_block_store", "azure_disk", "azure_file", "ceph_fs", "cinder", "csi", "fc", "flex_volume",
    "flocker", "gce_persistent_disk", "glusterfs", "iscsi", "local", "nfs", "photon_persistent_disk", "quobyte", "rbd",
    "vsphere_volume",
];

pub fn resource() -> Resource<Client> {
    let fields = KIND.with([block("spec", spec()).required().doc("The storage, and who may use it.")]);
    KIND.resource("A piece of storage that a claim can bind.", fields, Volume)
        .timeouts(Timeouts::minutes(5, 20, 20, 20))
}

pub fn data_source() -> DataSource<Client> {
    let spec = block("spec", spec()).optional_computed().doc("The storage, and who may use it.");
    KIND.strict_data_source("An existing persistent volume. It is an error if there is none.", [spec])
        .tried_with("metadata.name", "${kubernetes_persistent_volume_v1.metadata.name}")
}

fn spec() -> Block {
    let claim = Block::new([
        reference("name").required().doc("The claim."),
        reference("namespace").default("default").doc("Its namespace."),
    ]);
    Block::new([
        string_set("access_modes")
            .required()
            .one_of(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])
            .doc("How it can be mounted."),
        // Too small for the claims of other tests to bind.
        amounts("capacity")
            .required()
            .example(json!({"storage": "1Mi"}))
            .example(json!({"storage": "2Mi"}))
            .doc("Its size, under the key `storage`."),
        block("persistent_volume_source", source()).inline().required().replaces().doc("Where the data is."),
        string("persistent_volume_reclaim_policy")
            .default("Retain")
            .one_of(&["Delete", "Recycle", "Retain"])
            .doc("What becomes of it once its claim is deleted."),
        block("claim_ref", claim).optional_computed().doc("The claim that it is bound to, or reserved for."),
        reference("storage_class_name").doc("Its storage class."),
        node_affinity(),
        string_set("mount_options").doc("Options for mounting it, such as `ro`."),
        string("volume_mode")
            .default("Filesystem")
            .one_of(&["Block", "Filesystem"])
            .replaces()
            .doc("A raw device or a file system."),
    ])
}

fn node_affinity() -> Field {
    let term = json!({"match_expressions": [{"key": "zone", "operator": "In", "values": ["one"]}]});
    let terms = blocks("node_selector_term", selector::node_term()).at("nodeSelectorTerms").required().example(term);
    let required = block("required", Block::new([terms.doc("Ways for a node to qualify, of which one will do.")]));
    block("node_affinity", Block::new([required.doc("What a node must be.")]))
        .optional_computed()
        .replaces()
        .doc("The nodes that can reach it.")
}

fn source() -> Block {
    Block::new(storage::sources())
        .and([section("csi", csi()).doc("A volume of a CSI driver.")])
        .exactly_one_of(SOURCES)
        .adjust("local.path", Field::needed)
        .adjust("local", |local| local.tried_with("/spec.node_affinity", json!({})))
        .adjust("azure_disk", |disk| disk.map_block(|disk| disk.rule(check_azure_kind)))
}

fn csi() -> Block {
    let secret = |name| {
        let fields = Block::new([
            reference("name").needed().doc("The secret."),
            reference("namespace").optional_computed().needed().doc("Its namespace."),
        ]);
        block(name, fields)
    };
    Block::new([
        reference("driver").required().doc("The driver."),
        string("volume_handle").required().doc("The driver's name for the volume."),
        string_map("volume_attributes").doc("Settings for the driver."),
        storage::fs_type(),
        storage::read_only(),
        secret("controller_publish_secret_ref").doc("Credentials for attaching it to a node."),
        secret("controller_expand_secret_ref").doc("Credentials for enlarging it."),
        secret("node_stage_secret_ref").doc("Credentials for preparing it on a node."),
        secret("node_publish_secret_ref").doc("Credentials for mounting it in a pod."),
    ])
}

/// The server would refuse it too, but only after a replacement had deleted the old volume.
fn check_azure_kind(disk: &Value, report: &mut Report<'_>) {
    let (Some(uri), false) = (disk.text("data_disk_uri"), disk.get("kind").is_unknown()) else { return };
    match disk.text("kind") == Some("Managed") {
        true if uri.contains("blob.core.windows.net") => {
            report.error("kind", "is `Managed`, and the disk is a blob. Make it `Shared` or `Dedicated`.");
        }
        false if uri.contains("/providers/Microsoft.Compute/disks/") => {
            report.error("kind", "does not fit a managed disk. Make it `Managed`.");
        }
        _ => {}
    }
}

/// Waits until a volume or a claim is in one of these phases.
pub async fn wait_for_phase(client: &Client, path: &ApiPath, phases: &[&str]) -> Result<Json> {
    let judge = |object: Option<&Json>| {
        let object = object
            .ok_or_else(|| Error::new(format!("{path} is gone"), "It was deleted before it was ready. Apply again."))?;
        match object.text("status.phase").unwrap_or("Pending") {
            phase if phases.contains(&phase) => Ok(Progress::Done(object.clone())),
            phase @ ("Failed" | "Lost" | "Released") => Err(Error::new(
                format!("{path} is of no use"),
                format!("It is {phase}. {}", account(object.at("status"))),
            )),
            phase => Ok(Progress::Waiting(format!("it is {phase}"))),
        }
    };
    client.wait_until(path, &format!("{path} to be {}", phases.join(" or ")), judge).await
}

struct Volume;

#[async_trait]
impl Conduct for Volume {
    /// What identified the former claim would keep the new one from binding.
    fn amend(&self, call: &Call, volume: &mut Json) {
        if call.changed("spec.claim_ref") {
            volume.take_at("spec.claimRef.uid");
            volume.take_at("spec.claimRef.resourceVersion");
        }
    }

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, volume: Json) -> Result<Json> {
        if call.prior().is_null() { wait_for_phase(client, path, &["Available", "Bound"]).await } else { Ok(volume) }
    }
}
