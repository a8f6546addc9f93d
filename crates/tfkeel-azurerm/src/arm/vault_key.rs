//! The URL of a key in a key vault or a managed HSM.

use std::fmt;

use tfkeel_sdk::prelude::*;

/// The URL of a key, with or without its version.
pub static ID: Format = Format::new(
    "the URL of a key, such as https://VAULT.vault.azure.net/keys/NAME, with or without a version",
    |text| VaultKey::parse(text).is_some(),
    &["https://one.vault.example.test/keys/one", "https://two.vault.example.test/keys/two/0123456789abcdef"],
)
.same_if(|a, b| {
    let spelt = |text| VaultKey::parse(text).map(|key| key.to_string().to_lowercase());
    spelt(a).is_some_and(|a| spelt(b) == Some(a))
});

/// The parts of a key's URL.
#[derive(Debug, PartialEq, Eq)]
pub struct VaultKey<'a> {
    /// The vault's URL, with no slash at the end.
    pub vault: &'a str,
    /// The key's name.
    pub name: &'a str,
    /// The version; empty for the newest.
    pub version: &'a str,
}

impl<'a> VaultKey<'a> {
    /// The parts of `url`, if it is a key's.
    pub fn parse(url: &'a str) -> Option<Self> {
        let (vault, rest) = url.trim_end_matches('/').split_once("/keys/")?;
        let (name, version) = rest.split_once('/').unwrap_or((rest, ""));
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        let host = vault.strip_prefix("https://").filter(|host| !host.is_empty() && host.split(':').all(is_word));
        let vault = vault.strip_suffix(":443").unwrap_or(vault);
        (host.is_some() && !name.is_empty() && is_word(name) && is_word(version)).then_some(Self {
            vault,
            name,
            version,
        })
    }
}

impl fmt::Display for VaultKey<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.version.is_empty() { "" } else { "/" };
        write!(out, "{}/keys/{}{slash}{}", self.vault, self.name, self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_has_a_vault_a_name_and_perhaps_a_version() {
        let key = VaultKey { vault: "https://v.test", name: "k", version: "01" };
        assert_eq!(VaultKey::parse("https://v.test:443/keys/k/01/"), Some(key));
        assert!((ID.same)("https://V.test/keys/k/", "https://v.test/keys/k"));
        for other in ["https://v.test/secrets/k", "https://v.test/keys/", "https://v.test/keys/k/1/2", "v.test/keys/k"]
        {
            assert_eq!(VaultKey::parse(other), None, "{other}");
        }
    }
}
