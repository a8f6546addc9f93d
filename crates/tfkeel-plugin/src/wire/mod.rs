//! Protobuf messages, declared from the protocol's field numbers, and their conversions.

mod calls;
mod describe;
pub mod schemas;
mod values;

pub use calls::*;
pub use describe::{block, functions, identity_schemas, provider_schema};
pub use values::{Codec, diagnostics, path, timestamp};
