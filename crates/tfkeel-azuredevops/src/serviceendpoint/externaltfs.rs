//! `azuredevops_serviceendpoint_externaltfs`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, personal_access, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([url("connection_url").doc("The URL of the organization or collection.")])
        .and(personal_access("apitoken", &["AZDO_PERSONAL_ACCESS_TOKEN"]))
        .exactly_one_of(&["auth_personal", "personal_access_token_wo"]);
    Endpoint::of_type("externaltfs")
        .scheme(TOKEN)
        .resource("A service connection to another Azure DevOps organization or server.", fields)
}
