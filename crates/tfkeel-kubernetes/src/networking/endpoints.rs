//! The addresses behind a service, in the older of the API's two forms.

use tfkeel_sdk::prelude::*;

use super::protocol;
use crate::{
    Client,
    shared::{port_number, reference},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("v1", "Endpoints", "endpoints").without_identity();

pub fn resource() -> Resource<Client> {
    KIND.resource("The addresses behind a service that has no selector.", KIND.with([subsets()]), ())
}

pub fn data_source() -> DataSource<Client> {
    KIND.data_source("The addresses behind an existing service.", [subsets().optional_computed()])
        .tried_with("metadata.name", "${kubernetes_endpoints_v1.metadata.name}")
}

fn subsets() -> Field {
    let address = Block::new([
        string("ip").required().format(&format::IP_ADDRESS).doc("The IP address."),
        reference("hostname").doc("Its name in the service's domain."),
        reference("node_name").doc("The node that it is on."),
    ]);
    let port = Block::new([
        reference("name").doc("The name of the service's port."),
        port_number("port").required().doc("The port's number."),
        protocol(),
    ]);
    let subset = Block::new([
        block_set("address", address.clone()).at("addresses").doc("Addresses that take traffic."),
        block_set("not_ready_address", address).at("notReadyAddresses").doc("Addresses that take none yet."),
        block_set("port", port).at("ports").doc("The ports that they all have."),
    ]);
    block_set("subset", subset.at_least_one_of(&["address", "not_ready_address"]))
        .at("subsets")
        .example(json!({"address": [{"ip": "192.0.2.10"}]}))
        .example(
            json!([{"address": [{"ip": "192.0.2.10"}]}, {"address": [{"ip": "192.0.2.20"}], "port": [{"port": 80}]}]),
        )
        .doc("Addresses that share their ports.")
}
