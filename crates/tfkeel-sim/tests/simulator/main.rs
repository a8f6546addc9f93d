//! The simulator through its public API: what it refuses, its operations, its faults and its server.

// Helpers outside `#[test]` functions fail by panicking too.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod client;
mod devops;
mod faults;
mod resource_manager;
mod server;
mod storage;
