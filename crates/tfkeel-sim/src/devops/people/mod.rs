//! Users, groups and teams, and what they may do. The families share one stock of subjects.

pub(super) mod entitlements;
pub(super) mod graph;
pub(super) mod identities;
mod namespaces;
pub(super) mod roles;
pub(super) mod security;
pub(super) mod subjects;
pub(super) mod teams;
