//! Work items, and what they are filed and found by: areas, iterations, fields and queries.

pub(super) mod fields;
mod item_patch;
pub(super) mod nodes;
pub(super) mod queries;
mod tree;
pub(super) mod wiql;
pub(super) mod work_items;
