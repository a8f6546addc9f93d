//! `azuredevops_serviceendpoint_nexus`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, BASIC, Endpoint, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields =
        Block::new([url("url").format(&BASE_URL), username("username").required(), password("password").required()]);
    Endpoint::of_type("NexusIqServiceConnection").scheme(BASIC).resource("A service connection to Nexus IQ.", fields)
}
