//! Some of the addresses behind a service.

use tfkeel_sdk::prelude::*;

use super::protocol;
use crate::{
    Client, formats,
    shared::{integer_text, reference},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("discovery.k8s.io/v1", "EndpointSlice", "endpointslices").without_identity();

pub fn resource() -> Resource<Client> {
    KIND.resource("Some of the addresses behind a service.", KIND.with(fields()), ())
}

pub fn data_source() -> DataSource<Client> {
    KIND.data_source("An existing endpoint slice. If there is none, `endpoint` is null.", fields().map(Field::computed))
        .tried_with("metadata.name", "${kubernetes_endpoint_slice_v1.metadata.name}")
}

fn fields() -> [Field; 3] {
    let port = Block::new([
        reference("name").doc("The name of the service's port."),
        integer_text("port").required().between(0, 65535).doc("The port's number."),
        protocol(),
        reference("app_protocol").required().doc("The application's protocol, such as `http`."),
    ]);
    [
        string("address_type").required().one_of(&["IPv4", "IPv6", "FQDN"]).replaces().doc("What the addresses are."),
        blocks("endpoint", endpoint()).at("endpoints").required().at_most(1000).doc("The backends."),
        blocks("port", port).at("ports").required().at_most(100).doc("The ports that they all have."),
    ]
}

fn endpoint() -> Block {
    let conditions = Block::new([
        boolean("ready").zero_differs().doc("Whether it takes traffic. It does if this is unset."),
        boolean("serving").zero_differs().doc("Whether it could take traffic, even while it terminates."),
        boolean("terminating").zero_differs().doc("Whether it is going away."),
    ]);
    let target = Block::new([
        reference("name").required().doc("The object's name."),
        reference("namespace").default("default").doc("Its namespace."),
        string("uid").doc("Its unique ID."),
        string("resource_version").doc("Its version."),
        string("field_path").doc("A part of it, such as a container."),
    ]);
    Block::new([
        string_list("addresses").required().example("192.0.2.10").example("192.0.2.20").doc("Its addresses."),
        block("condition", conditions)
            .at("conditions")
            .read_by(|endpoint, _| Some(endpoint.at("conditions").clone()).filter(|found| *found != json!({})))
            .doc("Its state."),
        string("hostname").format(&formats::DNS_LABEL).doc("Its name in the service's domain."),
        reference("node_name").doc("The node that it is on."),
        block("target_ref", target).doc("The object that it stands for."),
        reference("zone").doc("The zone that it is in."),
    ])
}
