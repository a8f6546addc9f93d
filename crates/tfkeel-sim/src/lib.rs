//! Azure DevOps, Resource Manager and Entra, simulated for tests and the demo.
//!
//! A [`Simulator`] answers in-process through [`Simulator::handle`], or on loopback through
//! [`Simulator::serve`]. It is written from the services' REST specifications, and must share no
//! code with the providers: a mistake made on both sides would go unseen.
//!
//! ```
//! use tfkeel_sim::{Fault, SUBSCRIPTION_ID, Simulator};
//!
//! let simulator = Simulator::new();
//! simulator.inject(Fault::status(429).retry_after(1).path_contains("/locations"));
//!
//! let url = format!("https://arm.test/subscriptions/{SUBSCRIPTION_ID}/locations?api-version=2022-12-01");
//! let request = http::Request::get(url)
//!     .header("authorization", format!("Bearer {}", simulator.resource_manager_token()))
//!     .body(bytes::Bytes::new())?;
//! assert_eq!(simulator.handle(request)?.status(), 429);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod account;
mod arm;
mod call;
mod control;
mod devops;
mod entra;
mod fault;
mod generate;
mod json;
mod reply;
mod server;
mod simulator;
mod storage;
mod store;
mod vault;
mod world;

pub use account::{
    CLIENT_ID, CLIENT_SECRET, OBJECT_ID, ORGANIZATION, PERSONAL_ACCESS_TOKEN, STORAGE_SUFFIX, SUBSCRIPTION_ID,
    SUBSCRIPTION_NAME, TENANT_ID, VAULT_SUFFIX, provider_env,
};
pub use call::Service;
pub use fault::Fault;
pub use server::Server;
pub use simulator::{ConnectionCut, Simulator};
pub use store::Document;
pub use world::{ClusterAccess, LoggedRequest};
