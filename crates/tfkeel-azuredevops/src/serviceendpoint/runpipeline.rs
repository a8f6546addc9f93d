//! `azuredevops_serviceendpoint_runpipeline`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, TOKEN, personal_access};
use crate::Client;

const HOST: &str = "https://dev.azure.com/";

static ORGANIZATION: Format =
    format::NOT_BLANK.same_if(|a, b| a.trim_end_matches('/').eq_ignore_ascii_case(b.trim_end_matches('/')));

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([string("organization_name")
        .required()
        .format(&ORGANIZATION)
        .written_by(write_urls)
        .read_by(|endpoint, _| Some(endpoint.text("url")?.strip_prefix(HOST)?.into()))
        .doc("The organization's name.")])
    .and(personal_access("apitoken", &["AZDO_PERSONAL_ACCESS_TOKEN"]))
    .exactly_one_of(&["auth_personal", "personal_access_token_wo"]);
    Endpoint::of_type("azdoapi")
        .scheme(TOKEN)
        .resource("A service connection to another organization, to run its pipelines.", fields)
}

fn write_urls(writing: Writing<'_>, endpoint: &mut Json) -> Result<(), String> {
    let organization = writing.value.as_str().unwrap_or_default();
    endpoint.put("url", format!("{HOST}{organization}"));
    endpoint.put("data.releaseUrl", format!("https://vsrm.dev.azure.com/{organization}"));
    Ok(())
}
