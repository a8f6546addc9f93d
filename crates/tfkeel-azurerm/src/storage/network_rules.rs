//! An account's firewall, as a block of the account and as `azurerm_storage_account_network_rules`.

use std::net::Ipv4Addr;

use tfkeel_sdk::{codec::Codec, prelude::*, transport::http::Method};

use super::VERSION;
use crate::{
    Client,
    arm::{self, Arm, IdType, Steps, fields, id, ids},
};

pub(super) const AT: &str = "properties.networkAcls";

static ARM: Arm = Arm::new(&RULES, VERSION).child_of("storage_account_id", &ids::STORAGE_ACCOUNT);

/// The account's ID, in whose identity the name is called otherwise.
static RULES: IdType = IdType::new(
    "storage account",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{storage_account_name}",
    |id| RULES.matches(id),
);

static PUBLIC_RANGE: Format = Format::new(
    "a public IPv4 address, or a range with a prefix of at most /30",
    |text| {
        let (address, prefix) = text.split_once('/').unwrap_or((text, "0"));
        address.parse::<Ipv4Addr>().is_ok_and(|address| !address.is_private())
            && prefix.parse::<u8>().is_ok_and(|bits| bits <= 30 && bits.to_string() == prefix)
    },
    &["203.0.113.10", "198.51.100.0/24"],
);

/// Each element as a rule that allows it, under `key`.
fn allowed(key: &'static str) -> Codec {
    codec::each(Codec::new(move |plain| Ok(json!({key: plain, "action": "Allow"})), move |rule| rule.get(key).cloned()))
}

/// `bypass = []` is sent as `None`, since leaving it out would let Azure's services through.
fn bypass() -> Field {
    let none_if_empty =
        Codec::new(|words| Ok(if words == "" { "None".into() } else { words }), |sent| Some(sent.clone()));
    string_set("bypass")
        .optional_computed()
        .one_of(&["AzureServices", "Logging", "Metrics", "None"])
        .zero_differs()
        .always_returned()
        .sent_as(codec::joined(", ").then(none_if_empty))
        .read_by(|rules, held| {
            let is_held_empty = matches!(held.get("bypass"), Value::List(words) if words.is_empty());
            Some(if is_held_empty && rules.at("bypass") == "None" { "".into() } else { rules.at("bypass").clone() })
        })
        .doc("The traffic that passes whatever the rules say.")
}

pub(super) fn rules() -> Block {
    let private_link = Block::new([
        string("endpoint_resource_id").required().format(&id::ANY).at("resourceId").doc("The resource's ID."),
        string("endpoint_tenant_id")
            .optional_computed()
            .format(&format::UUID)
            .at("tenantId")
            .doc("The resource's tenant; by default the provider's."),
    ]);
    Block::new([
        string("default_action").required().one_of(&["Allow", "Deny"]).doc("What happens where no rule applies."),
        bypass(),
        string_set("ip_rules")
            .format(&PUBLIC_RANGE)
            .sent_as(allowed("value"))
            .always_sent()
            .doc("The public addresses that have access."),
        string_set("virtual_network_subnet_ids")
            .format(ids::SUBNET.format())
            .at("virtualNetworkRules")
            .sent_as(allowed("id"))
            .always_sent()
            .doc("The subnets that have access. Each needs a service endpoint for storage."),
        blocks("private_link_access", private_link)
            .key(&["endpoint_resource_id"])
            .unordered()
            .at("resourceAccessRules")
            .always_sent()
            .doc("The Azure resources that have access."),
    ])
}

/// Whether `rules` keep anyone out, or name anyone.
fn restricts(rules: &Json) -> bool {
    rules.text("defaultAction").is_some_and(|action| !action.eq_ignore_ascii_case("Allow"))
        || ["ipRules", "virtualNetworkRules"].iter().any(|list| !rules.items(list).is_empty())
}

