//! `azurerm_container_registry`.

use std::net::Ipv4Addr;

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{VERSION, replications};
use crate::{
    Client,
    arm::{
        self, Arm, Steps,
        fields::{self, Identities},
        ids, vault_key,
    },
};

pub(super) static ARM: Arm = Arm::new(&ids::CONTAINER_REGISTRY, VERSION).patched();

/// Azure drops a `/32`.
static IP_RANGE: Format = Format::new(
    "an IPv4 address or range, such as 203.0.113.0/24",
    |text| {
        let (address, prefix) = text.split_once('/').unwrap_or((text, "32"));
        address.parse::<Ipv4Addr>().is_ok() && prefix.parse::<u8>().is_ok_and(|bits| bits <= 32)
    },
    &["203.0.113.0/24", "198.51.100.7/32"],
)
.same_if(|a, b| a.trim_end_matches("/32") == b.trim_end_matches("/32"))
.read_as(|text| if text.contains('/') { text.to_owned() } else { format!("{text}/32") });

fn premium(field: Field) -> Field {
    field.only_when("sku", &["Premium"])
}

fn status(name: &'static str, at: &'static str) -> Field {
    boolean(name).at(at).sent_as(codec::flag("enabled", "disabled"))
}

fn network() -> [Field; 5] {
    let ip_rule = Block::new([
        string("action").required().one_of(&["Allow"]).doc("What happens to its requests."),
        string("ip_range").required().format(&IP_RANGE).at("value").doc("The addresses."),
    ]);
    let rules = Block::new([
        string("default_action").default("Allow").one_of(&["Allow", "Deny"]).doc("What happens where no rule applies."),
        block_set("ip_rule", ip_rule)
            .optional_computed()
            .as_attribute()
            .key(&["ip_range"])
            .at("ipRules")
            .always_sent()
            .doc("The addresses that have access. Set it to `[]` to remove all."),
    ]);
    [
        premium(fields::enabled("public_network_access_enabled").default(true).at("publicNetworkAccess"))
            .doc("Whether it can be reached other than by a private endpoint."),
        premium(block("network_rule_set", rules).optional_computed().as_attribute())
            .follows(&["sku"])
            .absent_means(Value::List(Vec::new()))
            .when_removed(json!({"defaultAction": "Allow", "ipRules": []}))
            .doc("The firewall. Set it to `[]` to open it."),
        string("network_rule_bypass_option")
            .default("AzureServices")
            .one_of(&["AzureServices", "None"])
            .at("networkRuleBypassOptions")
            .doc("Whether trusted Azure services pass the firewall."),
        premium(boolean("data_endpoint_enabled").always_sent()).doc("Whether layers are served from hosts of its own."),
        string_set("data_endpoint_host_names")
            .computed()
            .follows(&["data_endpoint_enabled", "georeplications"])
            .doc("Those hosts."),
    ]
}

fn policies() -> [Field; 6] {
    let retention = Codec::new(
        |days| Ok(if days == 0 { json!({"status": "disabled"}) } else { json!({"status": "enabled", "days": days}) }),
        |policy| Some(if policy.text("status")? == "enabled" { policy.at("days").clone() } else { 0.into() }),
    );
    let enabled = || status("enabled", "status").default(false).doc("Whether the policy applies.");
    let days = integer("days")
        .default(7)
        .between(1, 365)
        // Azure is not told the days of a policy that is off.
        .read_by(|policy, held| {
            (policy.at("status") == "enabled").then(|| policy.at("days").clone()).or(Some(held.get("days").to_json()))
        })
        .doc("For how many days.");
    [
        premium(status("quarantine_policy_enabled", "quarantinePolicy.status").always_sent())
            .doc("Whether a new image is held back until it is released."),
        premium(status("export_policy_enabled", "exportPolicy.status").default(true))
            .only_when("public_network_access_enabled", &["false"])
            .doc("Whether artifacts can be copied out of it."),
        premium(status("trust_policy_enabled", "trustPolicy.status").default(false))
            .doc("Whether it holds images signed by Docker Content Trust."),
        premium(integer("retention_policy_in_days").between(0, 365).at("retentionPolicy").sent_as(retention))
            .when_removed(json!({"status": "disabled"}))
            .doc("After how many days a manifest without tags is deleted."),
        block("trust_policy", Block::new([enabled()]))
            .as_attribute()
            .stands_for("trust_policy_enabled", |policy| policy.flag("enabled").into())
            .tried_with("sku", "Premium")
            .doc("The earlier form of `trust_policy_enabled`."),
        block("retention_policy", Block::new([days, enabled()]))
            .as_attribute()
            .stands_for("retention_policy_in_days", |policy| {
                if policy.flag("enabled") { policy.at("days").as_i64().unwrap_or(7).into() } else { Value::Null }
            })
            .tried_with("sku", "Premium")
            .tried_with("retention_policy.enabled", true)
            .doc("The earlier form of `retention_policy_in_days`."),
    ]
}

