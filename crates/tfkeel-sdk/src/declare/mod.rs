//! Declarations: plain data, built by functions, from which the engine derives everything else.
//!
//! [`Field`]'s methods come in four groups: what users may write, what is valid, what a change means, and how the
//! value travels. [`Spec`] is the result, which tools such as test generators read.

mod block;
mod changes;
mod checks;
mod field;
mod mapping;
mod reported;
mod spec;
mod write_only;

pub use block::{Block, BlockSpec, Group, Report};
pub use checks::{Check, Relation};
pub use field::{
    Field, attribute, block, block_set, blocks, boolean, float, integer, integer_list, integer_set, object, string,
    string_list, string_map, string_set,
};
pub use mapping::{Writing, under};
pub use spec::{Absent, Law, Nested, Presence, Replace, Shape, Spec, Syntax};
pub use tfkeel_plugin::schema::Nesting;
