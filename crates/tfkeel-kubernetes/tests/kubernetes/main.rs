//! The provider, driven in process.

#![cfg(test)]

mod connection;
mod earlier_states;
mod failed_waits;
mod generated_manifests;
mod kinds;
mod laws;
mod manifest;
mod openapi;
mod overlay;
mod typed;
mod workloads;
