//! An API group that the cluster passes on to another server.

use tfkeel_sdk::prelude::*;

use crate::{Client, shared::service_call, typed::Kind};

const KIND: Kind = Kind::cluster_wide("apiregistration.k8s.io/v1", "APIService", "apiservices").without_identity();

pub fn resource() -> Resource<Client> {
    let spec = Block::new([
        string("group").required().example("${n}.example.test").doc("The API group."),
        string("version").required().example("v1").doc("Its version."),
        integer("group_priority_minimum").required().between(0, 20000).doc("The least rank of the group among all."),
        integer("version_priority").required().between(0, 1000).doc("The rank of the version within the group."),
        block("service", service_call::service()).doc("What serves it, if not the API server itself."),
        service_call::ca_bundle().tried_with("service", json!({})),
        boolean("insecure_skip_tls_verify")
            .at("insecureSkipTLSVerify")
            .default(false)
            .tried_with("service", json!({}))
            .doc("Whether the service's certificate goes unchecked."),
    ]);
    let fields = KIND
        .with([block("spec", spec).required().doc("The group, and what serves it.")])
        .adjust("metadata.name", |name| {
            name.without_examples().example("v1.${n}.example.test").doc("The name, which must be `VERSION.GROUP`.")
        })
        .adjust("metadata.generate_name", |prefix| {
            let prefix = prefix.doc("Of no use, since the name must be `VERSION.GROUP`.");
            prefix.exempt(Law::NothingIgnored, "The server accepts no random name for an API service.")
        });
    KIND.resource("Adds a version of an API group to the cluster.", fields, ())
}
