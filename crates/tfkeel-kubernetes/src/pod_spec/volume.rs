//! A volume of a pod, and the sources that only a pod can have.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{files, projected, storage};
use crate::{
    formats,
    shared::{claim, metadata, quantity, reference, section},
};

#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "aws_elastic_block_store", "azure_disk", "azure_file", "ceph_fs", "cinder", "config_map", "csi", "downward_api",
    "empty_dir", "ephemeral", "fc", "flex_volume", "flocker", "gce_persistent_disk", "git_repo", "glusterfs",
    "host_path", "iscsi", "local", "nfs", "persistent_volume_claim", "photon_persistent_disk", "projected", "quobyte",
    "rbd", "secret", "vsphere_volume",
];

/// What the schema shares with a persistent volume, though the API has no place for it in a pod.
const NOT_IN_A_POD: [&str; 5] = [
    "local",
    "azure_file.secret_namespace",
    "ceph_fs.secret_ref.namespace",
    "flex_volume.secret_ref.namespace",
    "rbd.secret_ref.namespace",
];

/// The volumes of a pod. The server gives one without a source an empty directory.
pub fn list() -> Field {
    blocks("volume", declare())
        .at("volumes")
        .key(&["name"])
        .compared_as(with_implied)
        .sent_as(Codec::new(|volumes| Ok(without_implied(volumes)), |sent| Some(sent.clone())))
        .doc("Volumes that containers can mount.")
}

fn declare() -> Block {
    let secret = files::keys("secret_name").and([files::default_mode()]);
    let volume = Block::new([
        reference("name").needed().doc("The name by which containers mount it."),
        section("config_map", files::keys("name").and([files::default_mode()])).doc("The keys of a config map."),
        section("secret", secret).doc("The keys of a secret."),
        section("downward_api", files::facts().and([files::default_mode()]))
            .at("downwardAPI")
            .doc("Facts about the pod."),
        section("projected", projected::declare()).doc("Several such sources in one directory."),
        section("empty_dir", empty_dir()).read_by(unless_implied).doc("A directory that lives as long as the pod."),
        section("persistent_volume_claim", existing_claim()).doc("The volume of an existing claim."),
        section("ephemeral", own_claim()).doc("The volume of a claim that lives as long as the pod."),
        section("csi", csi()).doc("A volume from a CSI driver that lives as long as the pod."),
        section("git_repo", git_repo()).doc("A clone of a Git repository."),
    ])
    .and(storage::sources())
    .at_most_one_of(SOURCES)
    .rule(refuse_misplaced);
    NOT_IN_A_POD.iter().fold(volume, |volume, path| {
        volume.adjust(path, |field| field.exempt(Law::NothingIgnored, "A pod's volume refuses it."))
    })
}

fn refuse_misplaced(volume: &Value, report: &mut Report<'_>) {
    for path in NOT_IN_A_POD.iter().filter(|path| volume.has(path)) {
        let advice = "exists only for a persistent volume. Remove it, or mount such a volume through a claim.";
        report.error(&path.replace('.', ".0."), advice);
    }
}

fn has_no_source(volume: &Value) -> bool {
    volume.as_map().is_some() && SOURCES.iter().all(|source| volume.get(source).is_empty())
}

fn unless_implied(volume: &Json, held: &Value) -> Option<Json> {
    Some(volume.at("emptyDir")).filter(|found| !(has_no_source(held) && **found == json!({}))).cloned()
}

fn with_implied(volumes: &Value) -> Value {
    let spelt_out = |mut volume: Value| {
        if has_no_source(&volume) {
            volume.set("empty_dir", Value::from_json(&json!([{}])));
        }
        volume
    };
    volumes.items().iter().cloned().map(spelt_out).collect()
}

/// An update is laid over the server's copy, whose empty directory must give way to a new source.
fn without_implied(mut volumes: Json) -> Json {
    for volume in volumes.as_array_mut().into_iter().flatten().filter_map(Json::as_object_mut) {
        if volume.keys().any(|key| !matches!(key.as_str(), "name" | "emptyDir")) {
            volume.remove("emptyDir");
        }
    }
    volumes
}

fn empty_dir() -> Block {
    Block::new([
        string("medium")
            .default("")
            .one_of(&["Memory", "HugePages", "HugePages-2Mi", "HugePages-1Gi"])
            .doc("What holds it, if not the node's disk."),
        quantity("size_limit").doc("The most that it may hold."),
    ])
}

fn existing_claim() -> Block {
    Block::new([reference("claim_name").needed().doc("The claim."), storage::read_only().default(false)])
}

fn own_claim() -> Block {
    let template = Block::new([
        block("metadata", metadata::labels_and_annotations()).doc("The claim's labels and annotations."),
        block("spec", claim::spec()).required().doc("What the claim asks for."),
    ]);
    Block::new([block("volume_claim_template", template).required().doc("The claim that is made for each pod.")])
}

fn csi() -> Block {
    Block::new([
        reference("driver").required().doc("The driver."),
        string_map("volume_attributes").doc("Settings for the driver."),
        storage::fs_type().always_sent(),
        storage::read_only().always_sent(),
        section("node_publish_secret_ref", Block::new([reference("name").needed().doc("The secret.")]))
            .doc("Credentials for the driver."),
    ])
}

fn git_repo() -> Block {
    Block::new([
        string("repository").needed().doc("The repository's URL."),
        string("revision").doc("The commit."),
        string("directory").format(&formats::RELATIVE_PATH).doc("The directory to clone into."),
    ])
}
