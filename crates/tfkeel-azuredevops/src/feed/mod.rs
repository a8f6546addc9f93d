//! Package feeds, which belong to a project or to the organization.

mod package_feed;
mod permission;
mod retention_policy;

use tfkeel_sdk::{Provider, prelude::*};

use crate::{Client, fields::project_id};

/// For generated tests: a feed is found only in its own project.
const A_PROJECT: &str = "${azuredevops_project.id}";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_feed", package_feed::resource)
        .resource("azuredevops_feed_permission", permission::resource)
        .resource("azuredevops_feed_retention_policy", retention_policy::resource)
        .data_source("azuredevops_feed", package_feed::data_source)
}

fn scope() -> Field {
    project_id().optional().doc("The ID of the feed's project; unset for a feed of the organization.")
}

/// The fields by which something that belongs to a feed names it.
fn parent() -> Block {
    let feed_id = string("feed_id").required().replaces().format(&format::UUID).unmapped();
    Block::new([feed_id.refers_to("azuredevops_feed", "id").doc("The feed's ID."), scope()])
}
