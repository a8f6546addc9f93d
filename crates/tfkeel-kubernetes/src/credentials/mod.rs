//! Certificates and tokens that the cluster issues. It keeps nothing of them, so they live in the state alone.

mod certificate;
mod token;

use tfkeel_sdk::{Provider, prelude::*};

use crate::Client;

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("kubernetes_certificate_signing_request", certificate::former_resource)
        .resource("kubernetes_certificate_signing_request_v1", certificate::resource)
        .resource("kubernetes_token_request_v1", token::resource)
        .ephemeral("kubernetes_certificate_signing_request_v1", certificate::ephemeral)
        .ephemeral("kubernetes_token_request_v1", token::ephemeral)
}

fn issued_once(doc: &'static str, fields: Block, lifecycle: impl Lifecycle<Client>) -> Resource<Client> {
    const REASON: &str = "The cluster keeps nothing of what it has issued.";
    Resource::new(doc, fields, lifecycle)
        .no_import(REASON)
        .exempt(Law::Drift, REASON)
        .exempt(Law::NothingStolen, REASON)
}
