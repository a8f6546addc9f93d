//! The calls that make up a storage account.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{
    access, endpoints,
    kind::{self, Offer},
    security::{self, FILES_AUTHENTICATION},
    services::QUEUE_ANALYTICS,
};
use crate::{
    Client,
    arm::{Arm, Steps, id, ids},
    storage::{VERSION, changed_sections, data_plane, is_blank, network_rules},
};

pub(super) static ARM: Arm = Arm::new(&ids::STORAGE_ACCOUNT, VERSION);

pub(super) struct Account;

#[async_trait]
impl Steps for Account {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// The services that the state expects are read together with the account, and again only if it has others.
    async fn fetch(&self, client: &Client, call: &Call, id: &str) -> Result<Option<Json>> {
        let expected = Offer::of_values(call.values()).unwrap_or_default();
        let (account, keys, mut services) =
            tokio::join!(client.get(id, VERSION), access::list_keys(client, id), read_services(client, id, expected));
        let Some(mut account) = account? else { return Ok(None) };
        if let Some(offer) = Offer::of_account(&account).filter(|offer| *offer != expected) {
            services = read_services(client, id, offer).await;
        }
        account.put("services", services?);
        account.put("access", access::describe(client, id::name(id), &account, &keys?));
        Ok(Some(account))
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, account: &mut Json) -> Result<()> {
        endpoints::drop_unpublished(account);
        if call.is_import() {
            // The configuration may spell out a new account's rules, which a state that lacks them is not shown.
            call.set("network_rules.default_action", "Allow");
        }
        if data_plane::is_available(client) {
            read_data_plane(client, call, id, account).await;
        }
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let services = body.take_at("services");
        if body.at("identity").is_null() {
            body.put("identity.type", "None");
        }
        prepare(client, &mut body, &Json::Null).await?;
        ARM.create(client, call, id, body).await?;
        // What goes into the account next needs its services, which appear a little later.
        let offer = Offer::of_values(call.values()).unwrap_or_default();
        let with_services = async || {
            let has_all = |live: &Json| {
                let present = |service| live.at("services").at(service).is_object();
                (present("blob") || !offer.blob) && (present("file") || !offer.file)
            };
            Ok(self.fetch(client, call, id).await?.filter(has_all))
        };
        let live = ARM.once_visible(id, with_services).await?;
        write_services(client, call, id, &live, &services).await
    }

    async fn update(&self, client: &Client, call: &mut Call, id: &str, mut live: Json, mut wanted: Json) -> Result<()> {
        let services = wanted.take_at("services");
        // A change of directory keeps the account busy for minutes, so it goes last.
        let directory = wanted.take_at(FILES_AUTHENTICATION);
        if !live.at(FILES_AUTHENTICATION).is_null() {
            wanted.put(FILES_AUTHENTICATION, live.at(FILES_AUTHENTICATION).clone());
        }
        wanted.take_at("access");
        let mut before = live.clone();
        before.take_at("services");
        before.take_at("access");
        if wanted != before || call.is_retry() {
            prepare(client, &mut wanted, &before).await?;
            client.put(id, VERSION, &wanted).await?;
        }
        if call.changed("account_kind") {
            live = self.fetch(client, call, id).await?.ok_or_else(|| ARM.missing(id))?;
        }
        write_services(client, call, id, &live, &services).await?;
        write_directory(client, id, live.at(FILES_AUTHENTICATION), directory).await
    }

    /// Deleting it changes the subnets of its rules, and a network takes one change at a time.
    async fn delete(&self, client: &Client, call: &mut Call, id: &str) -> Result<()> {
        let _held =
            client.locks.hold(call.values().texts("network_rules.virtual_network_subnet_ids").map(id::parent)).await?;
        ARM.delete(client, id).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        security::check_locking(planning.prior, &planning.planned)?;
        if let Some((path, _)) = QUEUE_ANALYTICS.iter().find(|(path, _)| planning.config.has(path))
            && planning.client().await?.is_some_and(|client| !data_plane::is_available(client))
        {
            let detail =
                format!("{path} needs the data plane. Remove it, or set features.storage.data_plane_available.");
            return Err(Error::new("The data plane is turned off", detail).at("queue_properties"));
        }
        Ok(())
    }
}

/// Makes the account's own part of a document fit to be sent.
async fn prepare(client: &Client, account: &mut Json, live: &Json) -> Result<()> {
    account.take_at("systemData");
    // Azure reports this word, but refuses it.
    if account.at("properties.largeFileSharesState") == "Disabled" {
        account.take_at("properties.largeFileSharesState");
    }
    let is_tiered = account.text("kind").is_some_and(|kind| kind::TIERED.contains(&kind));
    if is_tiered && account.text("properties.accessTier").is_none() {
        account.put("properties.accessTier", live.text("properties.accessTier").unwrap_or("Hot"));
    }
    network_rules::fill_tenants(client, account).await
}

fn service_id(account: &str, service: &str) -> String {
    format!("{account}/{service}Services/default")
}

