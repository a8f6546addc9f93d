//! Objects of any kind, written as manifests: the resource, its two data sources, and the YAML functions.
//!
//! The state holds the `manifest` that was applied, and the `object` that the cluster made of it. A read writes what
//! others changed into `manifest` (`drift`), so a plan only has to compare manifests, and promises no more of `object`
//! than the cluster is sure to keep (`forecast`).

mod address;
mod body;
mod computed;
mod drift;
mod field_path;
mod forecast;
mod functions;
mod kinds;
mod lifecycle;
mod lookup;
mod plan;
mod resource;
pub(crate) mod rollout;
mod sensitive;
mod shape;
mod wait;
mod yaml;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("kubernetes_manifest", resource::declaration)
        .data_source("kubernetes_resource", lookup::one)
        .data_source("kubernetes_resources", lookup::many)
        .function(functions::decode())
        .function(functions::decode_multi())
        .function(functions::encode())
}
