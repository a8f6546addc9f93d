//! Projects.

mod features;
mod operation;
pub(crate) mod project;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_project", project::resource)
}
