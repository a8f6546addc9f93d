//! `azuredevops_serviceendpoint_argocd`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, Endpoint, token_or_basic, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = token_or_basic([url("url").format(&BASE_URL)], username("username").sensitive());
    Endpoint::of_type("argocd").resource("A service connection to Argo CD.", fields)
}