/// Whether `rules` are those of a new account.
pub(super) fn are_initial(rules: &Json) -> bool {
    !restricts(rules)
        && ["ipv6Rules", "resourceAccessRules"].iter().all(|list| rules.items(list).is_empty())
        && rules.text("bypass").is_none_or(|bypass| bypass.eq_ignore_ascii_case("AzureServices"))
}

/// Gives the caller's tenant to each rule of `account` that needs one and has none.
pub(super) async fn fill_tenants(client: &Client, account: &mut Json) -> Result<()> {
    let rules = account.at_mut("properties.networkAcls.resourceAccessRules").and_then(Json::as_array_mut);
    for rule in rules.into_iter().flatten().filter(|rule| rule.text("tenantId").is_none()) {
        rule.put("tenantId", client.caller().await?.tenant_id);
    }
    Ok(())
}

pub(super) fn resource() -> Resource<Client> {
    let account = fields::parent_id("storage_account_id", &ids::STORAGE_ACCOUNT)
        .refers_to("azurerm_storage_account", "id")
        .doc("The storage account.");
    arm::resource("The firewall of a storage account.", rules().and([account]), NetworkRules)
        .timeouts(Timeouts::minutes(60, 5, 60, 60))
        // Rules that let everyone in cannot be told from none.
        .tried_with("default_action", "Deny")
        .identity(RULES.identity())
}

/// Its document is the account's `networkAcls`.
struct NetworkRules;

/// Lays `changes` over `rules`, and gives the PATCH that sets the result.
async fn patch(client: &Client, mut rules: Json, changes: Json) -> Result<Json> {
    if let (Some(rules), Json::Object(changes)) = (rules.as_object_mut(), changes) {
        rules.extend(changes);
    }
    let mut account = Json::Null;
    account.put(AT, rules);
    fill_tenants(client, &mut account).await.map(|()| account)
}

#[async_trait]
impl Steps for NetworkRules {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        let rules = |mut account: Json| Some(account.take_at(AT)).filter(Json::is_object).unwrap_or_else(|| json!({}));
        Ok(client.get(id, VERSION).await?.map(rules))
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, body: Json) -> Result<()> {
        let live = self.fetch(client, call, id).await?.ok_or_else(|| ARM.missing(id))?;
        if restricts(&live) {
            let detail = format!("{id} has network rules that are not in the state. Import them, by that ID.");
            return Err(Error::new("The network rules already exist", detail));
        }
        let request = client.request(Method::PATCH, id, VERSION)?.json(&patch(client, live.clone(), body).await?);
        match client.start(request).await {
            Ok(operation) => {
                call.created(id);
                operation.finish().await.map(drop)
            }
            Err(refusal) => {
                let has_changed = async || matches!(self.fetch(client, call, id).await, Ok(Some(now)) if now != live);
                if refusal.may_have_taken_effect && has_changed().await {
                    call.created(id);
                }
                Err(refusal.into())
            }
        }
    }

    async fn update(&self, client: &Client, _call: &mut Call, id: &str, live: Json, wanted: Json) -> Result<()> {
        client.patch(id, VERSION, &patch(client, live, wanted).await?).await
    }

    /// An account always has rules, so these go back to a new account's.
    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        let open = json!({"properties": {"networkAcls": {
            "defaultAction": "Allow", "bypass": "AzureServices",
            "ipRules": [], "resourceAccessRules": [], "virtualNetworkRules": [],
        }}});
        client.remove(client.request(Method::PATCH, id, VERSION)?.json(&open)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_and_wide_ranges_pass() {
        for good in ["203.0.113.10", "172.32.0.0/30", "0.0.0.0/0"] {
            assert!((PUBLIC_RANGE.accepts)(good), "{good}");
        }
        for bad in ["10.0.0.1", "172.16.0.0/24", "203.0.113.10/32", "203.0.113.0/+8", "203.0.113.0/", "2001:db8::1"] {
            assert!(!(PUBLIC_RANGE.accepts)(bad), "{bad}");
        }
    }
}
