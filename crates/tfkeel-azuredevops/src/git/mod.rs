//! Git repositories.

mod branch;
mod file;
mod initialization;
mod lookup;
mod refs;
mod repository;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_git_repository", repository::resource)
        .resource("azuredevops_git_repository_branch", branch::resource)
        .resource("azuredevops_git_repository_file", file::resource)
        .data_source("azuredevops_git_repositories", lookup::many)
        .data_source("azuredevops_git_repository", lookup::one)
        .data_source("azuredevops_git_repository_file", file::data_source)
}
