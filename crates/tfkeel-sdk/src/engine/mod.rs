//! What is derived from a declaration. Every function here is pure: it does no I/O and reads no clock.
//!
//! Recursion follows the declaration, so its depth does not depend on any input.

pub(crate) mod compare;
pub(crate) mod configured;
pub(crate) mod pair;
pub(crate) mod plan;
pub(crate) mod read;
pub(crate) mod replace;
pub(crate) mod schema;
pub(crate) mod settle;
pub(crate) mod validate;
pub(crate) mod write;
