//! `azuredevops_serviceendpoint_github`, its data source, and `azuredevops_serviceendpoint_github_enterprise`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, lookup, parameter, personal_access, scheme_block, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let access = personal_access("AccessToken", &["AZDO_GITHUB_SERVICE_CONNECTION_PAT"]);
    endpoint("github", "OAuth")
        .url("https://github.com")
        .resource("A service connection to GitHub.", fields(access, "OAuth"))
}

pub(super) fn enterprise() -> Resource<Client> {
    let access = personal_access("apitoken", &["AZDO_GITHUB_ENTERPRISE_SERVICE_CONNECTION_PAT"]);
    let fields = fields(access, "OAuth2").and([url("url").optional().always_sent().needed()]);
    endpoint("githubenterprise", "OAuth2").resource("A service connection to a GitHub Enterprise server.", fields)
}

pub(super) fn data_source() -> DataSource<Client> {
    lookup::data_source("Finds a service connection to GitHub.", "azuredevops_serviceendpoint_github", [])
}

/// Without any credential, the connection is that of the installed GitHub app.
fn endpoint(kind: &'static str, oauth_scheme: &'static str) -> Endpoint {
    Endpoint::of_type(kind)
        .scheme("InstallationToken")
        .scheme_with("auth_oauth", oauth_scheme)
        .scheme_with("auth_personal", TOKEN)
        .scheme_with("personal_access_token", TOKEN)
}

fn fields(access: [Field; 3], oauth_scheme: &'static str) -> Block {
    let configuration = parameter(string("oauth_configuration_id"), "ConfigurationId").required().doc("Its ID.");
    let oauth = Block::new([configuration]).constant("authorization.parameters.AccessToken", "");
    Block::new(access)
        .and([scheme_block("auth_oauth", oauth_scheme, oauth).as_set().doc("Access by an OAuth configuration.")])
        .at_most_one_of(&["auth_personal", "personal_access_token_wo", "auth_oauth"])
}
