//! The kubernetes provider.

mod batch;
pub mod client;
mod core_api;
mod formats;
mod manifest;
mod pod_spec;
mod settings;
mod shared;
mod typed;

use tfkeel_sdk::Provider;

pub use crate::client::Client;

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let provider = Provider::new("hashicorp/kubernetes", settings::declaration(), Client::connect);
    [batch::register, core_api::register, manifest::register].into_iter().fold(provider, |provider, register| register(provider))
}
