//! `azuredevops_serviceendpoint_aws`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, parameter, password, secret, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        username("access_key_id")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_ACCESS_KEY_ID"])
            .requires(&["secret_access_key"])
            .doc("The ID of the access key."),
        password("secret_access_key")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_SECRET_ACCESS_KEY"])
            .requires(&["access_key_id"])
            .doc("The access key."),
        parameter(secret("session_token"), "sessionToken")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_SESSION_TOKEN"])
            .doc("The token of a temporary key."),
        parameter(string("role_to_assume"), "assumeRoleArn")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_RTA"])
            .doc("The ARN of a role to assume."),
        parameter(string("role_session_name"), "roleSessionName")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_RSN"])
            .doc("The name of the role's session."),
        parameter(string("external_id"), "externalId")
            .env(&["AZDO_AWS_SERVICE_CONNECTION_EXTERNAL_ID"])
            .doc("The external ID that the role asks for."),
        parameter(boolean("use_oidc"), "useOIDC")
            .default(false)
            .env(&["AZDO_AWS_SERVICE_CONNECTION_USE_OIDC"])
            .doc("Whether the role is assumed with the pipeline's OIDC token."),
    ])
    .map_fields(Field::always_sent);
    Endpoint::of_type("aws")
        .url("https://aws.amazon.com/")
        .scheme(BASIC)
        .resource("A service connection to Amazon Web Services.", fields)
}
