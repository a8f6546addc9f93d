//! `azurerm_storage_account`.
//!
//! Its document is the account, with the properties of each service under `services` and its keys under `access`.

mod access;
mod endpoints;
mod kind;
mod lifecycle;
mod lookup;
mod security;
mod services;

pub(super) use lookup::data_source;
use tfkeel_sdk::prelude::*;

use super::{ACCOUNT_NAME, network_rules};
use crate::{
    Client,
    arm::{
        self,
        fields::{self, Identities},
        ids,
    },
};

fn features() -> [Field; 7] {
    [
        string("access_tier")
            .optional_computed()
            .one_of(&["Hot", "Cool", "Cold", "Premium", "Smart"])
            .only_when("account_kind", kind::TIERED)
            .follows(&["account_kind"])
            .doc("The default tier of blobs; `Hot` in a new account."),
        boolean("is_hns_enabled")
            .default(false)
            .replaces()
            .only_when("account_kind", &["StorageV2", "BlobStorage", "BlockBlobStorage"])
            .doc("Whether it has a hierarchical namespace, for Data Lake Storage."),
        boolean("nfsv3_enabled")
            .default(false)
            .replaces()
            .only_when("is_hns_enabled", &["true"])
            .only_when("account_kind", &["StorageV2", "BlockBlobStorage"])
            .at("isNfsV3Enabled")
            .doc("Whether blobs can be mounted by NFS 3."),
        boolean("sftp_enabled").default(false).at("isSftpEnabled").doc("Whether blobs can be reached by SFTP."),
        boolean("local_user_enabled").default(true).at("isLocalUserEnabled").doc("Whether local users may sign in."),
        fields::enabled("large_file_share_enabled")
            .optional_computed()
            .replaces_if(|old, _| old.as_bool() == Some(true))
            .only_when("account_kind", &["StorageV2", "FileStorage"])
            .at("largeFileSharesState")
            .doc("Whether shares may grow to 100 TiB. Turning it off replaces the account."),
        boolean("cross_tenant_replication_enabled")
            .default(false)
            .formerly_default(true)
            .at("allowCrossTenantReplication")
            .doc("Whether objects may be replicated to another tenant."),
    ]
}

fn network() -> [Field; 5] {
    let domain = Block::new([
        string("name").required().example("one.example.test").example("two.example.test").doc("The host name."),
        boolean("use_subdomain")
            .default(false)
            .at("useSubDomainName")
            .never_returned()
            .doc("Whether Azure verifies the name by its `asverify` record."),
    ]);
    let routing = Block::new([
        string("choice")
            .default("MicrosoftRouting")
            .one_of(&["MicrosoftRouting", "InternetRouting"])
            .at("routingChoice")
            .doc("The network that carries the traffic of the usual endpoints."),
        boolean("publish_internet_endpoints").default(false).doc("Whether it has endpoints routed by the internet."),
        boolean("publish_microsoft_endpoints").default(false).doc("Whether it has endpoints routed by Microsoft."),
    ]);
    // Without them in the configuration, the lists stay as they are.
    let rules = network_rules::rules()
        .adjust("ip_rules", Field::optional_computed)
        .adjust("virtual_network_subnet_ids", Field::optional_computed);
    [
        fields::enabled("public_network_access_enabled")
            .default(true)
            .at("publicNetworkAccess")
            .sent_as(codec::Codec::new(
                |on| Ok(if on == true { "Enabled" } else { "Disabled" }.into()),
                // There is a third word, for access through a security perimeter.
                |sent| Some((!sent.as_str()?.eq_ignore_ascii_case("Disabled")).into()),
            ))
            .doc("Whether it can be reached other than by a private endpoint."),
        string("dns_endpoint_type")
            .default("Standard")
            .one_of(&["Standard", "AzureDnsZone"])
            .replaces()
            .doc("The domain of its endpoints."),
        block("custom_domain", domain).when_removed(json!({"name": ""})).doc("A host name of your own for blobs."),
        block("routing", routing)
            .optional_computed()
            .zero_differs()
            .at("routingPreference")
            .doc("How traffic reaches it."),
        block("network_rules", rules)
            .optional_computed()
            .at("networkAcls")
            .read_by(|account, held| {
                let rules = account.at(network_rules::AT);
                (held.has("network_rules") || !network_rules::are_initial(rules)).then(|| rules.clone())
            })
            .doc("The firewall. Use either this or `azurerm_storage_account_network_rules`."),
    ]
}

fn declaration() -> Block {
    let name = fields::name().format(&ACCOUNT_NAME).example("one${n}").example("two${n}");
    fields::located(name.doc("The name, which is unique in all of Azure."))
        .and([fields::edge_zone(), fields::identity(Identities::SystemAndUserUnspaced)])
        .and(kind::fields())
        .and(under("properties", features().into_iter().chain(network()).chain(security::fields())))
        .and(under("services", services::fields()))
        .and(under("access", access::fields()))
        .and(endpoints::fields())
        .formerly("enable_https_traffic_only", "https_traffic_only_enabled")
        .rule(kind::check)
        .rule(|config, report| {
            for (key, _) in config.get("tags").entries().filter(|(key, _)| key.chars().count() > 128) {
                report.error("tags", format!("has a key of {} characters. Use at most 128.", key.chars().count()));
            }
        })
}

pub(super) fn resource() -> Resource<Client> {
    arm::resource("A storage account.", declaration(), lifecycle::Account)
        .timeouts(Timeouts::minutes(60, 5, 60, 60))
        .replacing_loses("all its blobs, files, queues and tables, and its keys")
        .identity(ids::STORAGE_ACCOUNT.identity())
        .upgrade(|state| {
            let sku = state.take_at("account_type");
            if let Some((tier, replication)) = sku.as_str().and_then(|sku| sku.split_once('_')) {
                state.put("account_tier", tier);
                state.put("account_replication_type", replication);
            }
        })
        // Version 2 added an attribute that has gone again.
        .upgrade(|_| {})
        .upgrade(|state| {
            if let allowed @ Json::Bool(_) = state.take_at("allow_blob_public_access") {
                state.put("allow_nested_items_to_be_public", allowed);
            }
        })
        .upgrade(|state| {
            if state.at("cross_tenant_replication_enabled").is_null() {
                state.put("cross_tenant_replication_enabled", true);
            }
        })
}
