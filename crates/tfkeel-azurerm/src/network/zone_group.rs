//! A private endpoint's `private_dns_zone_group`, which is a resource below the endpoint, under a name of the user's.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{VERSION, network_named};
use crate::{
    Client,
    arm::{fields, id, ids},
    client::Progress,
};

/// Where the endpoint's document has the group.
pub(super) const AT: &str = "zoneGroup";
pub(super) const BLOCK: &str = "private_dns_zone_group";

const COLLECTION: &str = "privateDnsZoneGroups";
const CONFIGS: &str = "properties.privateDnsZoneConfigs";
const ZONE: &str = "properties.privateDnsZoneId";

pub(super) fn fields() -> [Field; 2] {
    let config = Codec::new(
        |zone| {
            Ok(json!({"name": id::name(zone.as_str().unwrap_or_default()), "properties": {"privateDnsZoneId": zone}}))
        },
        |config| config.text(ZONE).map(Json::from),
    );
    let group = Block::new([
        network_named(string("name")).required().format(&fields::NAME).doc("The group's name."),
        string_list("private_dns_zone_ids")
            .required()
            .unordered()
            .format(ids::PRIVATE_DNS_ZONE.format())
            .at(CONFIGS)
            .sent_as(codec::each(config))
            .doc("The zones."),
        string("id").computed().follows(&["name"]).doc("The group's ID."),
    ]);
    let record_set = Block::new([
        string("name").at("recordSetName").doc("The name within the zone."),
        string("type").at("recordType").doc("The type of its records."),
        string("fqdn").doc("The whole name."),
        integer("ttl").doc("How many seconds it may be cached."),
        string_list("ip_addresses").doc("The addresses."),
    ]);
    let configs = Block::new([
        string("name").doc("The entry's name."),
        string("id").doc("The entry's ID."),
        string("private_dns_zone_id").format(ids::PRIVATE_DNS_ZONE.format()).at(ZONE).doc("The zone."),
        blocks("record_sets", record_set.map_fields(Field::computed))
            .at("properties.recordSets")
            .doc("The records that Azure keeps in it."),
    ]);
    [
        block(BLOCK, group).at(AT).doc("The private DNS zones in which Azure keeps the endpoint's records."),
        blocks("private_dns_zone_configs", configs.map_fields(Field::computed))
            .computed()
            .follows(&[BLOCK])
            .read_by(|endpoint, _| Some(endpoint.at(AT).items(CONFIGS).into()))
            .doc("What the group has put into each zone."),
    ]
}

/// The group of `endpoint`, which can have only one; null if it has none.
pub(super) async fn fetch(client: &Client, endpoint: &str) -> Result<Json> {
    let groups = client.list_unless_gone(&format!("{endpoint}/{COLLECTION}"), VERSION).await?;
    Ok(groups.into_iter().flatten().next().unwrap_or_default())
}

fn id_of(endpoint: &str, group: &Json) -> Result<String> {
    id::child(endpoint, COLLECTION, group.text("name").unwrap_or_default())
}

/// Gives `group` and its entries their IDs; the specification has none for an entry.
pub(super) fn identify(endpoint: &str, group: &mut Json) {
    let Ok(id) = id_of(endpoint, group) else { return };
    for config in group.at_mut(CONFIGS).and_then(Json::as_array_mut).into_iter().flatten() {
        config.put("id", config.text("name").map(|name| format!("{id}/privateDnsZoneConfigs/{name}")));
    }
    group.put("id", id);
}

/// The entry of `group` for the zone of `config`.
fn entry_like<'a>(group: &'a Json, config: &Json) -> Option<&'a Json> {
    let zone = config.text(ZONE)?;
    group.items(CONFIGS).iter().find(|other| other.text(ZONE).is_some_and(|other| id::same(zone, other)))
}

/// Turns the group `live` into `wanted`. Either may be null.
pub(super) async fn write(client: &Client, endpoint: &str, live: &Json, wanted: &Json) -> Result<()> {
    if live == wanted && Progress::of(live) != Progress::Failed {
        return Ok(());
    }
    let has_more = |one: &Json, other| one.items(CONFIGS).iter().any(|config| entry_like(other, config).is_none());
    let is_same_group = live.text("name").zip(wanted.text("name")).is_some_and(|(old, new)| id::same(old, new));
    // Azure adds zones to a group and removes them, but does not exchange one for another.
    let stays = is_same_group && !(has_more(live, wanted) && has_more(wanted, live));
    if !stays && !live.is_null() {
        client.delete(&id_of(endpoint, live)?, VERSION).await?;
    }
    if wanted.is_null() {
        return Ok(());
    }
    // An entry keeps the name that a policy or the portal gave it.
    let entry = |config: &Json| {
        let name = entry_like(live, config).unwrap_or(config).at("name");
        json!({"name": name, "properties": {"privateDnsZoneId": config.at(ZONE)}})
    };
    let mut body = Json::Null;
    body.put(CONFIGS, wanted.items(CONFIGS).iter().map(entry).collect::<Json>());
    client.put(&id_of(endpoint, wanted)?, VERSION, &body).await
}
