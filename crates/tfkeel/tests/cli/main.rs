//! The providers as users meet them: through the real Terraform or OpenTofu.
#![cfg(test)]

mod credentials;
mod forwarding;
mod reference;
mod reports;
mod stage;
mod switching;
