//! The azurerm provider.
//!
//! A folder for each API family holds its types. They are made from [`arm`], and reach Azure through [`client`].

mod access;
pub mod arm;
pub mod client;
mod containers;
mod network;
mod resources;
mod settings;

pub use client::Client;
use tfkeel_sdk::Provider;

/// Each adds the types of one API family.
const FAMILIES: &[fn(Provider<Client>) -> Provider<Client>] = &[access::register, containers::register, network::register, resources::register];

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let bare = Provider::new("hashicorp/azurerm", settings::BLOCK.clone(), Client::connect);
    FAMILIES.iter().fold(bare, |provider, register| register(provider))
}
