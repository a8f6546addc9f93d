//! `azuredevops_serviceendpoint_incomingwebhook`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, parameter, secret};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        parameter(string("webhook_name"), "webhookname")
            .required()
            .env(&["AZDO_INCOMING_WEBHOOK_SERVICE_CONNECTION_WEBHOOK_NAME"])
            .doc("The name in the webhook's URL."),
        parameter(secret("secret"), "secret")
            .always_sent()
            .env(&["AZDO_INCOMING_WEBHOOK_SERVICE_CONNECTION_SECRET"])
            .doc("The key with which payloads are signed."),
        parameter(string("http_header"), "header")
            .always_sent()
            .env(&["AZDO_INCOMING_WEBHOOK_SERVICE_CONNECTION_HTTP_HEADER"])
            .doc("The header that holds the signature."),
    ]);
    Endpoint::of_type("incomingwebhook")
        .url("https://dev.azure.com")
        .scheme("None")
        .resource("A service connection to a webhook that starts pipelines.", fields)
}
