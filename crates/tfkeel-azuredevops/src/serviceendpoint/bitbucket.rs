//! `azuredevops_serviceendpoint_bitbucket`, and its data source.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, TOKEN, lookup, parameter, password, token, username};
use crate::Client;

const RETIRED: &str = "Bitbucket is retiring app passwords. Use `email` and `api_token` instead.";

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        parameter(string("email"), "email")
            .env(&["AZDO_BITBUCKET_SERVICE_CONNECTION_EMAIL"])
            .requires(&["api_token"])
            .doc("The account's address."),
        token("api_token").env(&["AZDO_BITBUCKET_SERVICE_CONNECTION_API_TOKEN"]).requires(&["email"]),
        username("username")
            .env(&["AZDO_BITBUCKET_SERVICE_CONNECTION_USERNAME"])
            .requires(&["password"])
            .tried_with("email", Json::Null)
            .tried_with("api_token", Json::Null)
            .deprecated(RETIRED),
        password("password")
            .env(&["AZDO_BITBUCKET_SERVICE_CONNECTION_PASSWORD"])
            .requires(&["username"])
            .tried_with("email", Json::Null)
            .tried_with("api_token", Json::Null)
            .deprecated(RETIRED)
            .doc("An app password."),
    ])
    .exactly_one_of(&["email", "username"]);
    Endpoint::of_type("Bitbucket")
        .url("https://api.bitbucket.org/")
        .scheme(BASIC)
        .scheme_with("api_token", TOKEN)
        .resource("A service connection to Bitbucket Cloud.", fields)
}

pub(super) fn data_source() -> DataSource<Client> {
    lookup::data_source("Finds a service connection to Bitbucket Cloud.", "azuredevops_serviceendpoint_bitbucket", [])
}
