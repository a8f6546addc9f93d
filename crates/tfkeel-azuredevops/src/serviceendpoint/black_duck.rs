//! `azuredevops_serviceendpoint_black_duck`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, token, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([url("server_url"), token("api_token").required().not_empty()]);
    Endpoint::of_type("blackducksca").scheme(TOKEN).resource("A service connection to Black Duck.", fields)
}
