//! Declare a field once, and one engine derives its schema, validation, plan, request and state.
//!
//! A type is a [`Block`] of [`Field`]s, which says how its attributes map to the service's JSON, and a [`Lifecycle`],
//! which is ordinary async code that sends that JSON. A [`Provider`] collects the types and serves them.
//! `crates/tfkeel-example` is a whole provider to start from.

mod call;
pub mod codec;
pub mod contract;
pub mod declare;
mod document;
mod engine;
pub mod format;
mod lifecycle;
pub mod lock;
mod private;
mod provider;
mod redact;
mod resource;
mod surroundings;
mod timeouts;
pub mod transport;
pub mod wait;

pub use async_trait::async_trait;
pub use call::Call;
pub use declare::{Block, Field};
pub use document::{Document, merge_patch};
pub use lifecycle::{Lease, Lifecycle, Lookup, Planning};
pub use provider::{Provider, Settings};
pub use resource::{DataSource, Ephemeral, Function, Identity, Resource};
pub use serde_json::{Value as Json, json};
pub use surroundings::Surroundings;
pub use tfkeel_plugin::{Diagnostic, FunctionError};
pub use tfkeel_value::{Number, Path, Step, Type, Value};
pub use timeouts::Timeouts;

/// What a failed step tells the user.
pub type Error = Diagnostic;

/// The result of a step.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the file of a type needs.
pub mod prelude {
    pub use crate::{
        Block, Call, DataSource, Diagnostic, Document, Error, Field, Identity, Json, Lifecycle, Lookup, Planning,
        Resource, Result, Timeouts, Type, Value, async_trait, codec,
        declare::{
            Law, Report, Writing, attribute, block, block_set, blocks, boolean, float, integer, integer_list,
            integer_set, object, string, string_list, string_map, string_set, under,
        },
        format::{self, Format},
        json,
    };
}