async fn read_services(client: &Client, id: &str, offer: Offer) -> Result<Json> {
    let read = async |service: &str, is_offered: bool| -> Result<Json> {
        if !is_offered {
            return Ok(Json::Null);
        }
        match client.find(client.request(Method::GET, &service_id(id, service), VERSION)?).await {
            Ok(found) => Ok(found.unwrap_or_default().take_at("properties")),
            // A custom role that was made for upstream need not allow this one.
            Err(refusal) if service == "queue" && refusal.is_forbidden() => Ok(Json::Null),
            Err(refusal) => Err(refusal.into()),
        }
    };
    let (blob, file, queue) =
        tokio::try_join!(read("blob", offer.blob), read("file", offer.file), read("queue", offer.queue))?;
    Ok(json!({"blob": blob, "file": file, "queue": queue}))
}

fn host<'a>(client: &'a Client, id: &'a str, account: &Json, service: &str) -> Result<data_plane::Service<'a>> {
    data_plane::Service::of(client, id::name(id), account, service, account.text(access::PRIMARY_KEY))
}

/// Whether Resource Manager leaves the website to the data plane, as it does where its newest version has not arrived.
fn hides_website(account: &Json) -> bool {
    account.at("services.blob.staticWebsite").is_null()
}

/// Adds what Resource Manager does not show, if the state holds it. What cannot be read keeps its stored value.
async fn read_data_plane(client: &Client, call: &mut Call, id: &str, account: &mut Json) {
    let offer = Offer::of_account(account).unwrap_or_default();
    let is_held = |path: &str| call.is_import() || call.values().has(path);
    let wants_queue = offer.queue && QUEUE_ANALYTICS.iter().any(|(path, _)| is_held(path));
    let wants_website = offer.website && hides_website(account) && is_held("static_website");
    let read = async |service: &str, is_wanted: bool| {
        if is_wanted { host(client, id, account, service)?.read().await } else { Ok(Json::Null) }
    };
    let (queue, blob) = tokio::join!(read("queue", wants_queue), read("blob", wants_website));
    let analytics = QUEUE_ANALYTICS.map(|(_, section)| section);
    for (service, outcome, sections) in [("queue", queue, &analytics[..]), ("blob", blob, &["staticWebsite"])] {
        match outcome {
            Ok(read) => sections.iter().filter(|section| read.at(section).is_object()).for_each(|section| {
                account.put(&format!("services.{service}.{section}"), read.at(section).clone());
            }),
            Err(error) if service == "blob" || has_analytics_on(call.values()) => {
                let what = if service == "blob" { "static_website" } else { "the logging and metrics of queues" };
                let detail = format!("The state keeps what it has for {what}. {}", error.detail);
                call.warn("A part of the storage account could not be read", detail);
            }
            // Upstream stores these for every account, so most states hold them unasked.
            Err(_) => {}
        }
    }
}

fn has_analytics_on(values: &Value) -> bool {
    let is_on = |path: &str| ["read", "write", "delete", "enabled"].iter().any(|flag| values.at(path).flag(flag));
    QUEUE_ANALYTICS.iter().any(|(path, _)| is_on(path))
}

/// Writes each section of a service that differs from the `live` account's.
async fn write_services(client: &Client, call: &Call, id: &str, live: &Json, wanted: &Json) -> Result<()> {
    let [mut blob, mut file, mut queue] =
        ["blob", "file", "queue"].map(|service| changed_sections(live.at("services").at(service), wanted.at(service)));
    // These kinds refuse even to be told that a feature is off.
    if call.text("account_kind") == Some("Storage") {
        ["changeFeed", "isVersioningEnabled", "lastAccessTimeTrackingPolicy"]
            .iter()
            .for_each(|at| _ = blob.take_at(at));
    }
    if call.text("account_tier") != Some("Premium") {
        file.take_at("protocolSettings.smb.multichannel");
    }
    let write = async |service: &str, sections: Json| {
        if is_blank(&sections) {
            return Ok(());
        }
        client.put(&service_id(id, service), VERSION, &json!({"properties": sections})).await
    };

    let website = if hides_website(live) && data_plane::is_available(client) {
        blob.take_at("staticWebsite")
    } else {
        Json::Null
    };
    // While it is on, Azure refuses changes to the settings that it needs.
    if blob.at("restorePolicy.enabled") == false {
        write("blob", json!({"restorePolicy": blob.take_at("restorePolicy")})).await?;
    }
    let cors = queue.take_at("cors");
    write("blob", blob).await?;
    write("file", file).await?;
    if !cors.is_null() {
        write("queue", json!({"cors": cors})).await?;
    }
    if !is_blank(&queue) {
        host(client, id, live, "queue")?.write(&queue).await?;
    }
    if !website.is_null() {
        host(client, id, live, "blob")?.write(&json!({"staticWebsite": website})).await?;
    }
    Ok(())
}

async fn write_directory(client: &Client, id: &str, live: &Json, wanted: Json) -> Result<()> {
    let write = async |directory: Json| {
        let mut changes = Json::Null;
        changes.put(FILES_AUTHENTICATION, directory);
        client.patch(id, VERSION, &changes).await
    };
    if wanted == *live {
        return Ok(());
    }
    // Azure does not go from one kind of directory straight to another.
    let [old, new] = [live, &wanted].map(|side| side.text("directoryServiceOptions").unwrap_or("None"));
    if old != new && ![old, new].contains(&"None") {
        write(json!({"directoryServiceOptions": "None"})).await?;
    }
    write(wanted).await
}
