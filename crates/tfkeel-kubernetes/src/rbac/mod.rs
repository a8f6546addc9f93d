//! Roles, and the bindings that grant them.

mod binding;
mod role;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    Client,
    typed::{Kind, Twins},
};

const API_VERSION: &str = "rbac.authorization.k8s.io/v1";

/// Unlike other names, these may have capitals and colons.
static NAME: Format = Format::new(
    "free of `/` and `%`, and other than `.` and `..`",
    |text| !text.contains(['/', '%']) && !matches!(text, "." | ".."),
    &["test:First-", "test:Second-"],
);

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .twin_resources("kubernetes_role", "kubernetes_role_v1", role::namespaced)
        .twin_resources("kubernetes_cluster_role", "kubernetes_cluster_role_v1", role::cluster_wide)
        .twin_resources("kubernetes_role_binding", "kubernetes_role_binding_v1", binding::namespaced)
        .twin_resources("kubernetes_cluster_role_binding", "kubernetes_cluster_role_binding_v1", binding::cluster_wide)
}

fn declare(kind: Kind, doc: &'static str, fields: impl IntoIterator<Item = Field>) -> Resource<Client> {
    let loosen = |name: Field| name.format(&NAME);
    kind.resource(doc, kind.with(fields).adjust("metadata.name", loosen).adjust("metadata.generate_name", loosen), ())
}
