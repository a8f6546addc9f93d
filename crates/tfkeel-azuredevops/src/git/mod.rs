//! Git repositories.

mod initialization;
mod repository;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_git_repository", repository::resource)
}
