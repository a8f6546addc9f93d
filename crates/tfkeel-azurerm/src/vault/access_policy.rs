//! `azurerm_key_vault_access_policy`.
//!
//! Azure has no such resource. It is one entry of the vault's list, which is changed without sending the others.

use std::slice;

use tfkeel_azure::Request;
use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{
    ARM,
    policy::{self, POLICIES},
};
use crate::{
    Client,
    arm::{self, fields, id, ids},
};

const VAULT: &str = "key_vault_id";
const ID_FORM: &str = "{key_vault_id}/objectId/{object_id}[/applicationId/{application_id}]";

pub(super) fn resource() -> Resource<Client> {
    let vault = fields::parent_id(VAULT, &ids::KEY_VAULT).refers_to("azurerm_key_vault", "id").doc("The vault.");
    let fields = policy::fields()
        .map_fields(|field| if field.name.ends_with("_id") { field.replaces() } else { field })
        .and([vault]);
    Resource::new("What one principal may do in a vault that does not use roles.", fields, AccessPolicy)
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
}

/// What names one policy. `application` is empty for none.
struct Entry {
    vault: String,
    object: String,
    application: String,
}

/// What is before a last `/word/UUID`, and that UUID.
fn without_last<'a>(id: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let (rest, value) = id.rsplit_once('/').filter(|parts| (format::UUID.accepts)(parts.1))?;
    rest.rsplit_once('/').filter(|parts| parts.1.eq_ignore_ascii_case(word)).map(|parts| (parts.0, value))
}

impl Entry {
    fn configured(call: &Call) -> Result<Self> {
        Ok(Self {
            vault: ARM.kind.canonical(call.required(VAULT)?)?,
            object: call.required("object_id")?.to_owned(),
            application: call.text("application_id").unwrap_or_default().to_owned(),
        })
    }

    fn stored(call: &Call) -> Result<Self> {
        let id = call.id()?;
        let (rest, application) = without_last(id, "applicationId").unwrap_or((id, ""));
        let (vault, object) = without_last(rest, "objectId")
            .ok_or_else(|| Error::new("Invalid access policy ID", format!("{id:?} must have the form {ID_FORM}.")))?;
        Ok(Self { vault: ARM.kind.canonical(vault)?, object: object.to_owned(), application: application.to_owned() })
    }

    fn id(&self) -> String {
        let through = if self.application.is_empty() { "" } else { "/applicationId/" };
        format!("{}/objectId/{}{through}{}", self.vault, self.object, self.application)
    }

    /// The vault's entries for this principal, of which an inline list may have made several.
    fn among(&self, vault: &Json) -> Vec<Json> {
        let has = |policy: &Json, path, own: &str| id::same(policy.text(path).unwrap_or_default(), own);
        let is_it =
            |policy: &&Json| has(policy, "objectId", &self.object) && has(policy, "applicationId", &self.application);
        vault.items(POLICIES).iter().filter(is_it).cloned().collect()
    }

    /// Its entries; none if the vault is gone.
    async fn fetch(&self, client: &Client) -> Result<Vec<Json>> {
        Ok(self.among(&client.get(&self.vault, ARM.version).await?.unwrap_or_default()))
    }

    /// The same, with a second look before it counts as absent: one read of the vault may be behind.
    async fn find(&self, client: &Client) -> Result<Vec<Json>> {
        let found = self.fetch(client).await?;
        if found.is_empty() { self.fetch(client).await } else { Ok(found) }
    }

    fn request(&self, client: &Client, operation: &str, policies: &[Json]) -> Result<Request> {
        let route = format!("{}/accessPolicies/{operation}", self.vault);
        Ok(client.request(Method::PUT, &route, ARM.version)?.json(&json!({"properties": {"accessPolicies": policies}})))
    }
}

struct AccessPolicy;

#[async_trait]
impl Lifecycle<Client> for AccessPolicy {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (entry, body) = (Entry::configured(call)?, call.body()?);
        let (id, policies) = (entry.id(), slice::from_ref(&body));
        let _held = client.locks.hold([&entry.vault]).await?;
        let vault = client.get(&entry.vault, ARM.version).await?.ok_or_else(|| ARM.missing(&entry.vault))?;
        if !entry.among(&vault).is_empty() {
            return Err(arm::already_exists("access policy", &id));
        }
        if let Err(refusal) = client.send(entry.request(client, "add", policies)?).await
            && !(refusal.may_have_taken_effect && entry.fetch(client).await.is_ok_and(|found| !found.is_empty()))
        {
            return Err(refusal.into());
        }
        call.created(&id);
        policy::note_written(client, policies).await;
        ARM.until_shown(&id, || async { Ok(!entry.fetch(client).await?.is_empty()) }).await.map(|()| body)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        Ok(Entry::stored(call)?.find(client).await?.into_iter().next())
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (entry, body) = (Entry::stored(call)?, call.body()?);
        let _held = client.locks.hold([&entry.vault]).await?;
        client.send(entry.request(client, "replace", slice::from_ref(&body))?).await?;
        policy::note_written(client, slice::from_ref(&body)).await;
        Ok(body)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let entry = Entry::stored(call)?;
        let _held = client.locks.hold([&entry.vault]).await?;
        // Azure removes only the permissions that are named, so these are the ones that it holds now.
        let held = entry.find(client).await?;
        if held.is_empty() {
            return Ok(());
        }
        client.send(entry.request(client, "remove", &held)?).await?;
        ARM.until_shown(&entry.id(), || async { Ok(entry.fetch(client).await?.is_empty()) }).await
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let entry = Entry::stored(call)?;
        call.set("id", entry.id());
        call.set(VAULT, entry.vault);
        call.set("object_id", entry.object);
        Ok(())
    }
}
