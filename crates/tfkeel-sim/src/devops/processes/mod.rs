//! Work item processes: the built-in ones, those that inherit from them, and what those customize.

mod built_in;
pub(super) mod controls;
pub(super) mod fields;
pub(super) mod layout;
pub(super) mod lists;
mod parts;
pub(super) mod process;
pub(super) mod rules;
pub(super) mod states;
pub(super) mod types;

pub(super) use self::{parts::Type, process::find};
