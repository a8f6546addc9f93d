//! Reading a secret that is not managed here.

use std::time::Duration;

use tfkeel_sdk::{Ephemeral, Lease, prelude::*};

use super::{
    ABSENT, VAULT,
    address::{self, Address},
    dates, name, names, notes, vault,
};
use crate::{Client, vault::data_plane::Host};

fn arguments() -> [Field; 3] {
    let version = string("version")
        .optional_computed()
        .unmapped()
        .format(&address::NAME)
        .refers_to("azurerm_key_vault_secret", "version")
        .doc("The version; by default the newest.");
    [name().refers_to("azurerm_key_vault_secret", "name"), vault(), version]
}

pub(in crate::vault) fn data_source() -> DataSource<Client> {
    let found = notes().and([string("value").sensitive().doc("The value.")]).map_fields(Field::computed);
    let fields = found.and(names()).without(&["version"]).and(arguments());
    DataSource::new("An existing secret. Its value is kept in the state.", fields, Secret)
        .timeout(Duration::from_mins(30))
}

pub(in crate::vault) fn ephemeral() -> Ephemeral<Client> {
    let fields = Block::new(arguments())
        .and([string("value").computed().doc("The value.")])
        .and(dates().map(|date| date.computed().zero_differs()));
    Ephemeral::new("An existing secret, whose value stays out of plans and state.", fields, Secret)
}

/// The secret that the arguments name, and where it is. Sets its `version`.
async fn fetch(client: &Client, call: &mut Call) -> Result<(Address, Json)> {
    let host = Host::find(client, call.required(VAULT)?).await?;
    let (name, version) = (call.required("name")?, call.text("version"));
    let path: Vec<&str> = ["secrets", name].into_iter().chain(version).collect();
    let asked =
        Address { vault: host.address(), name: name.to_owned(), version: version.unwrap_or_default().to_owned() };
    let secret = host.get(&path, ABSENT).await?.ok_or_else(|| {
        Error::new("No such secret", format!("There is no {}. Check the name and the version.", asked.url())).at("name")
    })?;
    if !secret.at("value").is_string() {
        return Err(Error::new(
            "Unexpected reply",
            format!("{} came without its value. Check any proxy.", asked.url()),
        ));
    }
    let found = asked.as_in(&secret);
    if version.is_none() {
        call.set("version", found.version.as_str());
    }
    Ok((found, secret))
}

struct Secret;

#[async_trait]
impl Lookup<Client> for Secret {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (address, secret) = fetch(client, call).await?;
        address.describe(call).map(|()| secret)
    }
}

#[async_trait]
impl Lease<Client> for Secret {
    async fn open(&self, client: &Client, call: &mut Call, _handle: &mut Json) -> Result<Json> {
        Ok(fetch(client, call).await?.1)
    }
}
