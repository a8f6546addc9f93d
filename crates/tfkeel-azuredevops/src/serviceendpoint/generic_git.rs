//! `azuredevops_serviceendpoint_generic_git`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, data, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("repository_url").doc("The repository's URL."),
        username("username").always_sent().env(&["AZDO_GENERIC_GIT_SERVICE_CONNECTION_USERNAME"]),
        password("password").always_sent().env(&["AZDO_GENERIC_GIT_SERVICE_CONNECTION_PASSWORD"]),
        data(boolean("enable_pipelines_access"), "accessExternalGitServer")
            .default(true)
            .doc("Whether Azure Pipelines itself may contact the server."),
    ]);
    Endpoint::of_type("git").scheme(BASIC).resource("A service connection to any Git repository.", fields)
}
