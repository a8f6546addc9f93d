//! What shares and containers have in common: each names its account by ID or by name.
//!
//! Either way it is managed through Resource Manager. By name, its `id` is its URL.

use tfkeel_azure::Url;
use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{ACCOUNT_NAME, VERSION, changed_sections, is_blank};
use crate::{
    Client,
    arm::{Arm, fields, id, ids},
};

const BY_ID: &str = "storage_account_id";
const BY_NAME: &str = "storage_account_name";
const RESOURCES_VERSION: &str = "2023-07-01";

/// The lifecycle of a share or a container.
pub(super) struct InAccount {
    pub arm: Arm,
    /// The account's endpoint that serves it.
    pub service: &'static str,
    /// The route from the account's ID to its collection.
    pub collection: &'static str,
    /// Takes out of a new one's body what Azure would refuse.
    pub trim: fn(&mut Json),
    /// Adds to its document the addresses that its type has.
    pub describe: fn(&mut Json, &Addresses<'_>),
}

pub(super) struct Addresses<'a> {
    pub id: &'a str,
    pub url: Option<&'a str>,
    pub is_by_name: bool,
}

/// The fields of both types, with the type's own `name`.
pub(super) fn common(name: Field) -> Block {
    let why = "A move from the name to an ID that is not yet known is planned in place, so that no data is lost.";
    Block::new([
        name,
        string("id").optional_computed().local().follows(&[BY_ID]).doc("The resource ID; by account name, the URL."),
        fields::parent_id(BY_ID, &ids::STORAGE_ACCOUNT)
            .optional()
            .replaces_when(changes_account)
            .refers_to("azurerm_storage_account", "id")
            .exempt(Law::Unknowns, why)
            .doc("The storage account."),
        string(BY_NAME)
            .format(&ACCOUNT_NAME)
            .unmapped()
            .replaces_when(changes_account)
            .refers_to("azurerm_storage_account", "name")
            .deprecated("Use `storage_account_id` instead. Changing to it replaces nothing.")
            .doc("The name of a storage account in the provider's subscription."),
        string_map("metadata")
            .optional_computed()
            .at("properties.metadata")
            .example(json!({"team": "one"}))
            .example(json!({"stage": "two"}))
            .doc("Metadata. Set it to `{}` to remove all."),
        string("resource_manager_id")
            .computed()
            .format(&format::ANY_CASE)
            .follows(&[BY_ID])
            .deprecated("Use `id` instead.")
            .doc("The resource ID."),
    ])
    .exactly_one_of(&[BY_ID, BY_NAME])
    .rule(|config, report| {
        let is_word = |key: &str| {
            key.starts_with(|first: char| !first.is_ascii_digit())
                && key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        for (key, _) in config.get("metadata").entries().filter(|(key, _)| !is_word(key)) {
            let advice = "Use lower-case letters, digits and underscores, with no digit first.";
            report.error("metadata", format!("has the key {key:?}. {advice}"));
        }
    })
}

/// Naming the same account in the other way is no change of account.
fn changes_account(prior: &Value, planned: &Value) -> bool {
    let name = |state: &Value| state.text(BY_ID).map(id::name).or(state.text(BY_NAME)).map(str::to_lowercase);
    match (prior.text(BY_ID), planned.text(BY_ID)) {
        (Some(old), Some(new)) => !id::same(old, new),
        (None, None) if planned.get(BY_ID).is_unknown() && planned.get(BY_NAME).is_empty() => false,
        _ => name(prior) != name(planned),
    }
}

/// The ID of the account that holds `id`, or that `id` is.
fn account_of(id: &str) -> Option<&str> {
    let above = std::iter::successors(Some(id), |id| Some(id::parent(id)));
    above.take(3).find(|id| ids::STORAGE_ACCOUNT.matches(id))
}

/// The account called `name` in the provider's subscription.
async fn find_account(client: &Client, name: &str) -> Result<Option<Json>> {
    if !(ACCOUNT_NAME.accepts)(name) {
        return Err(Error::new("Invalid account name", format!("{name:?} must be {}.", ACCOUNT_NAME.expects)));
    }
    let subscription = ids::SUBSCRIPTION.build(&[client.subscription_id()])?;
    let mut search = client.request(Method::GET, &format!("{subscription}/resources"), RESOURCES_VERSION)?;
    let filter = format!("resourceType eq 'Microsoft.Storage/storageAccounts' and name eq '{name}'");
    search.url.query_pairs_mut().append_pair("$filter", &filter);
    let is_it = |account: &Json| account.text("id").and_then(account_of).is_some_and(|id| id::name(id) == name);
    let indexed = client.pages(search).await?.into_iter().find(is_it);
    if let Some(id) = indexed.as_ref().and_then(|found| found.text("id"))
        && let Some(mut account) = client.get(id, VERSION).await?
    {
        account.put("id", id);
        return Ok(Some(account));
    }
    // That index lags behind new and moved accounts. Storage's own listing does not, but takes no filter.
    let all = client.list(&format!("{subscription}/providers/Microsoft.Storage/storageAccounts"), VERSION).await?;
    Ok(all.into_iter().find(is_it))
}

fn no_account(name: &str) -> Error {
    let detail = format!("The provider's subscription has no account {name:?}. Check the name, or use {BY_ID}.");
    Error::new("No such storage account", detail).at(BY_NAME)
}

/// Where one share or container is.
struct Place {
    id: String,
    /// Its account, if that had to be fetched.
    account: Option<Json>,
}

impl InAccount {
    fn id_in(&self, account: &str, call: &Call) -> Result<String> {
        id::child(&ids::STORAGE_ACCOUNT.canonical(account)?, self.collection, call.required("name")?)
    }

    /// The place that the arguments name; `None` if no account has that name.
    async fn locate(&self, client: &Client, call: &Call) -> Result<Option<Place>> {
        if let Some(account) = call.text(BY_ID) {
            return Ok(Some(Place { id: self.id_in(account, call)?, account: None }));
        }
        let Some(account) = find_account(client, call.required(BY_NAME)?).await? else { return Ok(None) };
        Ok(Some(Place { id: self.id_in(account.text("id").unwrap_or_default(), call)?, account: Some(account) }))
    }

    /// The place and document of an existing one. Its account is looked for only if the state does not lead to it.
    async fn find(&self, client: &Client, call: &Call) -> Result<Option<(Place, Json)>> {
        let is_named = |account: &&str| call.text(BY_ID).is_none() && call.text(BY_NAME) == Some(id::name(account));
        if let Some(account) = call.text("resource_manager_id").and_then(account_of).filter(is_named) {
            let id = self.id_in(account, call)?;
            if let Some(document) = client.get(&id, VERSION).await? {
                return Ok(Some((Place { id, account: None }, document)));
            }
            if client.get(account, VERSION).await?.is_some() {
                return Ok(None);
            }
        }
        let Some(place) = self.locate(client, call).await? else { return Ok(None) };
        Ok(client.get(&place.id, VERSION).await?.map(|document| (place, document)))
    }

    /// Its URL, if the state needs one. The account's endpoint is fetched only while the state has none.
    async fn url(&self, client: &Client, call: &Call, place: &Place) -> Result<Option<String>> {
        let held = call.text("url").or(call.text("id")).filter(|url| url.starts_with("https://"));
        let has_attribute = call.values().as_map().is_some_and(|values| values.contains_key("url"));
        if held.is_some() || call.text(BY_ID).is_some() && !has_attribute && !call.is_import() {
            return Ok(held.map(str::to_owned));
        }
        let account_id = account_of(&place.id).unwrap_or_default();
        let account = match &place.account {
            Some(account) => account.clone(),
            None => client.existing(account_id, VERSION).await?,
        };
        let usual = || format!("https://{}.{}.{}", id::name(account_id), self.service, client.cloud.storage_suffix);
        let endpoint = account.at("properties.primaryEndpoints").text(self.service).map_or_else(usual, str::to_owned);
        Ok(Some(format!("{}/{}", endpoint.trim_end_matches('/'), call.required("name")?)))
    }

    fn state_id<'a>(call: &Call, place: &'a Place, url: Option<&'a str>) -> &'a str {
        url.filter(|_| call.text(BY_ID).is_none()).unwrap_or(&place.id)
    }

    fn described(&self, call: &mut Call, place: &Place, url: Option<&str>, mut document: Json) -> Json {
        let id = Self::state_id(call, place, url);
        if !call.text("id").is_some_and(|held| id::same(held, id)) {
            call.set("id", id);
        }
        (self.describe)(&mut document, &Addresses { id: &place.id, url, is_by_name: call.text(BY_ID).is_none() });
        document
    }
}

#[async_trait]
impl Lifecycle<Client> for InAccount {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let place = self.locate(client, call).await?.ok_or_else(|| no_account(call.text(BY_NAME).unwrap_or("")))?;
        let (url, ()) = tokio::try_join!(self.url(client, call, &place), self.arm.refuse_existing(client, &place.id))?;
        let mut body = call.body()?;
        (self.trim)(&mut body);
        let written = self.arm.put_new(client, call, &place.id, &body).await;
        call.set("id", Self::state_id(call, &place, url.as_deref()));
        written?;
        let document = self.arm.once_visible(&place.id, || client.get(&place.id, VERSION)).await?;
        Ok(self.described(call, &place, url.as_deref(), document))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some((place, document)) = self.find(client, call).await? else { return Ok(None) };
        let url = self.url(client, call, &place).await?;
        Ok(Some(self.described(call, &place, url.as_deref(), document)))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let gone = || self.arm.missing(call.prior().text("id").unwrap_or_default());
        let (place, mut live) = self.find(client, call).await?.ok_or_else(gone)?;
        let changes = changed_sections(live.at("properties"), call.updated(&live)?.at("properties"));
        if !is_blank(&changes) {
            client.patch(&place.id, VERSION, &json!({"properties": changes})).await?;
            live = client.existing(&place.id, VERSION).await?;
        }
        let url = self.url(client, call, &place).await?;
        Ok(self.described(call, &place, url.as_deref(), live))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let place = match call.text(BY_ID) {
            Some(_) => self.locate(client, call).await?,
            None => self.find(client, call).await?.map(|(place, _)| place),
        };
        let Some(place) = place else { return Ok(()) };
        client.delete(&place.id, VERSION).await
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        if let Some((account, name)) = split_url(&given, self.service) {
            call.set(BY_NAME, account);
            call.set("name", name);
            // The read spells it as the account does.
            call.set("id", Value::Null);
            return Ok(());
        }
        self.arm.import(call).map_err(|mut error| {
            error.detail += &format!(" Or give its URL: https://{{account}}.{}.{{suffix}}/{{name}}.", self.service);
            error
        })
    }
}

