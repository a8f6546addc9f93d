//! The library that pipelines draw on.

mod key_vault;
mod variable_group;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_variable_group", variable_group::resource)
}
