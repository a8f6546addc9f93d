//! Terraform's plugin protocol, version 6: the handshake, mutual TLS and gRPC.
//!
//! This is the only crate that sees protobuf types. A provider implements [`Server`] in terms of decoded values, and
//! hands it to [`serve`].

mod diagnostic;
mod dispatch;
mod grpc;
mod launch;
mod listener;
mod logging;
pub mod relay;
pub mod schema;
mod server;
mod tls;
mod wire;

pub use diagnostic::{Diagnostic, Severity};
pub use dispatch::Dispatcher;
pub use grpc::{Calls, Status};
pub use launch::{ignore_interrupts, serve};
pub use server::{Answer, Change, FunctionError, Instance, Opened, Plan, Server, Stored, Subject};
