//! `azuredevops_serviceendpoint_ssh`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, data, password, secret, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        data(string("host"), "Host").required().not_empty().doc("The host's name or address."),
        data(integer("port"), "Port").default(22).between(0, i64::MAX).doc("The port."),
        username("username").required().not_empty(),
        password("password").doc("The password, or the key's passphrase."),
        data(secret("private_key"), "PrivateKey").doc("The private key."),
    ]);
    Endpoint::of_type("ssh")
        .scheme(BASIC)
        .amending(leave_out_url)
        .resource("A service connection to a host, over SSH.", fields)
}

/// A URL that the service has derived would name the earlier host.
fn leave_out_url(_: &Call, endpoint: &mut Json) {
    endpoint.take_at("url");
}
