//! The kubernetes provider.

pub mod client;
mod settings;

use tfkeel_sdk::Provider;

pub use crate::client::Client;

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    Provider::new("hashicorp/kubernetes", settings::declaration(), Client::connect)
}
