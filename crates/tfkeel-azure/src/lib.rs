//! What both Azure providers share: Entra sign-in, and HTTP with retries.

pub mod entra;
mod http;
mod network;
mod reply;
mod request;

pub use http::{Anonymous, Authorize, Failure, Http};
pub use reply::Reply;
pub use request::Request;
pub use url::Url;
