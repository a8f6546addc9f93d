//! `azuredevops_serviceendpoint_dynamics_lifecycle_services`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, data, parameter, password, url, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("authorization_endpoint").doc("Where it signs in."),
        data(string("lifecycle_services_api_endpoint"), "apiurl")
            .required()
            .format(&format::HTTP_URL)
            .doc("The URL of the API."),
        parameter(string("client_id"), "clientid")
            .required()
            .format(&format::UUID)
            .doc("The client ID of the application."),
        username("username").required().not_empty(),
        password("password").required().not_empty(),
    ]);
    Endpoint::of_type("lcsserviceendpoint")
        .scheme(BASIC)
        .resource("A service connection to Dynamics Lifecycle Services.", fields)
}
