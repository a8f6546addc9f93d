//! Passing calls on to another provider, which may speak protocol 5 or 6.
//!
//! The two have the same messages but for a schema's attributes, so a call goes through as the bytes that came.

mod catalog;
mod peer;
mod raw;
mod request;
mod shape;

pub use bytes::Bytes;
pub use catalog::{Catalog, Kind};
pub use peer::{Invitation, Peer};
pub use request::Request;
pub use shape::Shape;
