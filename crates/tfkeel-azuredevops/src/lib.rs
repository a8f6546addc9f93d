//! The azuredevops provider.
//!
//! A folder holds one family of the REST API, and a file one type. Most types are a declaration and a
//! [`rest::Collection`]; a service connection is a declaration alone (see `serviceendpoint`).

mod build;
mod checks;
pub mod client;
mod core;
mod dashboard;
mod entitlement;
mod extension;
mod feed;
mod fields;
mod git;
mod graph;
mod policy;
mod processes;
pub mod rest;
mod security;
mod serviceendpoint;
mod servicehook;
mod settings;
mod taskagent;
mod teams;
mod wiki;
mod workitems;

pub use client::Client;
use tfkeel_sdk::Provider;

/// The provider, with all its types.
pub fn provider() -> Provider<Client> {
    let families = [
        build::register,
        checks::register,
        core::register,
        dashboard::register,
        entitlement::register,
        extension::register,
        feed::register,
        git::register,
        graph::register,
        policy::register,
        processes::register,
        security::register,
        serviceendpoint::register,
        servicehook::register,
        taskagent::register,
        teams::register,
        wiki::register,
        workitems::register,
    ];
    let provider = Provider::new("microsoft/azuredevops", settings::block(), Client::connect);
    families.into_iter().fold(provider, |provider, register| register(provider))
}
