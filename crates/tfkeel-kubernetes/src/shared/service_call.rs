//! How the API server reaches a service that it calls.

use tfkeel_sdk::prelude::*;

use super::port_number;

/// The service and its port.
pub fn service() -> Block {
    Block::new([
        string("name").required().doc("The service."),
        string("namespace").required().doc("Its namespace."),
        port_number("port").default(443).doc("Its port."),
    ])
}

/// What its certificate is checked against.
pub fn ca_bundle() -> Field {
    string("ca_bundle")
        .example("first authority")
        .example("second authority")
        .sent_as(codec::base64())
        .doc("The authorities to check its certificate against, in PEM.")
}
