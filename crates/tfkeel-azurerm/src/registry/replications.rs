//! A registry's copies in other regions: resources of their own, which are the list `replications` of its document.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::VERSION;
use crate::{
    Client,
    arm::{
        fields::{self, squeezed},
        id,
    },
    client::Progress,
};

pub(super) const AT: &str = "replications";
/// How long a deleted replication may still be in the way of a new one.
const DELETION_LAG: Duration = Duration::from_mins(5);

pub(super) fn field() -> Field {
    let replication = Block::new([
        fields::location()
            .updates_in_place()
            .example("eastus")
            .example("uksouth")
            .exempt(Law::TextStaysText, "Spaces in a location mean nothing, and are left out of the name."),
        fields::enabled("zone_redundancy_enabled")
            .default(false)
            .at("properties.zoneRedundancy")
            .doc("Whether it spans zones. A change makes this copy anew."),
        boolean("regional_endpoint_enabled")
            .at("properties.regionEndpointEnabled")
            .always_sent()
            .doc("Whether requests are routed to it."),
        fields::tags(),
    ]);
    blocks("georeplications", replication).key(&["location"]).unordered().at(AT).doc("Copies in other regions.")
}

pub(super) fn check(config: &Value, report: &mut Report<'_>) {
    let Some(home) = config.text("location").map(squeezed) else { return };
    let mut places = config.get("georeplications").items().iter().filter_map(|copy| copy.text("location"));
    if places.any(|place| squeezed(place) == home) {
        report.error("georeplications", format!("has the registry's own location, {home}. Remove that one."));
    }
}

fn location(replication: &Json) -> String {
    squeezed(replication.text("location").or(replication.text("name")).unwrap_or_default())
}

/// The `listed` replications by location, without the one that Azure keeps at `home`.
pub(super) fn abroad(mut listed: Vec<Json>, home: &str) -> Json {
    listed.retain(|replication| location(replication) != squeezed(home));
    listed.sort_by_cached_key(location);
    listed.into()
}

pub(super) fn has_failed(replication: &Json) -> bool {
    Progress::of(replication) == Progress::Failed
}

/// Turns the `live` replications of `registry` into the `wanted` ones, one at a time.
pub(super) async fn write(client: &Client, registry: &str, live: &[Json], wanted: &[Json]) -> Result<()> {
    let id_of = |copy: &Json| id::child(registry, AT, copy.text("name").unwrap_or(&location(copy)));
    let counterpart =
        |copy: &Json, others: &[Json]| others.iter().find(|other| location(other) == location(copy)).cloned();
    let is_zonal = |copy: &Json| copy.at("properties.zoneRedundancy") == "Enabled";
    for old in live.iter().filter(|old| counterpart(old, wanted).is_none()) {
        client.delete(&id_of(old)?, VERSION).await?;
    }
    for new in wanted {
        let id = id_of(new)?;
        let body = json!({"location": location(new), "tags": new.at("tags"), "properties": {
            "zoneRedundancy": new.at("properties.zoneRedundancy"),
            "regionEndpointEnabled": new.at("properties.regionEndpointEnabled"),
        }});
        match counterpart(new, live) {
            Some(old) if is_zonal(&old) != is_zonal(new) => make_anew(client, &id, &body).await?,
            Some(old) if old == *new && !has_failed(&old) => {}
            _ => client.put(&id, VERSION, &body).await?,
        }
    }
    Ok(())
}

async fn make_anew(client: &Client, id: &str, body: &Json) -> Result<()> {
    client.delete(id, VERSION).await?;
    let mut backoff = Backoff::default();
    loop {
        match client.start(client.request(Method::PUT, id, VERSION)?.json(body)).await {
            Err(refusal) if matches!(refusal.status, 400 | 409) && backoff.elapsed() < DELETION_LAG => {
                backoff.pause(&format!("the deleted {id} to make way")).await?;
            }
            outcome => return outcome?.finish().await.map(drop),
        }
    }
}
