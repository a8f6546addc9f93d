//! `azuredevops_serviceendpoint_visualstudiomarketplace`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, token_or_basic, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = token_or_basic([url("url")], username("username"));
    Endpoint::of_type("TFSMarketplacePublishing")
        .resource("A service connection to the Visual Studio Marketplace.", fields)
}
