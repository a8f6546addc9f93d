//! The azurerm provider.
//!
//! A folder for each API family holds its types. They are made from [`arm`], and reach Azure through [`client`].

mod access;
pub mod arm;
pub mod client;
mod containers;
mod dns;
mod functions;
mod monitor;
mod network;
mod registry;
mod resources;
mod settings;
mod storage;
mod vault;

pub use client::Client;
use tfkeel_sdk::Provider;

/// Adds the types of one API family.
type Family = fn(Provider<Client>) -> Provider<Client>;

const FAMILIES: &[Family] = &[
    access::register,
    containers::register,
    dns::register,
    monitor::register,
    functions::register,
    network::register,
    registry::register,
    resources::register,
    storage::register,
    vault::register,
];

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let bare = Provider::new("hashicorp/azurerm", settings::BLOCK.clone(), Client::connect);
    FAMILIES.iter().fold(bare, |provider, register| register(provider))
}
