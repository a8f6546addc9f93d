//! What becomes of a deleted secret: it is kept, recovered or purged, as the provider's `features` say.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::ABSENT;
use crate::{
    Client,
    client::Refusal,
    vault::{ARM, data_plane::Host},
};

/// The refusal of a name that a deleted secret has.
pub(super) const IN_THE_WAY: &str = "ObjectIsDeletedButRecoverable";
/// How long a deleted secret may take to show among the deleted ones.
const DELETE_LAG: Duration = Duration::from_mins(1);

/// Waits until `collection` has the secret, or until it has not.
async fn until(host: &Host<'_>, collection: &str, name: &str, is_there: bool) -> Result<()> {
    let is_shown = || async {
        match host.get(&[collection, name], ABSENT).await {
            Ok(found) => Ok(found.is_some() == is_there),
            // A disabled secret cannot be read, and whoever may write need not be allowed to look.
            Err(refusal) if refusal.is_forbidden() => Ok(true),
            Err(refusal) => Err(refusal.into()),
        }
    };
    ARM.until_shown(&format!("the secret {name}"), is_shown).await
}

/// Brings back the deleted secret, with its versions.
pub(super) async fn recover(client: &Client, host: &Host<'_>, name: &str) -> Result<()> {
    if !client.feature("key_vault.recover_soft_deleted_secrets") {
        let detail = format!(
            "A soft-deleted secret has the name {name:?}. Set recover_soft_deleted_secrets = true in the provider's \
             features.key_vault block. Or purge it, or choose another name."
        );
        return Err(Error::new("A deleted secret is in the way", detail).at("name"));
    }
    match host.send(Method::POST, &["deletedsecrets", name, "recover"], &Json::Null).await {
        Err(refusal) if !refusal.may_have_taken_effect => Err(refusal.into()),
        _ => until(host, "secrets", name, true).await,
    }
}

/// Deletes the secret, and gives what is left of it; null if it was gone already.
pub(super) async fn delete(host: &Host<'_>, name: &str) -> Result<Json, Refusal> {
    let remains = match host.send(Method::DELETE, &["secrets", name], &Json::Null).await {
        Ok(reply) => reply.json().unwrap_or_default(),
        // It may have been our own first attempt that deleted it.
        Err(refusal) if refusal.is(&[ABSENT]) && refusal.may_have_taken_effect => {
            host.get(&["deletedsecrets", name], ABSENT).await?.unwrap_or_default()
        }
        Err(refusal) if refusal.is(&[ABSENT]) => return Ok(Json::Null),
        Err(refusal) => return Err(refusal),
    };
    until(host, "secrets", name, false).await?;
    Ok(remains)
}

/// Purges the `remains` of a secret, if that is wanted and its vault allows it.
pub(super) async fn purge(client: &Client, host: &Host<'_>, name: &str, remains: &Json) -> Result<()> {
    let level = remains.text("attributes.recoveryLevel").unwrap_or_default();
    let is_purgeable = level.contains("Recoverable") && level.contains("Purgeable");
    if !is_purgeable || !client.feature("key_vault.purge_soft_deleted_secrets_on_destroy") {
        return Ok(());
    }
    let mut backoff = Backoff::default();
    while let Err(mut refusal) = host.send(Method::DELETE, &["deletedsecrets", name], &Json::Null).await {
        if !refusal.is(&[ABSENT]) {
            refusal.error.detail += "\nThe secret is deleted, but may not be purged. To leave deleted secrets \
                recoverable, set purge_soft_deleted_secrets_on_destroy = false in the provider's features.key_vault block.";
            return Err(refusal.into());
        }
        if refusal.may_have_taken_effect || backoff.elapsed() > DELETE_LAG {
            break;
        }
        backoff.pause(&format!("the secret {name} to be deleted")).await?;
    }
    until(host, "deletedsecrets", name, false).await
}
