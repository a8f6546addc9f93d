//! The volume sources that a pod shares with a persistent volume.

use tfkeel_sdk::prelude::*;

use crate::shared::{reference, section};

pub fn sources() -> impl Iterator<Item = Field> {
    on_the_node().into_iter().chain(disks()).chain(on_the_network())
}

pub fn fs_type() -> Field {
    string("fs_type").doc("The file system, such as `ext4`.")
}

pub fn read_only() -> Field {
    boolean("read_only").doc("Whether writing is refused.")
}

fn source(name: &'static str, fields: impl IntoIterator<Item = Field>) -> Field {
    section(name, Block::new(fields))
}

fn path() -> Field {
    string("path").example("/one").example("/two")
}

fn partition() -> Field {
    integer("partition").between(0, 255).doc("The partition, if not the whole disk.")
}

fn lun() -> Field {
    integer("lun").between(0, 255).doc("The logical unit number.")
}

fn monitors(name: &'static str) -> Field {
    string_set(name).at("monitors").required().doc("The addresses of the Ceph monitors.")
}

fn secret_ref() -> Field {
    let namespace = reference("namespace").optional_computed().doc("Its namespace; only for a persistent volume.");
    source("secret_ref", [reference("name").doc("The secret."), namespace]).doc("The credentials.")
}

fn on_the_node() -> [Field; 3] {
    let kinds = &["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
    let host_path =
        [path().needed().doc("The path on the node."), string("type").one_of(kinds).doc("What must be there.")];
    let flex_volume = [
        reference("driver").required().doc("The driver."),
        string_map("options").doc("Settings for the driver."),
        secret_ref(),
        fs_type(),
        read_only(),
    ];
    [
        source("host_path", host_path).doc("A file or directory of the node."),
        source("local", [path().doc("The path on the node.")]).doc("A disk of one node; only for a persistent volume."),
        source("flex_volume", flex_volume).doc("A volume from a FlexVolume driver."),
    ]
}

fn disks() -> [Field; 7] {
    let volume_id = || string("volume_id").at("volumeID").required().doc("The volume's ID.");
    let azure = [
        string("disk_name").required().doc("The disk's name."),
        string("data_disk_uri")
            .at("diskURI")
            .required()
            .example("https://example.test/disks/one.vhd")
            .example("https://example.test/disks/two.vhd")
            .doc("Its URI, or the ID of a managed disk."),
        string("caching_mode").required().example("None").example("ReadOnly").doc("`None`, `ReadOnly` or `ReadWrite`."),
        string("kind")
            .optional_computed()
            .example("Shared")
            .example("Dedicated")
            .doc("`Shared`, `Dedicated` or `Managed`."),
        fs_type().always_sent(),
        read_only().default(false),
    ];
    let gce = [string("pd_name").required().doc("The disk's name."), partition(), fs_type(), read_only()];
    let photon = [string("pd_id").at("pdID").required().doc("The disk's ID."), fs_type()];
    let vsphere = [string("volume_path").required().doc("The path of the VMDK."), fs_type()];
    let flocker = [
        reference("dataset_name").needed().conflicts_with(&["dataset_uuid"]).doc("The dataset's name."),
        string("dataset_uuid").at("datasetUUID").doc("The dataset's UUID."),
    ];
    [
        source("aws_elastic_block_store", [volume_id(), partition(), fs_type(), read_only()]).doc("An AWS EBS volume."),
        source("azure_disk", azure).doc("An Azure disk."),
        source("cinder", [volume_id(), fs_type(), read_only()]).doc("An OpenStack Cinder volume."),
        source("gce_persistent_disk", gce).doc("A Google Compute Engine disk."),
        source("photon_persistent_disk", photon).doc("A Photon Controller disk."),
        source("vsphere_volume", vsphere).doc("A vSphere volume."),
        source("flocker", flocker).doc("A Flocker dataset."),
    ]
}

fn on_the_network() -> [Field; 8] {
    let azure_file = [
        string("share_name").required().doc("The share."),
        reference("secret_name").required().doc("The secret with the storage account's name and key."),
        reference("secret_namespace").doc("Its namespace; only for a persistent volume."),
        read_only(),
    ];
    let ceph_fs = [
        monitors("monitors"),
        path().doc("The directory to mount, if not the root."),
        string("user").doc("The Ceph user."),
        string("secret_file").doc("The key ring on the node."),
        secret_ref(),
        read_only(),
    ];
    let rbd = [
        monitors("ceph_monitors"),
        string("rbd_image").at("image").required().doc("The image."),
        string("rbd_pool").at("pool").default("rbd").doc("Its pool."),
        string("rados_user").at("user").default("admin").doc("The Ceph user."),
        string("keyring").optional_computed().doc("The key ring on the node."),
        secret_ref(),
        fs_type(),
        read_only().default(false),
    ];
    let fc = [
        string_set("target_ww_ns").at("targetWWNs").required().doc("The world wide names of the targets."),
        lun().required(),
        fs_type(),
        read_only(),
    ];
    let iscsi = [
        string("target_portal").required().doc("The target's address, with its port if that is not 3260."),
        string("iqn")
            .required()
            .example("iqn.2030-01.test.example:one")
            .example("iqn.2030-01.test.example:two")
            .doc("The target's qualified name."),
        string("iscsi_interface").default("default").doc("The interface."),
        lun(),
        fs_type(),
        read_only(),
    ];
    let glusterfs = [
        reference("endpoints_name").at("endpoints").required().doc("The endpoints that list the servers."),
        path().required().doc("The Gluster volume."),
        read_only(),
    ];
    let nfs = [string("server").required().doc("The server."), path().required().doc("The export."), read_only()];
    let quobyte = [
        string("registry")
            .required()
            .example("one.test:7861")
            .example("two.test:7861")
            .doc("The registries, as host:port."),
        string("volume").required().doc("The volume."),
        string("user").doc("The user to act as."),
        string("group").doc("The group to act as."),
        read_only(),
    ];
    [
        source("azure_file", azure_file).doc("An Azure file share."),
        source("ceph_fs", ceph_fs).at("cephfs").doc("A Ceph file system."),
        source("rbd", rbd).doc("A Ceph block device."),
        source("fc", fc).doc("A Fibre Channel disk."),
        source("iscsi", iscsi).doc("An iSCSI disk."),
        source("glusterfs", glusterfs).doc("A GlusterFS volume."),
        source("nfs", nfs).doc("An NFS export."),
        source("quobyte", quobyte).doc("A Quobyte volume."),
    ]
}
