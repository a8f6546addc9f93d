//! The types of ID that this provider builds or refers to.

#![expect(missing_docs, reason = "each has its noun")]

use std::sync::LazyLock;

mod access;
mod monitor;
mod network;
mod platform;

pub use access::*;
pub use monitor::*;
pub use network::*;
pub use platform::*;

use super::IdType;

/// Every type. Their templates give the usual spelling of fixed words.
pub static ALL: LazyLock<Vec<&IdType>> =
    LazyLock::new(|| [access::ALL, monitor::ALL, network::ALL, platform::ALL].concat());
