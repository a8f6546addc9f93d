//! What the cluster knows of a CSI driver.

use std::collections::BTreeSet;

use tfkeel_sdk::prelude::*;

use crate::{Client, typed::Kind};

const KIND: Kind = Kind::cluster_wide("storage.k8s.io/v1", "CSIDriver", "csidrivers").without_identity();

pub fn resource() -> Resource<Client> {
    let spec = Block::new([
        boolean("attach_required").required().replaces().doc("Whether a volume is attached before it is mounted."),
        boolean("pod_info_on_mount").doc("Whether the driver is told which pod mounts a volume."),
        string_list("volume_lifecycle_modes")
            .cleared_when_removed()
            .one_of(&["Ephemeral", "Persistent"])
            .replaces_if(|old, new| new.has_unknown() || modes(old) != modes(new))
            .doc("The kinds of volume that it serves; `Persistent` if unset."),
    ]);
    let fields = KIND.with([block("spec", spec).optional_computed().doc("How the cluster deals with the driver.")]);
    KIND.resource("The settings of a CSI driver.", fields, ())
}

fn modes(listed: &Value) -> BTreeSet<&str> {
    listed.texts("").chain(listed.items().is_empty().then_some("Persistent")).collect()
}
