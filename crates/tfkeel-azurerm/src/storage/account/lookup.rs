//! The data source `azurerm_storage_account`.

use tfkeel_sdk::prelude::*;

use super::{access, declaration, endpoints, lifecycle::ARM};
use crate::{
    Client,
    arm::{
        self, Arm, Steps,
        fields::{self, Identities},
        id,
    },
};

const REPORTED: &[&str] = &[
    "location",
    "tags",
    "account_kind",
    "account_tier",
    "account_replication_type",
    "access_tier",
    "allow_nested_items_to_be_public",
    "azure_files_authentication",
    "custom_domain.name",
    "dns_endpoint_type",
    "enable_https_traffic_only",
    "https_traffic_only_enabled",
    "infrastructure_encryption_enabled",
    "is_hns_enabled",
    "min_tls_version",
    "nfsv3_enabled",
    "queue_encryption_key_type",
    "table_encryption_key_type",
];

pub fn data_source() -> DataSource<Client> {
    let fields = fields::found_by_name("azurerm_storage_account", &declaration(), REPORTED)
        .and([fields::reported_identity(Identities::SystemAndUserUnspaced)])
        .and(under("access", access::fields()).chain(endpoints::fields()).map(Field::reported))
        .adjust("allow_nested_items_to_be_public", |allowed| allowed.absent_means(false))
        // Upstream lets it be set, and overwrites it.
        .adjust("min_tls_version", Field::optional_computed);
    arm::data_source("An existing storage account.", fields, Found)
}

struct Found;

#[async_trait]
impl Steps for Found {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn complete(&self, client: &Client, _call: &mut Call, id: &str, account: &mut Json) -> Result<()> {
        endpoints::drop_unpublished(account);
        let access = access::describe(client, id::name(id), account, &access::list_keys(client, id).await?);
        account.put("access", access);
        Ok(())
    }
}
