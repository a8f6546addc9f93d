//! Volumes, the claims on them, and what provides them.

mod claim;
mod class;
mod csi_driver;
mod volume;

use tfkeel_sdk::Provider;

use crate::{Client, typed::Twins};

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    let (old_claim, claim) = ("kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1");
    provider
        .twin_resources(old_claim, claim, claim::resource)
        .twin_resources("kubernetes_persistent_volume", "kubernetes_persistent_volume_v1", volume::resource)
        .twin_resources("kubernetes_storage_class", "kubernetes_storage_class_v1", class::resource)
        .twin_resources("kubernetes_csi_driver", "kubernetes_csi_driver_v1", csi_driver::resource)
        .twin_data_sources(old_claim, claim, claim::data_source)
        .twin_data_sources("kubernetes_storage_class", "kubernetes_storage_class_v1", class::data_source)
        .data_source("kubernetes_persistent_volume_v1", volume::data_source)
}
