//! The provider, driven in process.

#![cfg(test)]

mod typed;
