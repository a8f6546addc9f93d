//! `azuredevops_serviceendpoint_jenkins`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, BASIC, Endpoint, data, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("url").format(&BASE_URL),
        username("username").required(),
        password("password").required(),
        data(boolean("accept_untrusted_certs"), "AcceptUntrustedCerts")
            .default(false)
            .doc("Whether the server's certificate goes unchecked."),
    ]);
    Endpoint::of_type("Jenkins").scheme(BASIC).resource("A service connection to Jenkins.", fields)
}
