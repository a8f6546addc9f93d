//! `azurerm_private_endpoint`.
//!
//! Azure has one list for manual connections and one for the others. The declaration sees neither, but `connection`.

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::{VERSION, network_named, zone_group};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
    client::Progress,
};

static ARM: Arm = Arm::new(&ids::PRIVATE_ENDPOINT, VERSION);

const CONNECTION: &str = "connection";
const AUTOMATIC: &str = "properties.privateLinkServiceConnections";
const MANUAL: &str = "properties.manualPrivateLinkServiceConnections";
const SERVICE: &str = "properties.privateLinkServiceId";
const INTERFACE: &str = "properties.networkInterfaces[0].id";
/// The codes with which a create fails while the service that it connects to is busy.
const BUSY: [&str; 2] = ["RetryableError", "StorageAccountOperationInProgress"];

static ALIAS: Format = Format::new(
    "an alias that ends in .azure.privatelinkservice",
    |text| text.ends_with(".azure.privatelinkservice"),
    &["one.westeurope.azure.privatelinkservice", "two.westeurope.azure.privatelinkservice"],
)
.any_case();

pub(super) fn resource() -> Resource<Client> {
    let dns = [string("fqdn").doc("The name."), string_list("ip_addresses").doc("The addresses that it must give.")];
    let interface = [string("id").doc("Its ID."), string("name").doc("Its name.")];
    let properties = [
        fields::reference("subnet_id", &ids::SUBNET)
            .required()
            .replaces()
            .at("subnet")
            .doc("The subnet that its addresses are from."),
        string("custom_network_interface_name").replaces().doc("The name of the network interface that Azure makes."),
        blocks("ip_configuration", fixed_address())
            .key(&["name"])
            .unordered()
            .at("ipConfigurations")
            .doc("Addresses of your choice. Without any, Azure chooses."),
        blocks("custom_dns_configs", Block::new(dns.map(Field::computed)))
            .computed()
            .follows(&[zone_group::BLOCK])
            .doc("The records that a DNS server of your own needs."),
        blocks("network_interface", Block::new(interface.map(Field::computed)))
            .computed()
            .read_by(|endpoint, _| {
                endpoint.text(INTERFACE).map(|id| json!([{"id": id::canonical(id), "name": id::name(id)}]))
            })
            .doc("The network interface that Azure has made."),
    ];
    let fields = fields::located(network_named(fields::name()))
        .and([block("private_service_connection", connection()).required().at(CONNECTION).doc("What it leads to.")])
        .and(under("properties", properties))
        .and(zone_group::fields());
    arm::resource("An address in a subnet that leads to a service.", fields, PrivateEndpoint)
        .timeouts(Timeouts::minutes(60, 5, 60, 60))
        .identity(ARM.kind.identity())
}

fn connection() -> Block {
    let fixed = [
        network_named(string("name")).required().doc("The connection's name."),
        boolean("is_manual_connection").required().at("isManual").doc("Whether the service's owner must approve it."),
        string("private_connection_resource_id")
            .format(&id::ANY)
            .at(SERVICE)
            .read_by(|it, _| it.text(SERVICE).filter(|service| !(ALIAS.accepts)(service)).map(Json::from))
            .doc("The ID of the service."),
        string("private_connection_resource_alias")
            .format(&ALIAS)
            .at(SERVICE)
            .read_by(|it, _| it.text(SERVICE).filter(|service| (ALIAS.accepts)(service)).map(Json::from))
            .doc("The alias of a private link service."),
        string_list("subresource_names")
            .format(&format::ANY_CASE)
            .matches(
                "^([a-zA-Z0-9][a-zA-Z0-9_.-]{1,61}[a-zA-Z0-9])?$",
                "3 to 63 letters, digits, underscores, periods and hyphens, with a letter or digit first and last",
            )
            .always_sent()
            .at("properties.groupIds")
            .doc("The parts of the service, such as `blob` or `vault`."),
    ];
    let others = [
        string("request_message")
            .format(&format::NOT_BLANK)
            .length(1, 140)
            .only_when("is_manual_connection", &["true"])
            .required_when("is_manual_connection", &["true"])
            .at("properties.requestMessage")
            .read_by(|it, _| it.flag("isManual").then(|| it.at("properties.requestMessage").clone()))
            .doc("What the owner is told when asked to approve it."),
        string("private_ip_address").computed().at("address").doc("The endpoint's first address."),
    ];
    Block::new(fixed.map(Field::replaces))
        .and(others)
        .exactly_one_of(&["private_connection_resource_id", "private_connection_resource_alias"])
}

