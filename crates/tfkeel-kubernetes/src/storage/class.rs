//! A storage class.

use tfkeel_sdk::prelude::*;

use crate::{Client, shared::reference, typed::Kind};

const KIND: Kind = Kind::cluster_wide("storage.k8s.io/v1", "StorageClass", "storageclasses").without_identity();

pub fn resource() -> Resource<Client> {
    let fields = fixed().map(Field::replaces).into_iter().chain([expansion().default(true).absent_means(false)]);
    KIND.resource("A kind of storage that claims can ask for.", KIND.with(fields), ())
}

pub fn data_source() -> DataSource<Client> {
    let fields = fixed().into_iter().chain([expansion()]).map(|field| match field.is_required() {
        true => field.computed(),
        false => field.optional_computed(),
    });
    KIND.data_source("An existing storage class. If there is none, `storage_provisioner` is null.", fields)
        .tried_with("metadata.name", "${kubernetes_storage_class_v1.metadata.name}")
}

fn expansion() -> Field {
    boolean("allow_volume_expansion").doc("Whether its claims can grow.")
}

/// What the server allows no change of.
fn fixed() -> [Field; 6] {
    let requirement = Block::new([
        reference("key").needed().doc("The key of a node's label."),
        string_set("values").needed().doc("The values that qualify."),
    ]);
    let requirements =
        blocks("match_label_expressions", requirement).doc("Conditions on a node's labels, which must all hold.");
    [
        string("storage_provisioner").at("provisioner").required().doc("What makes its volumes."),
        string_map("parameters").doc("Settings for the provisioner."),
        string("reclaim_policy")
            .default("Delete")
            .one_of(&["Retain", "Delete", "Recycle"])
            .doc("What becomes of a volume once its claim is deleted."),
        string("volume_binding_mode")
            .default("Immediate")
            .one_of(&["Immediate", "WaitForFirstConsumer"])
            .doc("When a claim gets its volume."),
        string_set("mount_options").doc("Options for mounting its volumes, such as `ro`."),
        block("allowed_topologies", Block::new([requirements]))
            .at("allowedTopologies[0]")
            .left_out_if_empty()
            .doc("Where its volumes may be made."),
    ]
}
