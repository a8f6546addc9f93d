//! `azuredevops_serviceendpoint_gcp_terraform`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, data, parameter, secret};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        data(string("gcp_project_id"), "project")
            .required()
            .env(&["AZDO_GCP_SERVICE_CONNECTION_GCP_PROJECT_ID"])
            .doc("The Google Cloud project."),
        parameter(secret("private_key"), "PrivateKey")
            .required()
            .env(&["AZDO_GCP_SERVICE_CONNECTION_PRIVATE_KEY"])
            .doc("The service account's key."),
        parameter(string("token_uri"), "Audience")
            .required()
            .env(&["AZDO_GCP_SERVICE_CONNECTION_TOKEN_URI"])
            .doc("Where tokens are issued."),
        parameter(string("client_email"), "Issuer")
            .always_sent()
            .env(&["AZDO_GCP_SERVICE_CONNECTION_CLIENT_EMAIL"])
            .doc("The service account's address."),
        parameter(string("scope"), "Scope")
            .always_sent()
            .env(&["AZDO_GCP_SERVICE_CONNECTION_SCOPE"])
            .doc("The scope of its tokens."),
    ]);
    Endpoint::of_type("GoogleCloudServiceEndpoint")
        .url("https://www.googleapis.com/")
        .scheme("JWT")
        .resource("A service connection to Google Cloud, for the Terraform extension.", fields)
}
