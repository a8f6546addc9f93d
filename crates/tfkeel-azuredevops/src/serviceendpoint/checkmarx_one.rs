//! `azuredevops_serviceendpoint_checkmarx_one`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, TOKEN, parameter, password, token, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("server_url"),
        token("api_key")
            .format(&format::NOT_BLANK)
            .conflicts_with(&["client_secret", "authorization_url"])
            .doc("An API key."),
        username("client_id").format(&format::NOT_BLANK).requires(&["client_secret"]).doc("The ID of an OAuth client."),
        password("client_secret").format(&format::NOT_BLANK).requires(&["client_id"]).doc("The client's secret."),
        parameter(string("authorization_url"), "authURL")
            .format(&format::HTTP_URL)
            .requires(&["client_id"])
            .doc("Where the client signs in."),
    ])
    .exactly_one_of(&["api_key", "client_id"]);
    Endpoint::of_type("CheckmarxASTService")
        .scheme(BASIC)
        .scheme_with("api_key", TOKEN)
        .resource("A service connection to Checkmarx One.", fields)
}
