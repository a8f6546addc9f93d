//! The kubernetes provider.

mod admission;
mod apps;
mod autoscaling;
mod batch;
pub mod client;
mod cluster;
mod core_api;
mod credentials;
mod formats;
mod manifest;
mod networking;
mod overlay;
mod pod_spec;
mod policy;
mod rbac;
mod settings;
mod shared;
mod storage;
mod typed;

use tfkeel_sdk::Provider;

pub use crate::client::Client;

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let provider = Provider::new("hashicorp/kubernetes", settings::declaration(), Client::connect);
    [
        admission::register,
        apps::register,
        autoscaling::register,
        batch::register,
        cluster::register,
        core_api::register,
        credentials::register,
        manifest::register,
        networking::register,
        overlay::register,
        policy::register,
        rbac::register,
        storage::register,
    ]
    .into_iter()
    .fold(provider, |provider, register| register(provider))
}
