//! `azuredevops_serviceendpoint_octopusdeploy`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, data, parameter, unmarked_secret, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("url"),
        parameter(unmarked_secret("api_key"), "apitoken").required().not_empty().doc("An API key."),
        data(boolean("ignore_ssl_error"), "ignoreSslErrors")
            .default(false)
            .doc("Whether the server's certificate goes unchecked."),
    ]);
    Endpoint::of_type("OctopusEndpoint").scheme(TOKEN).resource("A service connection to Octopus Deploy.", fields)
}
