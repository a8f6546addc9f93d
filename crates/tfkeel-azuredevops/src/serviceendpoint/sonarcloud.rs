//! `azuredevops_serviceendpoint_sonarcloud`, and its data source.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, lookup, token};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([token("token").required().format(&format::NOT_BLANK)]);
    Endpoint::of_type("sonarcloud")
        .url("https://sonarcloud.io")
        .scheme(TOKEN)
        .resource("A service connection to SonarCloud.", fields)
}

pub(super) fn data_source() -> DataSource<Client> {
    lookup::data_source("Finds a service connection to SonarCloud.", "azuredevops_serviceendpoint_sonarcloud", [])
}
