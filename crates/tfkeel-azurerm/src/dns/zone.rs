//! `azurerm_dns_zone` and `azurerm_private_dns_zone`.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::{PRIVATE_VERSION, PUBLIC_VERSION};
use crate::{
    Client,
    arm::{self, Arm, Child, Steps, fields, id, ids},
};

const SOA: &[Child] = &[Child::new("soa", "SOA/@")];

static PUBLIC: Arm = Arm::new(&ids::DNS_ZONE, PUBLIC_VERSION).with_children(SOA);
static PRIVATE: Arm = Arm::new(&ids::PRIVATE_DNS_ZONE, PRIVATE_VERSION).with_children(SOA);

/// How long Resource Manager may go on counting a link that has been deleted.
const LINK_LAG: Duration = Duration::from_mins(5);

static MAILBOX: Format = Format::new(
    "2 to 34 labels with periods between them, each of 1 to 63 letters, digits, underscores and hyphens",
    |text| {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        let is_label = |label: &str| (1..=63).contains(&label.len()) && label.chars().all(is_allowed);
        (2..=34).contains(&text.split('.').count()) && text.split('.').all(is_label)
    },
    &["hostmaster.example.test", "dns.example.test"],
);

pub(super) fn public() -> Resource<Client> {
    let record = [
        seconds("minimum_ttl", 300).at("minimumTTL").doc("How many seconds the absence of a name may be cached."),
        integer("serial_number").default(1).between(0, i64::MAX).doc("The zone's serial number."),
        string("host_name")
            .optional_computed()
            .deprecated("Azure chooses it. Remove it.")
            .at("host")
            .doc("The primary name server."),
    ];
    let fields = public_fields().and([soa_record("properties.TTL", "properties.SOARecord", record)]);
    arm::resource("A zone of the public DNS.", fields.rule(check_mailbox), Zone(&PUBLIC))
        .upgrade(id::respell)
        .upgrade(id::respell)
}

pub(super) fn private() -> Resource<Client> {
    let record = [
        seconds("minimum_ttl", 10).doc("How many seconds the absence of a name may be cached."),
        integer("serial_number").computed().doc("The zone's serial number."),
        string("host_name").computed().at("host").doc("The primary name server."),
    ];
    let fields = private_fields().and([soa_record("properties.ttl", "properties.soaRecord", record)]);
    arm::resource("A DNS zone that only linked virtual networks see.", fields.rule(check_mailbox), Zone(&PRIVATE))
        .identity(PRIVATE.kind.identity())
}

pub(super) fn public_fields() -> Block {
    zone_fields([string_set("name_servers").doc("The servers to which the parent zone must delegate it.")])
}

pub(super) fn private_fields() -> Block {
    zone_fields([
        integer("max_number_of_virtual_network_links").doc("How many networks can be linked to it."),
        integer("max_number_of_virtual_network_links_with_registration")
            .doc("How many of them can register their machines."),
    ])
}

fn zone_fields(computed: impl IntoIterator<Item = Field>) -> Block {
    let counts = [
        integer("number_of_record_sets").doc("How many record sets it has."),
        integer("max_number_of_record_sets").doc("How many record sets it can have."),
    ];
    let name = fields::name().example("one${n}.example.test").example("two${n}.example.test").doc("The domain.");
    Block::new([name, fields::resource_group_name(), fields::tags()])
        .and(under("properties", counts.into_iter().chain(computed).map(Field::computed)))
        .constant("location", "global")
}

fn seconds(name: &'static str, default: i64) -> Field {
    integer(name).default(default).between(0, i64::MAX)
}

/// The two services spell the same properties in different case.
fn soa_record(ttl_at: &'static str, record_at: &'static str, own: [Field; 3]) -> Field {
    let record = [
        string("email").required().format(&MAILBOX).doc("The contact's address, with a period for the `@`."),
        seconds("refresh_time", 3600).doc("How many seconds a secondary server waits between checks for changes."),
        seconds("retry_time", 300).doc("How many seconds it waits after a check that failed."),
        seconds("expire_time", 2_419_200).doc("How many seconds it goes on answering without a check."),
    ];
    let fields = Block::new(under(record_at, record.into_iter().chain(own))).and([
        integer("ttl").default(3600).between(0, i32::MAX.into()).at(ttl_at).doc("How many seconds it may be cached."),
        fields::tags().at("properties.metadata"),
        string("fqdn").computed().at("properties.fqdn").doc("The zone's name, with a period at the end."),
    ]);
    block("soa_record", fields).optional_computed().at("soa").doc("The start of authority, which every zone has.")
}

fn check_mailbox(zone: &Value, report: &mut Report<'_>) {
    let length: usize = ["name", "soa_record.0.email"].iter().filter_map(|path| zone.text(path)).map(str::len).sum();
    if length > 253 && zone.text("soa_record.0.email").is_some() {
        report.error("soa_record.0.email", format!("and `name` have {length} characters. Use at most 253 in all."));
    }
}

struct Zone(&'static Arm);

#[async_trait]
impl Steps for Zone {
    fn arm(&self) -> &Arm {
        self.0
    }

    /// Azure makes the SOA record with the zone, and what it chose for it must stay.
    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let is_customized = !body.take_at("soa").is_null();
        self.0.create(client, call, id, body).await?;
        if !is_customized {
            return Ok(());
        }
        let with_record = async || Ok(self.0.fetch(client, id).await?.filter(|zone| zone.at("soa").is_object()));
        let live = self.0.once_visible(id, &with_record).await?;
        self.0.write_children(client, id, &live, &call.updated(&live)?).await
    }

    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        let (mut backoff, links) = (Backoff::default(), format!("{id}/virtualNetworkLinks"));
        loop {
            let refusal = match client.start(client.request(Method::DELETE, id, self.0.version)?).await {
                Ok(operation) => return operation.finish().await.map(drop),
                Err(refusal) if refusal.is_gone() => return Ok(()),
                Err(refusal) => refusal,
            };
            let is_lag = refusal.is(&["CannotDeleteResource"])
                && backoff.elapsed() < LINK_LAG
                && client.list(&links, self.0.version).await.is_ok_and(|links| links.is_empty());
            if !is_lag {
                return Err(refusal.into());
            }
            backoff.pause(&format!("Azure to forget the deleted links of {id}")).await?;
        }
    }
}
