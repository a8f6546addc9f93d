//! Branch and repository policies. A type is its settings, on one lifecycle.

mod branch;
mod configuration;
mod repository;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_branch_policy_auto_reviewers", branch::auto_reviewers)
        .resource("azuredevops_branch_policy_build_validation", branch::build_validation)
        .resource("azuredevops_branch_policy_comment_resolution", branch::comment_resolution)
        .resource("azuredevops_branch_policy_merge_types", branch::merge_types)
        .resource("azuredevops_branch_policy_min_reviewers", branch::min_reviewers)
        .resource("azuredevops_branch_policy_status_check", branch::status_check)
        .resource("azuredevops_branch_policy_work_item_linking", branch::work_item_linking)
        .resource("azuredevops_repository_policy_author_email_pattern", repository::author_email_pattern)
        .resource("azuredevops_repository_policy_case_enforcement", repository::case_enforcement)
        .resource("azuredevops_repository_policy_check_credentials", repository::check_credentials)
        .resource("azuredevops_repository_policy_file_path_pattern", repository::file_path_pattern)
        .resource("azuredevops_repository_policy_max_file_size", repository::max_file_size)
        .resource("azuredevops_repository_policy_max_path_length", repository::max_path_length)
        .resource("azuredevops_repository_policy_reserved_names", repository::reserved_names)
}
