//! `azuredevops_serviceendpoint_gitlab`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, data, token, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("url"),
        data(string("username"), "username").required().not_empty().doc("The user name."),
        token("api_token").required().not_empty(),
    ]);
    Endpoint::of_type("gitlab").scheme(TOKEN).resource("A service connection to GitLab.", fields)
}
