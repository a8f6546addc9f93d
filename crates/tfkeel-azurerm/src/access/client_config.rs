//! `data.azurerm_client_config`.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_azure::entra::Caller;
use tfkeel_sdk::prelude::*;

use crate::Client;

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        string("client_id").computed().doc("The application that has signed in."),
        string("object_id").computed().doc("The user or service principal that has signed in."),
        string("subscription_id").computed().doc("The provider's subscription."),
        string("tenant_id").computed().doc("The tenant."),
    ]);
    DataSource::new("Who the provider has signed in as.", fields, ClientConfig)
}

struct ClientConfig;

#[async_trait]
impl Lookup<Client> for ClientConfig {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let Caller { tenant_id, client_id, object_id, .. } = client.caller().await?;
        let subscription_id = client.subscription_id();
        let id = format!(
            "clientConfigs/clientId={client_id};objectId={object_id};subscriptionId={subscription_id};tenantId={tenant_id}"
        );
        call.set("id", STANDARD.encode(id));
        Ok(
            json!({"clientId": client_id, "objectId": object_id, "subscriptionId": subscription_id, "tenantId": tenant_id}),
        )
    }
}
