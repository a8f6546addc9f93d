//! `azuredevops_serviceendpoint_artifactory`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, Endpoint, token_or_basic, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = token_or_basic([url("url").format(&BASE_URL)], username("username").sensitive());
    Endpoint::of_type("artifactoryService")
        .resource("A service connection to JFrog Artifactory, for the first version of its extension.", fields)
}
