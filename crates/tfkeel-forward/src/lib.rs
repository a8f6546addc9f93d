//! Hands the types that are not native to the user's own upstream binary, and survives its crashes.
//!
//! `docs/forwarding.md` describes what users see.

mod cache;
mod forwarder;
mod process;
mod remote;
mod routes;
mod supervisor;
mod upstream;

pub use forwarder::{Policy, serve};
pub use routes::Routes;
pub use supervisor::supervise_if_asked;
pub use tfkeel_plugin::relay::Kind;
pub use upstream::{Record, Upstream};