/// The account and the name in the URL of something that `service` holds.
fn split_url(text: &str, service: &str) -> Option<(String, String)> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https")?;
    let (account, domain) = url.host_str()?.split_once('.')?;
    let name = url.path().trim_matches('/');
    // A DNS zone or an edge zone adds a label before the service's.
    let is_served = domain.split('.').take(2).any(|label| label == service);
    (is_served && !name.is_empty() && !name.contains('/')).then(|| (account.to_owned(), name.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACCOUNT: &str = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/one";

    #[test]
    fn a_url_names_an_account_and_one_name() {
        let parts = Some(("one".to_owned(), "$web".to_owned()));
        assert_eq!(split_url("https://one.blob.core.windows.net/$web", "blob"), parts);
        assert_eq!(split_url("https://one.z12.blob.storage.azure.net/$web/", "blob"), parts);
        for other in ["https://one.file.core.windows.net/a", "https://one.blob.core.windows.net/a/b", ACCOUNT] {
            assert_eq!(split_url(other, "blob"), None, "{other}");
        }
    }

    #[test]
    fn only_another_account_replaces() {
        let by = |key: &'static str, value: Value| Value::object([(key, value)]);
        let (by_name, by_id) = (by(BY_NAME, "one".into()), by(BY_ID, ACCOUNT.into()));
        assert!(!changes_account(&by_name, &by_id) && !changes_account(&by_id, &by_name));
        assert!(!changes_account(&by_name, &by(BY_ID, Value::Unknown)));
        assert!(changes_account(&by_name, &by(BY_ID, ACCOUNT.replace("/one", "/two").into())));
        assert!(changes_account(&by_id, &by(BY_ID, ACCOUNT.replace("/g/", "/h/").into())));
        assert!(changes_account(&by_id, &by(BY_ID, Value::Unknown)));
        assert!(changes_account(&by_name, &by(BY_NAME, Value::Unknown)));
    }
}
