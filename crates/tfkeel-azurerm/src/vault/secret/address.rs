//! The URL of a secret, which is its `id`.

use tfkeel_sdk::prelude::*;

use super::VAULT;
use crate::arm::ids;

/// A secret's name.
pub(super) static NAME: Format = Format::new("1 to 127 letters, digits and hyphens", is_word, &[]).any_case();

fn is_word(text: &str) -> bool {
    (1..=127).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Address {
    /// The vault's URL, with no slash at the end.
    pub vault: String,
    pub name: String,
    /// Empty for the newest.
    pub version: String,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let parsed = || {
            let (vault, rest) = url.trim_end_matches('/').split_once("/secrets/")?;
            let vault = vault.strip_suffix(":443").unwrap_or(vault);
            let (name, version) = rest.split_once('/').unwrap_or((rest, ""));
            let is_host = vault.strip_prefix("https://")?.split(['.', ':']).all(is_word);
            (is_host && is_word(name) && (version.is_empty() || is_word(version))).then(|| Self {
                vault: vault.to_owned(),
                name: name.to_owned(),
                version: version.to_owned(),
            })
        };
        parsed().ok_or_else(|| {
            let detail = "The ID must have the form https://{vault}.{suffix}/secrets/{name}/{version}.";
            Error::new("Invalid secret ID", detail)
        })
    }

    /// The same secret as the vault's `reply` names it. The host stays: a reply must not lead to another.
    pub fn as_in(&self, reply: &Json) -> Self {
        let named = reply.text("id").and_then(|id| Self::parse(id).ok());
        let named = named.filter(|named| named.name.eq_ignore_ascii_case(&self.name));
        named.map_or_else(|| self.clone(), |named| Self { vault: self.vault.clone(), ..named })
    }

    pub fn vault_name(&self) -> &str {
        self.vault.trim_start_matches("https://").split('.').next().unwrap_or_default()
    }

    pub fn versionless(&self) -> String {
        format!("{}/secrets/{}", self.vault, self.name)
    }

    pub fn url(&self) -> String {
        format!("{}/{}", self.versionless(), self.version).trim_end_matches('/').to_owned()
    }

    /// Sets the `id`, and the attributes that name the same version in other ways.
    pub fn describe(&self, call: &mut Call) -> Result<()> {
        let resource = format!("{}/secrets/{}", ids::KEY_VAULT.canonical(call.required(VAULT)?)?, self.name);
        call.set("id", self.url());
        call.set("versionless_id", self.versionless());
        call.set("resource_id", format!("{resource}/versions/{}", self.version));
        call.set("resource_versionless_id", resource);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_url_of_a_secret_is_an_address() {
        let address = Address::parse("https://One.vault.test:443/secrets/a-b/01/").unwrap();
        assert_eq!((address.vault_name(), &*address.url()), ("One", "https://One.vault.test/secrets/a-b/01"));
        for other in [
            "http://one.vault.test/secrets/a",
            "https://one.vault.test/keys/a",
            "https://one.vault.test/secrets/a/1/2",
            "https://one.vault.test/secrets/../a",
            "https://one.vault.test@two.test/secrets/a",
            "https://two.test/one.vault.test/secrets/a",
        ] {
            assert!(Address::parse(other).is_err(), "{other}");
        }
    }
}
