//! What becomes of a deleted vault: it is kept, recovered or purged, as the provider's `features` say.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{fields::squeezed, id},
    vault::ARM,
};

pub(super) const PROTECTION: &str = "purge_protection_enabled";
pub(super) const RETENTION: &str = "soft_delete_retention_days";
pub(super) const USUAL_RETENTION: i64 = 90;
pub(super) const ENABLED: &str = "properties.enableSoftDelete";
pub(super) const SENT_PROTECTION: &str = "properties.enablePurgeProtection";
pub(super) const SENT_RETENTION: &str = "properties.softDeleteRetentionInDays";

/// The route of what is left of the vault `id`.
fn remains(id: &str, call: &Call) -> Result<String> {
    let provider = format!("{}/providers/Microsoft.KeyVault", id::parent(id::parent(id)));
    let region = id::child(&provider, "locations", &squeezed(call.required("location")?))?;
    id::child(&region, "deletedVaults", id::name(id))
}

/// Whether a create that was refused should recover a deleted vault instead. Fails if one is in the way.
pub(super) async fn should_recover(client: &Client, call: &Call, id: &str) -> Result<bool> {
    // Not everyone may look, and the create's own refusal is then the better message.
    let Ok(Some(deleted)) = client.get(&remains(id, call)?, ARM.version).await else { return Ok(false) };
    let advice = match deleted.text("properties.vaultId").filter(|former| !id::same(former, id)) {
        Some(former) => format!("It was {former}, and can be recovered only there"),
        None if client.feature("key_vault.recover_soft_deleted_key_vaults") => return Ok(true),
        None => "Set recover_soft_deleted_key_vaults = true in the provider's features.key_vault block".to_owned(),
    };
    let detail =
        format!("A soft-deleted vault has the name {:?}. {advice}. Or purge it, or choose another name.", id::name(id));
    Err(Error::new("A deleted vault is in the way", detail).at("name"))
}

/// Brings the vault back as it was, and leaves it out of the state for now.
///
/// Were the create to fail with the vault in the state, the next apply would replace it, and so purge what it holds.
pub(super) async fn recover(client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
    body.put("properties.createMode", "recover");
    let recovered = ARM.put_new(client, call, id, &body).await;
    call.discarded();
    recovered.map_err(|mut error| {
        error.detail += &format!("\nThis was the recovery of a deleted vault. If {id} is back, import it.");
        error
    })
}

/// Gives a recovered vault the settings in `body`, but for its retention, which cannot change.
pub(super) async fn bring_up_to_date(client: &Client, id: &str, mut body: Json) -> Result<()> {
    body.take_at("location");
    body.take_at(SENT_RETENTION);
    client.patch(id, ARM.version, &body).await
}

/// Deletes the vault, and purges it if that is wanted and allowed.
pub(super) async fn delete(client: &Client, call: &Call, id: &str) -> Result<()> {
    let Some(live) = ARM.fetch(client, id).await? else { return Ok(()) };
    ARM.delete(client, id).await?;
    if !client.feature("key_vault.purge_soft_delete_on_destroy") || !live.flag(ENABLED) || live.flag(SENT_PROTECTION) {
        return Ok(());
    }
    let purged = client.post(&format!("{}/purge", remains(id, call)?), ARM.version, &Json::Null).await;
    purged.map(drop).map_err(|mut error| {
        error.detail += "\nThe vault is deleted, but may not be purged. To leave deleted vaults recoverable, set \
                         purge_soft_delete_on_destroy = false in the provider's features.key_vault block.";
        error
    })
}

/// Refuses the two changes that Azure never makes. Replacing the vault for them would lose what it holds.
pub(super) async fn refuse_irreversible(planning: &Planning<'_, Client>) -> Result<()> {
    let (prior, planned) = (planning.prior, &planning.planned);
    let Some(id) = prior.text("id").filter(|_| planning.requires_replace.is_empty()) else { return Ok(()) };
    if prior.flag(PROTECTION) && planned.get(PROTECTION).is_zero() {
        let detail = format!("{PROTECTION} is on for this vault, and Azure cannot turn it off. Set it to true.");
        return Err(Error::new("Purge protection cannot be turned off", detail).at(PROTECTION));
    }
    let days = prior.get(RETENTION).as_i64().zip(planned.get(RETENTION).as_i64());
    let Some((old, new)) = days.filter(|(old, new)| old != new) else { return Ok(()) };
    // A state cannot tell a vault that has never been given a retention.
    if old == USUAL_RETENTION {
        let Some(client) = planning.client().await? else { return Ok(()) };
        if ARM.fetch(client, &ARM.kind.canonical(id)?).await?.unwrap_or_default().at(SENT_RETENTION).is_null() {
            return Ok(());
        }
    }
    let detail =
        format!("{RETENTION} is {new}, but the vault has {old}, and Azure cannot change that. Set it to {old}.");
    Err(Error::new("The retention cannot be changed", detail).at(RETENTION))
}