fn settings() -> [Field; 5] {
    let key = Block::new(under(
        "keyVaultProperties",
        [
            string("key_vault_key_id").required().format(&vault_key::ID).at("keyIdentifier").doc("The key."),
            string("identity_client_id")
                .required()
                .format(&format::UUID)
                .at("identity")
                .doc("The client ID of the one of its identities that reads the key."),
        ],
    ));
    [
        string("login_server").computed().doc("The host to which clients sign in."),
        boolean("admin_enabled").default(false).at("adminUserEnabled").doc("Whether it has an admin user."),
        boolean("anonymous_pull_enabled")
            .only_when("sku", &["Standard", "Premium"])
            .always_sent()
            .doc("Whether anyone may pull."),
        premium(fields::enabled("zone_redundancy_enabled").default(false).replaces().at("zoneRedundancy"))
            .doc("Whether it spans zones."),
        premium(block("encryption", key.marked_by("status", "enabled")).optional_computed().as_attribute())
            .when_removed(json!({"status": "disabled"}))
            .doc("A key of your own for its content."),
    ]
}

pub(super) fn declaration() -> Block {
    let name = fields::name().matches("^[a-zA-Z0-9]{5,50}$", "5 to 50 letters and digits");
    let admin = |name, at| string(name).computed().at(at).follows(&["admin_enabled"]);
    fields::located(name.example("one${n}").example("two${n}"))
        .and([
            string("sku").required().one_of(&["Basic", "Standard", "Premium"]).at("sku.name").doc("The service tier."),
            fields::identity(Identities::SystemAndUser),
            premium(replications::field()),
            admin("admin_username", "credentials.username").doc("The admin user's name."),
            admin("admin_password", "credentials.passwords[0].value").sensitive().doc("The admin user's password."),
        ])
        .and(under("properties", settings().into_iter().chain(network()).chain(under("policies", policies()))))
        .rule(replications::check)
}

pub(super) fn resource() -> Resource<Client> {
    // Earlier versions differ in names of SKUs that no longer exist: the next read sets the right one.
    arm::resource("A container registry.", declaration(), Registry)
        .replacing_loses("all its images")
        .upgrade(|_| {})
        .upgrade(|_| {})
}

struct Registry;

#[async_trait]
impl Steps for Registry {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn fetch(&self, client: &Client, call: &Call, id: &str) -> Result<Option<Json>> {
        let route = format!("{id}/{}", replications::AT);
        let list = || client.list_unless_gone(&route, VERSION);
        let (registry, listed) = tokio::join!(client.get(id, VERSION), list());
        let Some(mut registry) = registry? else { return Ok(None) };
        let listed = match listed? {
            Some(listed) => listed,
            None => ARM.once_visible(id, list).await?,
        };
        let home = registry.text("location").or(call.text("location")).unwrap_or_default();
        registry.put(replications::AT, replications::abroad(listed, home));
        Ok(Some(registry))
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, registry: &mut Json) -> Result<()> {
        if registry.items(replications::AT).iter().any(replications::has_failed) {
            call.mark_failed();
        }
        add_credentials(client, call, id, registry).await
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let copies = body.take_at(replications::AT);
        if body.at("identity").is_null() {
            body.put("identity.type", "None");
        }
        ARM.create(client, call, id, body).await?;
        replications::write(client, id, &[], copies.items("")).await
    }

    /// The tier goes up to Premium before what needs it is added, and down after that is gone.
    async fn update(&self, client: &Client, call: &mut Call, id: &str, mut live: Json, mut wanted: Json) -> Result<()> {
        let (old_copies, new_copies) = (live.take_at(replications::AT), wanted.take_at(replications::AT));
        let sku = call.required("sku")?;
        let (is_premium, was_premium) = (sku == "Premium", live.at("sku.name") == "Premium");
        let tier = (wanted.at("sku") != live.at("sku")).then(|| json!({"sku": {"name": sku}}));
        let held = if is_premium { json!({"name": sku}) } else { live.at("sku").clone() };
        live.put("sku", held.clone());
        wanted.put("sku", held);
        if !is_premium && !was_premium {
            wanted.take_at("properties.networkRuleSet");
        }

        if let Some(tier) = tier.as_ref().filter(|_| is_premium) {
            client.patch(id, VERSION, tier).await?;
        }
        ARM.update(client, call, id, live, wanted).await?;
        replications::write(client, id, old_copies.items(""), new_copies.items("")).await?;
        if let Some(tier) = tier.as_ref().filter(|_| !is_premium) {
            client.patch(id, VERSION, tier).await?;
        }
        Ok(())
    }
}

pub(super) async fn add_credentials(client: &Client, call: &mut Call, id: &str, registry: &mut Json) -> Result<()> {
    if !registry.flag("properties.adminUserEnabled") {
        registry.put("credentials", json!({"username": "", "passwords": [{"value": ""}]}));
        return Ok(());
    }
    match client.ask(&format!("{id}/listCredentials"), VERSION).await {
        Err(refusal) if refusal.is_forbidden() || refusal.is(&["ScopeLocked"]) => {
            let detail = format!("admin_username and admin_password were not refreshed. {}", refusal.error.detail);
            call.warn("The registry's credentials could not be read", detail);
        }
        outcome => registry.put("credentials", outcome?),
    }
    Ok(())
}
