//! Checks, which a run must pass before it may use a resource. A type is its settings, on one lifecycle.

mod approval;
mod branch_control;
mod business_hours;
mod check;
mod exclusive_lock;
mod required_template;
mod rest_api;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_check_approval", approval::resource)
        .resource("azuredevops_check_branch_control", branch_control::resource)
        .resource("azuredevops_check_business_hours", business_hours::resource)
        .resource("azuredevops_check_exclusive_lock", exclusive_lock::resource)
        .resource("azuredevops_check_required_template", required_template::resource)
        .resource("azuredevops_check_rest_api", rest_api::resource)
}
