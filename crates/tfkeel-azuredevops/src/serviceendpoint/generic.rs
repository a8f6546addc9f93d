//! `azuredevops_serviceendpoint_generic`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, password, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        string("server_url")
            .required()
            .not_empty()
            .at("url")
            .example("https://one.example.test")
            .example("ftp://two.example.test")
            .doc("The server's URL."),
        username("username").always_sent().env(&["AZDO_GENERIC_SERVICE_CONNECTION_USERNAME"]),
        password("password").always_sent().env(&["AZDO_GENERIC_SERVICE_CONNECTION_PASSWORD"]),
    ]);
    Endpoint::of_type("generic").scheme(BASIC).resource("A service connection to any server.", fields)
}
