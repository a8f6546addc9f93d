//! `azuredevops_serviceendpoint_azuredevops`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, data, token, url};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        url("org_url")
            .optional()
            .default("https://dev.azure.com/[organization]")
            .env(&["AZDO_DEVOPS_ORG_URL"])
            .doc("The organization's URL."),
        data(string("release_api_url"), "releaseUrl")
            .default("https://vsrm.dev.azure.com/[organization]")
            .format(&format::HTTP_URL)
            .env(&["AZDO_DEVOPS_RELEASE_API_URL"])
            .doc("The URL of its release API."),
        token("personal_access_token").required().env(&["AZDO_DEVOPS_PAT"]),
    ]);
    Endpoint::of_type("AZDOAPI")
        .scheme(TOKEN)
        .resource("A service connection to the API of an Azure DevOps organization.", fields)
        .deprecated("Use `azuredevops_serviceendpoint_runpipeline` instead.")
}
