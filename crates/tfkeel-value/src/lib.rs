//! Terraform's types and values, with known, null and unknown kept apart, and their encodings.
//!
//! Nothing here panics on a value of the wrong type: accessors return `Option`, and codecs an [`Error`] with a path.

mod error;
pub mod msgpack;
mod number;
mod path;
mod plain;
pub mod state;
mod types;
mod value;

pub use error::Error;
pub use number::Number;
pub use path::{Path, Step};
pub use types::Type;
pub use value::{Key, Map, Value, nfc};

/// How deeply a value or type may nest. The deepest published custom resource definitions reach about 60.
pub const MAX_DEPTH: usize = 256;
