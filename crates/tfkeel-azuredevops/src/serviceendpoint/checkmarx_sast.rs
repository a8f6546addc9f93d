//! `azuredevops_serviceendpoint_checkmarx_sast`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, parameter, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("server_url"),
        username("username").required().format(&format::NOT_BLANK),
        password("password").required().format(&format::NOT_BLANK),
        parameter(string("team"), "teams").format(&format::NOT_BLANK).always_sent().doc("The team's full path."),
        parameter(string("preset"), "preset")
            .format(&format::NOT_BLANK)
            .always_sent()
            .doc("The set of queries to scan with."),
    ]);
    Endpoint::of_type("Checkmarx-Endpoint").scheme(BASIC).resource("A service connection to Checkmarx SAST.", fields)
}
