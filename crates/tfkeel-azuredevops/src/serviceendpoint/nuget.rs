//! `azuredevops_serviceendpoint_nuget`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, TOKEN, parameter, password, secret, token, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("feed_url").doc("The feed's URL."),
        parameter(secret("api_key"), "nugetkey").doc("An API key."),
        token("personal_access_token").doc("A personal access token, for a feed in Azure DevOps."),
        username("username").requires(&["password"]),
        password("password").requires(&["username"]),
    ])
    .exactly_one_of(&["api_key", "personal_access_token", "username"]);
    Endpoint::of_type("externalnugetfeed")
        .scheme(BASIC)
        .scheme_with("api_key", "None")
        .scheme_with("personal_access_token", TOKEN)
        .resource("A service connection to a NuGet feed.", fields)
}
