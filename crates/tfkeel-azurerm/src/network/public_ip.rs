//! `azurerm_public_ip`.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{VERSION, looked_up};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, ids},
};

static ARM: Arm = Arm::new(&ids::PUBLIC_IP, VERSION);

/// The arguments in `dnsSettings`, each with its name there.
const DNS_SETTINGS: [(&str, &str); 3] = [
    ("domain_name_label", "domainNameLabel"),
    ("domain_name_label_scope", "domainNameLabelScope"),
    ("reverse_fqdn", "reverseFqdn"),
];

pub(super) fn resource() -> Resource<Client> {
    arm::resource("A public IP address.", arguments(), PublicIp).identity(ARM.kind.identity())
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = arguments()
        .without(&["domain_name_label_scope", "edge_zone", "public_ip_prefix_id", "sku_tier"])
        .adjust("zones", |zones| string_list("zones").doc(zones.doc));
    arm::data_source("An existing public IP address.", looked_up(fields, "azurerm_public_ip"), ARM)
}

fn arguments() -> Block {
    let sku = [
        string("sku")
            .default("Standard")
            .formerly_default("Basic")
            .one_of(&["Standard", "StandardV2", "Basic"])
            .example("Standard")
            .example("StandardV2")
            .at("name")
            .doc("The SKU. Azure makes no new `Basic` addresses."),
        string("sku_tier")
            .default("Regional")
            .one_of(&["Regional", "Global"])
            .only_when("sku", &["Standard"])
            .at("tier")
            .doc("`Global` is for load balancers across regions."),
    ];
    let properties = [
        string("allocation_method")
            .required()
            .one_of(&["Static", "Dynamic"])
            .example("Static")
            .exempt(Law::NothingIgnored, "Only a Basic address can be dynamic, and no new one can be made.")
            .at("publicIPAllocationMethod")
            .doc("Whether the address is fixed from the start. Only a `Basic` one can be `Dynamic`."),
        string("ip_version")
            .default("IPv4")
            .replaces()
            .one_of(&["IPv4", "IPv6"])
            .at("publicIPAddressVersion")
            .doc("The IP version."),
        integer("idle_timeout_in_minutes").default(4).between(4, 30).doc("How long an idle TCP connection is kept."),
        string("ddos_protection_mode")
            .default("VirtualNetworkInherited")
            .one_of(&["VirtualNetworkInherited", "Enabled", "Disabled"])
            .at("ddosSettings.protectionMode")
            .doc("Whether it has DDoS protection."),
        fields::reference("ddos_protection_plan_id", &ids::DDOS_PROTECTION_PLAN)
            .only_when("ddos_protection_mode", &["Enabled"])
            .at("ddosSettings.ddosProtectionPlan")
            .doc("The DDoS protection plan."),
        fields::reference("public_ip_prefix_id", &ids::PUBLIC_IP_PREFIX)
            .replaces()
            .at("publicIPPrefix")
            .doc("The prefix that it is taken from."),
        string_map("ip_tags")
            .replaces()
            .sent_as(ip_tags())
            .example(json!({"RoutingPreference": "Internet"}))
            .example(json!({"FirstPartyUsage": "/Sql"}))
            .doc("Azure's tags for the address, by type."),
        string("ip_address")
            .computed()
            .follows(&["allocation_method"])
            .doc("The address. A dynamic one has it once in use."),
    ];
    fields::located(fields::name())
        .and([fields::zones(), fields::edge_zone()])
        .and(under("sku", sku.map(Field::replaces)))
        .and(under("properties", properties))
        .and(under("properties.dnsSettings", dns_settings()))
}

fn dns_settings() -> [Field; 4] {
    [
        string("domain_name_label")
            .matches(
                "^[a-z][a-z0-9-]{1,61}[a-z0-9]$",
                "3 to 63 lower-case letters, digits and hyphens, with a letter first and no hyphen last",
            )
            .example("label-one")
            .example("label-two")
            .written_by(write_dns_settings)
            .doc("The first label of a DNS name that Azure gives it."),
        string("domain_name_label_scope")
            .one_of(&["NoReuse", "ResourceGroupReuse", "SubscriptionReuse", "TenantReuse"])
            .replaces_if(|old, _| !old.is_empty())
            .tried_with("domain_name_label", "label-one")
            .written_by(write_dns_settings)
            .doc("Adds a hash to that name, which is the same within this scope. It can be added in place."),
        string("reverse_fqdn")
            .written_by(write_dns_settings)
            .doc("The name that a reverse lookup of the address gives."),
        string("fqdn")
            .computed()
            .follows(&["domain_name_label", "domain_name_label_scope"])
            .absent_means("")
            .doc("The DNS name that Azure has given it."),
    ]
}

/// Azure refuses settings that are empty, or whose `fqdn` is that of the label before.
fn write_dns_settings(writing: Writing<'_>, address: &mut Json) -> Result<(), String> {
    address.take_at("properties.dnsSettings");
    for (ours, theirs) in DNS_SETTINGS {
        if let Some(text) = writing.siblings.text(ours) {
            address.put(&format!("properties.dnsSettings.{theirs}"), text);
        }
    }
    Ok(())
}

fn ip_tags() -> Codec {
    Codec::new(
        |plain| {
            Ok(plain
                .as_object()
                .into_iter()
                .flatten()
                .map(|(kind, tag)| json!({"ipTagType": kind, "tag": tag}))
                .collect())
        },
        |sent| sent.as_array()?.iter().map(|item| Some((item.text("ipTagType")?, item.at("tag").as_str()?))).collect(),
    )
}

struct PublicIp;

#[async_trait]
impl Steps for PublicIp {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// Not a rule of the configuration, since an address from 3.x is `Basic` without saying so.
    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        match (planning.planned.text("sku"), planning.planned.text("allocation_method")) {
            (Some("Basic"), _) if planning.prior.is_null() => {
                let detail = "sku is \"Basic\", which Azure has retired for new addresses. Use `Standard`.";
                Err(Error::new("Invalid sku", detail).at("sku"))
            }
            (Some(sku), Some("Dynamic")) if sku != "Basic" => {
                let detail =
                    format!("allocation_method is \"Dynamic\", which a {sku} address cannot be. Use `Static`.");
                Err(Error::new("Invalid allocation_method", detail).at("allocation_method"))
            }
            _ => Ok(()),
        }
    }
}
