//! What every Resource Manager type is made from: its ID, the shared fields and the stock lifecycle.
//!
//! Most types are a declaration and an [`Arm`]. One that needs more implements [`Steps`], and overrides only the steps
//! that differ. One with a life of its own implements `Lifecycle`, and calls the methods of `Arm` where they fit.

pub mod fields;
pub mod id;
pub mod ids;
mod lifecycle;
mod lineage;
mod patch;
mod stock;
pub mod vault_key;

pub use id::IdType;
pub use lifecycle::{Steps, data_source, resource};
pub use lineage::lineage;
pub use patch::patch_between;
pub use stock::{Arm, Child, already_exists};
