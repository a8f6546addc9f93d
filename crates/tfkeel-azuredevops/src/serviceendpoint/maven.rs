//! `azuredevops_serviceendpoint_maven`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, Endpoint, data, token_or_basic, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = token_or_basic(
        [
            url("url").format(&BASE_URL),
            data(string("repository_id"), "RepositoryId")
                .required()
                .not_empty()
                .doc("The ID of the server in `pom.xml`."),
        ],
        username("username"),
    );
    Endpoint::of_type("externalmavenrepository").resource("A service connection to a Maven repository.", fields)
}
