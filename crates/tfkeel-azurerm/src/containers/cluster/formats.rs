//! Kinds of text that only a cluster has.

use std::net::Ipv4Addr;

use tfkeel_sdk::prelude::*;

use crate::arm::{id, ids, vault_key::VaultKey};

/// Azure takes a bare address for a range of one.
pub static IPV4_RANGE: Format = Format::new(
    "an IPv4 address or range, such as 192.0.2.0/24",
    |text| {
        let (address, bits) = text.split_once('/').unwrap_or((text, "32"));
        address.parse::<Ipv4Addr>().is_ok() && bits.parse::<u8>().is_ok_and(|bits| bits <= 32)
    },
    format::CIDR.examples,
)
.same_if(|a, b| a.trim_end_matches("/32") == b.trim_end_matches("/32"));

pub static DNS_ZONE_OR_BLANK: Format = Format::new(
    "the ID of a public or private DNS zone",
    |text| text.is_empty() || ids::DNS_ZONE.matches(text) || ids::PRIVATE_DNS_ZONE.matches(text),
    &[
        "/subscriptions/5b5c4100-0000-4000-8000-000000000002/resourceGroups/one/providers/Microsoft.Network/dnsZones/one.test",
        "/subscriptions/5b5c4100-0000-4000-8000-000000000002/resourceGroups/two/providers/Microsoft.Network/dnsZones/two.test",
    ],
)
.same_if(id::same)
.read_as(id::canonical);

const ZONE_WORDS: &[&str] = &["System", "None"];

pub static CLUSTER_DNS_ZONE: Format = Format::new(
    "`System`, `None` or the ID of a private DNS zone",
    |text| ZONE_WORDS.contains(&text) || ids::PRIVATE_DNS_ZONE.matches(text),
    ZONE_WORDS,
)
.same_if(id::same)
.read_as(|text| id::canonical(ZONE_WORDS.iter().find(|word| word.eq_ignore_ascii_case(text)).unwrap_or(&text)));

pub static VERSIONED_KEY: Format = Format::new(
    "the URL of a key with its version, such as https://NAME.vault.azure.net/keys/KEY/VERSION",
    |text| vault_name(text).is_some(),
    &[
        "https://one.vault.azure.net/keys/etcd/0f6c1d528a474b909e215d7a0c4b8e13",
        "https://one.vault.azure.net/keys/etcd/b81e9a072c354f68a1d46e90f3c72a5b",
    ],
)
.any_case();

/// The name of the vault that holds a versioned key.
pub fn vault_name(key: &str) -> Option<&str> {
    let key = VaultKey::parse(key).filter(|key| !key.version.is_empty())?;
    key.vault.strip_prefix("https://")?.split('.').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_versioned_key_names_a_vault() {
        assert_eq!(vault_name("https://My-Vault.vault.azure.net:443/keys/k/1/"), Some("My-Vault"));
        for key in ["", "https://v.vault.azure.net/keys/k", "https://a'b.vault.azure.net/keys/k/1", "keys/k/1"] {
            assert_eq!(vault_name(key), None, "{key}");
        }
    }
}
