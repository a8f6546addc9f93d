//! `azuredevops_serviceendpoint_checkmarx_sca`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, data, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("server_url"),
        data(string("access_control_url"), "dependencyAccessControlURL")
            .required()
            .format(&format::HTTP_URL)
            .doc("Where it signs in."),
        data(string("web_app_url"), "dependencyWebAppURL")
            .required()
            .format(&format::HTTP_URL)
            .doc("The URL of the web application."),
        data(string("account"), "dependencyTenant").required().format(&format::NOT_BLANK).doc("The account."),
        username("username").required().format(&format::NOT_BLANK),
        password("password").required().format(&format::NOT_BLANK),
        data(string("team"), "teams").format(&format::NOT_BLANK).always_sent().doc("The team's full path."),
    ]);
    Endpoint::of_type("SCA-Endpoint").scheme(BASIC).resource("A service connection to Checkmarx SCA.", fields)
}
