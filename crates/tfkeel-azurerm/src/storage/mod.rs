//! Storage accounts, their network rules, file shares and blob containers.
//!
//! All goes through Resource Manager, which no storage firewall blocks, except what only the [`data_plane`] has.

mod account;
mod container;
mod data_plane;
mod in_account;
mod network_rules;
mod share;

use tfkeel_sdk::{Provider, prelude::*};

use crate::Client;

const VERSION: &str = "2025-08-01";

static ACCOUNT_NAME: Format = Format::new(
    "3 to 24 lower-case letters and digits",
    |text| (3..=24).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')),
    &["stone", "sttwo"],
);

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azurerm_storage_account", account::resource)
        .resource("azurerm_storage_account_network_rules", network_rules::resource)
        .resource("azurerm_storage_container", container::resource)
        .resource("azurerm_storage_share", share::resource)
        .data_source("azurerm_storage_account", account::data_source)
}

/// The entries of `wanted` that differ from those of `live`, each whole. Storage keeps what a write leaves out.
fn changed_sections(live: &Json, wanted: &Json) -> Json {
    let entries = wanted.as_object().into_iter().flatten();
    entries.filter(|(key, section)| live.get(key) != Some(section)).map(|(key, part)| (key, part.clone())).collect()
}

fn is_blank(sections: &Json) -> bool {
    sections.as_object().is_none_or(serde_json::Map::is_empty)
}
