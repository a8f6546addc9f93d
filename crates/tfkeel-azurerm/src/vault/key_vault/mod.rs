//! `azurerm_key_vault`, and its data source.

mod contacts;
mod lifecycle;
mod network;
mod soft_delete;

use tfkeel_sdk::prelude::*;

use super::{ARM, policy};
use crate::{
    Client,
    arm::{self, fields},
};

const RBAC: &str = "rbac_authorization_enabled";
const FORMER_RBAC: &str = "enable_rbac_authorization";

static NAME: Format = Format::new(
    "3 to 24 letters, digits and single hyphens, with a letter first and no hyphen last",
    |text| {
        let is_word = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (3..=24).contains(&text.len()) && text.starts_with(char::is_alphabetic) && text.split('-').all(is_word)
    },
    &[],
)
.any_case();

/// The fields that the data source has too.
fn shared() -> Block {
    let access = |name, doc| boolean(name).always_sent().doc(doc);
    let properties = [
        string("sku_name")
            .required()
            .one_of(&["standard", "premium"])
            .at("sku.name")
            .doc("The tier. `premium` can keep keys in hardware."),
        string("tenant_id").required().format(&format::UUID).doc("The tenant whose principals can use it."),
        blocks("access_policy", policy::fields())
            .optional_computed()
            .as_attribute()
            .at_most(1024)
            .key(&["object_id"])
            .at("accessPolicies")
            .doc("All access policies; `[]` removes them. Leave it out to use `azurerm_key_vault_access_policy`."),
        access("enabled_for_deployment", "Whether virtual machines may fetch certificates from it."),
        access("enabled_for_disk_encryption", "Whether disk encryption may fetch secrets and unwrap keys."),
        access("enabled_for_template_deployment", "Whether template deployments may fetch secrets."),
        boolean(RBAC)
            .optional_computed()
            .at("enableRbacAuthorization")
            .absent_means(false)
            .doc("Whether roles, and not access policies, decide who may use it."),
        fields::enabled("public_network_access_enabled")
            .default(true)
            .at("publicNetworkAccess")
            .doc("Whether it can be reached other than by private endpoints."),
        boolean(soft_delete::PROTECTION)
            .at("enablePurgeProtection")
            .omitted_at_default()
            .doc("Whether what is deleted must wait out its retention. It cannot be turned off again."),
        network::acls(),
        string("vault_uri").computed().doc("The URL of its keys, secrets and certificates."),
    ];
    fields::located(fields::name().format(&NAME).doc("The name, which no other vault in the cloud has."))
        .and(under("properties", properties))
}

pub(super) fn resource() -> Resource<Client> {
    let retention = integer(soft_delete::RETENTION)
        .default(soft_delete::USUAL_RETENTION)
        .between(7, 90)
        .at(soft_delete::SENT_RETENTION)
        .omitted_at_default()
        .doc("For how many days what is deleted can be recovered. It can be set only once.");
    let once = "Azure lets it be set only once, so a later change is refused at plan.";
    let fields = shared()
        .and([retention, contacts::field()])
        .formerly(FORMER_RBAC, RBAC)
        .adjust(soft_delete::PROTECTION, |field| field.exempt(Law::Settles, once))
        .adjust(soft_delete::RETENTION, |field| field.exempt(Law::Settles, once))
        .adjust("location", |location| {
            location.exempt(Law::TextStaysText, "Spaces in a location mean nothing, and are left out of the name.")
        })
        .constant("properties.sku.family", "A")
        .constant(soft_delete::ENABLED, true);
    arm::resource("A key vault.", fields, lifecycle::Vault)
        .replacing_loses("its keys, secrets and certificates")
        .upgrade(spell_out_permissions)
        .upgrade(assume_usual_retention)
}

pub(super) fn data_source() -> DataSource<Client> {
    let former = boolean(FORMER_RBAC)
        .at("properties.enableRbacAuthorization")
        .deprecated(format!("Use `{RBAC}` instead."))
        .doc("Whether roles decide who may use it.");
    let fields = shared().without(&["network_acls"]).and(under("properties", [network::found_acls()])).and([former]);
    let fields = fields.map_fields(|field| match field.name {
        "name" => field.refers_to("azurerm_key_vault", "name"),
        "resource_group_name" => field,
        "access_policy" => field.computed().doc("Its access policies."),
        "public_network_access_enabled" => field.computed().absent_means(true),
        _ => field.computed(),
    });
    arm::data_source("An existing key vault.", fields, ARM)
}

/// The first schema had the permission `all`.
fn spell_out_permissions(state: &mut Json) {
    let Some(Json::Array(policies)) = state.at_mut("access_policy") else { return };
    for policy in policies {
        for (name, _, words) in policy::PERMISSIONS {
            if policy.items(name).iter().filter_map(Json::as_str).any(|word| word.eq_ignore_ascii_case("all")) {
                policy.put(name, words);
            }
        }
    }
}

fn assume_usual_retention(state: &mut Json) {
    if state.at(soft_delete::RETENTION).as_i64().unwrap_or(0) == 0 {
        state.put(soft_delete::RETENTION, soft_delete::USUAL_RETENTION);
    }
}
