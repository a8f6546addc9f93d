//! `azuredevops_serviceendpoint_npm`, and its data source.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, lookup, token, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([url("url"), token("access_token").required().format(&format::NOT_BLANK)]);
    Endpoint::of_type("externalnpmregistry").scheme(TOKEN).resource("A service connection to an npm registry.", fields)
}

pub(super) fn data_source() -> DataSource<Client> {
    lookup::data_source(
        "Finds a service connection to an npm registry.",
        "azuredevops_serviceendpoint_npm",
        [url("url")],
    )
}
