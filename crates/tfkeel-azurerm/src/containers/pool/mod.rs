//! What every node pool has, and how one is changed.

mod fields;
mod kubelet;
mod linux;
mod rotation;

pub use fields::shared;
pub use rotation::{Change, is_linux_migration, remove_stand_in, stands_in_for, warn_of_rotation};
