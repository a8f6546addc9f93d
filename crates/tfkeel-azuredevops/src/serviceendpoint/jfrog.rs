//! The four `azuredevops_serviceendpoint_jfrog_*_v2`, which differ only in their type.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASE_URL, Endpoint, token_or_basic, url, username};
use crate::Client;

pub(super) fn artifactory() -> Resource<Client> {
    Endpoint::of_type("jfrogArtifactoryService").resource("A service connection to JFrog Artifactory.", fields())
}

pub(super) fn distribution() -> Resource<Client> {
    Endpoint::of_type("jfrogDistributionService").resource("A service connection to JFrog Distribution.", fields())
}

pub(super) fn platform() -> Resource<Client> {
    Endpoint::of_type("jfrogPlatformService").resource("A service connection to JFrog Platform.", fields())
}

pub(super) fn xray() -> Resource<Client> {
    Endpoint::of_type("jfrogXrayService").resource("A service connection to JFrog Xray.", fields())
}

fn fields() -> Block {
    token_or_basic([url("url").format(&BASE_URL)], username("username").sensitive())
}
