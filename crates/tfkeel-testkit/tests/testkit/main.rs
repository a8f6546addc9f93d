//! The testkit itself, against the real servers and the real client.
#![cfg(test)]

mod cluster;
mod engine;
mod forwarding;
mod laws;
mod misbehaving;
mod terraform;
mod widgets;
