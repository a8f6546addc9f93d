//! The azuredevops provider.
//!
//! A folder holds one family of the REST API, and a file one type. Most types are a declaration and a
//! [`rest::Collection`]; a service connection is a declaration alone (see `serviceendpoint`).

mod build;
pub mod client;
mod core;
mod fields;
mod git;
pub mod rest;
mod serviceendpoint;
mod settings;
mod taskagent;

pub use client::Client;
use tfkeel_sdk::Provider;

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let families = [build::register, core::register, git::register, serviceendpoint::register, taskagent::register];
    let provider = Provider::new("microsoft/azuredevops", settings::block(), Client::connect);
    families.into_iter().fold(provider, |provider, register| register(provider))
}
