//! The testkit itself, against the real servers and the real client.

mod cluster;
mod terraform;