fn fixed_address() -> Block {
    let fields = [
        network_named(string("name")).required().doc("The configuration's name."),
        string("private_ip_address")
            .required()
            .not_empty()
            .example("10.0.0.10")
            .example("10.0.0.11")
            .at("properties.privateIPAddress")
            .doc("The address."),
        string("subresource_name").format(&format::ANY_CASE).at("properties.groupId").doc("The part of the service."),
        string("member_name")
            .optional_computed()
            .format(&format::ANY_CASE)
            .at("properties.memberName")
            .doc("The member of that part; by default the one that has the part's name."),
    ];
    Block::new(fields.map(Field::replaces))
}

/// Moves the connection out of its list.
fn lift_connection(endpoint: &mut Json) {
    let Some(list) = [AUTOMATIC, MANUAL].into_iter().find(|list| !endpoint.items(list).is_empty()) else { return };
    let mut connection = endpoint.take_at(&format!("{list}[0]"));
    connection.put("isManual", list == MANUAL);
    endpoint.put(CONNECTION, connection);
}

/// Turns the declaration's document into Azure's, and gives the zone group that it held.
fn unfold(endpoint: &mut Json) -> Json {
    let mut connection = endpoint.take_at(CONNECTION);
    if !connection.is_null() {
        let list = if connection.take_at("isManual") == true { MANUAL } else { AUTOMATIC };
        endpoint.put(list, [&[connection], endpoint.items(list)].concat());
    }
    endpoint.take_at(zone_group::AT)
}

struct PrivateEndpoint;

#[async_trait]
impl Steps for PrivateEndpoint {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// A Cosmos DB account takes one change of its connections at a time.
    fn locks(&self, call: &Call, id: &str) -> Vec<String> {
        let service = call.text("private_service_connection.0.private_connection_resource_id");
        let account = service.filter(|id| id.to_lowercase().contains("/microsoft.documentdb/databaseaccounts/"));
        account.into_iter().chain([id]).map(id::canonical).collect()
    }

    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        let Some(mut endpoint) = ARM.fetch(client, id).await? else { return Ok(None) };
        lift_connection(&mut endpoint);
        endpoint.put(zone_group::AT, zone_group::fetch(client, id).await?);
        Ok(Some(endpoint))
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, endpoint: &mut Json) -> Result<()> {
        if let Some(group) = endpoint.at_mut(zone_group::AT) {
            ARM.note_failure(call, group);
            zone_group::identify(id, group);
        }
        let Some(interface) = endpoint.text(INTERFACE).filter(|id| ids::NETWORK_INTERFACE.matches(id)) else {
            return Ok(());
        };
        // A role for endpoints need not cover network interfaces. The stored address then stays.
        let interface = match client.find(client.request(Method::GET, interface, VERSION)?).await {
            Err(refusal) if refusal.is_forbidden() => return Ok(()),
            found => found?.unwrap_or_default(),
        };
        if let Some(connection) = endpoint.at_mut(CONNECTION) {
            connection.put("address", interface.text("properties.ipConfigurations[0].properties.privateIPAddress"));
        }
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let group = unfold(&mut body);
        for address in body.at_mut("properties.ipConfigurations").and_then(Json::as_array_mut).into_iter().flatten() {
            if let (None, Some(part)) = (address.text("properties.memberName"), address.text("properties.groupId")) {
                address.put("properties.memberName", part.to_owned());
            }
        }
        ARM.refuse_existing(client, id).await?;
        let mut backoff = Backoff::default();
        while let Err(failure) = ARM.put_new(client, call, id, &body).await {
            let is_busy = BUSY.iter().any(|code| failure.detail.contains(&format!("{code}:")));
            if !is_busy || backoff.pause("the service to take the connection").await.is_err() {
                return Err(failure);
            }
        }
        zone_group::write(client, id, &Json::Null, &group).await
    }

    async fn update(&self, client: &Client, _: &mut Call, id: &str, mut live: Json, mut wanted: Json) -> Result<()> {
        let (live_group, group) = (unfold(&mut live), unfold(&mut wanted));
        if live != wanted || Progress::of(&live) == Progress::Failed {
            client.put(id, VERSION, &wanted).await?;
        }
        zone_group::write(client, id, &live_group, &group).await
    }

    /// The group goes first, and takes its records with it.
    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        zone_group::write(client, id, &zone_group::fetch(client, id).await?, &Json::Null).await?;
        ARM.delete(client, id).await
    }
}
