//! The data sources `azurerm_dns_zone` and `azurerm_private_dns_zone`, which can do without a resource group.

use tfkeel_sdk::prelude::*;

use super::{PRIVATE_VERSION, PUBLIC_VERSION, zone};
use crate::{
    Client,
    arm::{self, Arm, Steps, id, ids},
    network::looked_up,
};

const GROUP: &str = "resource_group_name";
const GROUPS_VERSION: &str = "2023-07-01";

pub(super) fn public() -> DataSource<Client> {
    let fields = with_optional_group(looked_up(zone::public_fields(), "azurerm_dns_zone"));
    let search = Search { arm: Arm::new(&ids::DNS_ZONE, PUBLIC_VERSION), is_private: false };
    arm::data_source("An existing zone of the public DNS.", fields, search)
}

pub(super) fn private() -> DataSource<Client> {
    let fields = with_optional_group(looked_up(zone::private_fields(), "azurerm_private_dns_zone"))
        .adjust("tags", |tags| tags.optional_computed().doc("Its tags. They do not narrow the search."));
    let search = Search { arm: Arm::new(&ids::PRIVATE_DNS_ZONE, PRIVATE_VERSION), is_private: true };
    arm::data_source("An existing private DNS zone.", fields, search)
}

fn with_optional_group(fields: Block) -> Block {
    fields.adjust(GROUP, |group| group.optional_computed().doc("Its resource group. Without it, all are searched."))
}

struct Search {
    arm: Arm,
    is_private: bool,
}

impl Search {
    async fn group_of_zone(&self, client: &Client, call: &mut Call) -> Result<String> {
        let (name, subscription) = (call.required("name")?, ids::SUBSCRIPTION.build(&[client.subscription_id()])?);
        let collection = if self.is_private { "privateDnsZones" } else { "dnsZones" };
        let route = format!("{subscription}/providers/Microsoft.Network/{collection}");
        let zones = client.list(&route, self.arm.version).await?;
        let groups: Vec<&str> = (zones.iter().filter_map(|zone| self.arm.kind.parts(zone.text("id")?)))
            .filter(|parts| parts.get("name").is_some_and(|found| id::same(found, name)))
            .filter_map(|parts| parts.get(GROUP))
            .collect();
        let Some(first) = groups.first().copied() else {
            return Err(self.arm.missing(&format!("zone {name:?} in {subscription}")));
        };
        if groups.len() > 1 {
            let (summary, all) = ("Several zones have this name", groups.join(", "));
            let detail = format!("{name} is in the resource groups {all}. Set {GROUP} to choose one.");
            if !self.is_private {
                return Err(Error::new(summary, detail).at("name"));
            }
            call.warn(summary, format!("{detail} For now the first is used."));
        }
        if !self.is_private {
            return Ok(first.to_owned());
        }
        // The listing has the group's name in lower case. Not everyone may read the group itself.
        let group = client.get(&id::child(&subscription, "resourceGroups", first)?, GROUPS_VERSION).await;
        let group = group.ok().flatten().unwrap_or_default();
        Ok(group.text("name").filter(|spelt| id::same(spelt, first)).unwrap_or(first).to_owned())
    }
}

#[async_trait]
impl Steps for Search {
    fn arm(&self) -> &Arm {
        &self.arm
    }

    async fn id(&self, client: &Client, call: &mut Call) -> Result<String> {
        if call.text(GROUP).is_none() {
            let group = self.group_of_zone(client, call).await?;
            call.set(GROUP, group);
        }
        self.arm.id(client, call)
    }
}
