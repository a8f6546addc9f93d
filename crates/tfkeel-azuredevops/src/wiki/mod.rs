//! Wikis and their pages.

mod page;
mod site;

use tfkeel_sdk::Provider;

use crate::Client;

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_wiki", site::resource).resource("azuredevops_wiki_page", page::resource)
}
