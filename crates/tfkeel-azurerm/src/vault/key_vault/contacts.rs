//! A vault's certificate contacts, which only its own host knows.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, transport::http::Method};

use crate::{Client, vault::data_plane::Host};

/// Where they are in the vault's document.
pub(super) const AT: &str = "contacts";
const NAME: &str = "contact";
const PATH: &[&str] = &["certificates", "contacts"];
const ABSENT: &str = "ContactsNotFound";
/// A firewall that drops packets must not hold up a plan.
const READ_LIMIT: Duration = Duration::from_secs(10);

pub(super) fn field() -> Field {
    let contact = Block::new([
        string("email").required().example("one@example.test").example("two@example.test").doc("The email address."),
        string("name").always_sent().doc("The name."),
        string("phone").always_sent().doc("The phone number."),
    ]);
    block_set(NAME, contact)
        .optional_computed()
        .always_returned()
        .at(AT)
        .deprecated("Use `azurerm_key_vault_certificate_contacts` instead.")
        .doc("Who is told when a certificate is about to expire. It needs access to the vault's own host.")
}

/// Adds them to `vault`, if the state has any or is being imported. A failure leaves the state as it is.
pub(super) async fn add(client: &Client, call: &mut Call, id: &str, vault: &mut Json) {
    if call.values().get(NAME).items().is_empty() && !call.is_import() {
        return;
    }
    let read = async { Ok::<_, Error>(Host::of(client, id, vault)?.get(PATH, ABSENT).await?) };
    let problem = match tokio::time::timeout(READ_LIMIT, read).await {
        Ok(Ok(found)) => return vault.put(AT, found.map_or(json!([]), |mut found| found.take_at(AT))),
        Ok(Err(error)) => error.detail,
        Err(_) => "The vault's host did not answer.".to_owned(),
    };
    if !call.is_import() {
        call.warn("The vault's contacts were not refreshed", problem);
    }
}

/// Sets them as the plan has them, if that is a change.
pub(super) async fn write(client: &Client, call: &Call, id: &str, vault: &Json, contacts: Json) -> Result<()> {
    if contacts.items("").is_empty() || !call.changed(NAME) {
        return Ok(());
    }
    Host::of(client, id, vault)?.send(Method::PUT, PATH, &json!({AT: contacts})).await?;
    Ok(())
}
