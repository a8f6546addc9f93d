//! `azuredevops_serviceendpoint_snyk`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, token, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([url("server_url"), token("api_token").required().format(&format::UUID)]);
    Endpoint::of_type("SnykAuth").scheme(TOKEN).resource("A service connection to Snyk.", fields)
}
