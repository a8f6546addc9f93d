//! `azuredevops_serviceendpoint_sonarqube`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, parameter, secret, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("url"),
        // SonarQube takes a token as a user name with no password.
        parameter(secret("token"), "username").required().format(&format::NOT_BLANK).doc("The access token."),
    ]);
    Endpoint::of_type("sonarqube").scheme(BASIC).resource("A service connection to SonarQube.", fields)
}
