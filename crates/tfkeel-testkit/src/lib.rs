//! Tests through the real Terraform or OpenTofu: a [`Project`] to run it in, a local [`Cluster`] and a simulated
//! [`Cloud`]. All of it is synchronous, stays on loopback, and ends with the test's process.
//!
//! ```no_run
//! use tfkeel_testkit::{Cluster, Project, Provider};
//!
//! let cluster = Cluster::shared()?;
//! let mut project = Project::new([Provider::kubernetes("target/debug/terraform-provider-kubernetes")])?;
//! project.env(cluster.env()).configure(
//!     r#"resource "kubernetes_namespace_v1" "shop" {
//!          metadata { name = "shop" }
//!        }"#,
//! )?;
//! project.apply()?;
//! project.expect_empty_plan()?;
//! assert!(cluster.find("/api/v1/namespaces/shop")?.is_some());
//! # Ok::<(), anyhow::Error>(())
//! ```

mod background;
mod cloud;
pub mod cluster;
pub mod driver;
pub mod laws;
pub mod reference;
mod scratch;
pub mod specification;
pub mod terraform;
pub mod tools;

pub use cloud::Cloud;
pub use cluster::{Access, Cluster, unique_name};
pub use driver::Driver;
pub use terraform::{Project, Provider};
