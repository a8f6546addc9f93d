//! The steps in which a vault differs from the stock lifecycle.

use tfkeel_sdk::prelude::*;

use super::{contacts, network, soft_delete};
use crate::{
    Client,
    arm::{Arm, Steps, id},
    vault::{
        ARM,
        data_plane::{Host, stale_firewall},
        policy::{self, POLICIES},
        search,
    },
};

pub(super) struct Vault;

/// What depends on a new vault goes straight to its host, so that must be up. A private one may be out of reach.
async fn open_up(client: &Client, call: &mut Call, id: &str, body: &Json, wanted_contacts: Json) -> Result<()> {
    policy::note_written(client, body.items(POLICIES)).await;
    client.note_remedy(&search::unlisted(id::name(id)));
    if body.text("properties.networkAcls.defaultAction") == Some("Deny") {
        client.note_remedy(&stale_firewall(id::name(id)));
    }
    let vault = ARM.once_visible(id, || ARM.fetch(client, id)).await?;
    if call.flag("public_network_access_enabled")
        && let Ok(host) = Host::of(client, id, &vault)
        && !host.answers().await?
    {
        let detail = format!("{} cannot be reached from this machine. Check DNS and any proxy.", host.address());
        call.warn("The new vault does not answer", detail);
    }
    contacts::write(client, call, id, &vault, wanted_contacts).await
}

/// A failure here is only a warning, since the next plan shows what is left to do.
async fn finish_recovery(client: &Client, call: &mut Call, id: &str, body: Json, wanted_contacts: Json) {
    let updated = soft_delete::bring_up_to_date(client, id, body.clone()).await;
    if let Err(error) = updated.and(open_up(client, call, id, &body, wanted_contacts).await) {
        call.warn("The recovered vault is not yet as configured", format!("{}\nApply again.", error.detail));
    }
}

#[async_trait]
impl Steps for Vault {
    fn arm(&self) -> &Arm {
        &ARM
    }

    fn locks(&self, call: &Call, id: &str) -> Vec<String> {
        network::networks(call).chain(ARM.locks(id)).collect()
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, document: &mut Json) -> Result<()> {
        contacts::add(client, call, id, document).await;
        // Only now can nothing more fail, so this is where a recovered vault enters the state.
        call.created(call.id()?.to_owned());
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let wanted_contacts = body.take_at(contacts::AT);
        let mut whole = body.clone();
        whole.put(POLICIES, body.items(POLICIES));
        ARM.refuse_existing(client, id).await?;
        let Err(refusal) = ARM.put_new(client, call, id, &whole).await else {
            return open_up(client, call, id, &body, wanted_contacts).await;
        };
        if call.text("id").is_some() || !soft_delete::should_recover(client, call, id).await? {
            return Err(refusal);
        }
        soft_delete::recover(client, call, id, whole).await?;
        finish_recovery(client, call, id, body, wanted_contacts).await;
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, mut wanted: Json) -> Result<()> {
        let wanted_contacts = wanted.take_at(contacts::AT);
        // The oldest vaults are without soft delete, which the protection needs.
        if wanted.flag(soft_delete::SENT_PROTECTION) {
            wanted.put(soft_delete::ENABLED, true);
        }
        ARM.update(client, call, id, live, wanted.clone()).await?;
        if call.changed("access_policy") {
            policy::note_written(client, wanted.items(POLICIES)).await;
        }
        if call.changed("network_acls") || call.changed("public_network_access_enabled") {
            client.note_remedy(&stale_firewall(id::name(id)));
        }
        contacts::write(client, call, id, &wanted, wanted_contacts).await
    }

    async fn delete(&self, client: &Client, call: &mut Call, id: &str) -> Result<()> {
        soft_delete::delete(client, call, id).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        soft_delete::refuse_irreversible(planning).await
    }
}
