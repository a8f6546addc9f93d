//! How a client finds routes (`OPTIONS _apis`), hosts (`resourceAreas`) and itself.

use serde_json::json;

use super::context::{Context, caller, listing};
use super::route::{Location, NEWEST_VERSION, Release, Route};
use crate::account::TENANT_ID;
use crate::reply::{Answer, Reply};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "e81700f7-3be2-46de-8624-2eb35882fcaa",
        area: "Location",
        resource: "ResourceAreas",
        template: "_apis/{resource}/{areaId}",
        release: Release::Preview(1),
        routes: &[Route::Organization("GET resourceAreas", resource_areas)],
    },
    Location {
        id: "00d9565f-ed9c-4a06-9a50-00e7896ccab4",
        area: "Location",
        resource: "ConnectionData",
        template: "_apis/{resource}",
        release: Release::Preview(1),
        routes: &[Route::Organization("GET connectionData", connection_data)],
    },
];

pub(super) fn options(area: Option<&String>) -> Reply {
    let newest = format!("{}.{}", NEWEST_VERSION.0, NEWEST_VERSION.1);
    let in_area = |location: &&Location| area.is_none_or(|area| area.eq_ignore_ascii_case(location.area));
    listing(super::locations().filter(in_area).map(|location| {
        json!({
            "id": location.id,
            "area": location.area,
            "resourceName": location.resource,
            "routeTemplate": location.template,
            "resourceVersion": location.release.revision(),
            "minVersion": "1.0",
            "maxVersion": newest,
            "releasedVersion": if matches!(location.release, Release::Released(_)) { &newest } else { "0.0" },
        })
    }))
}

/// An empty list is how a server says that one host has every area.
fn resource_areas(_: &mut Context) -> Answer {
    Ok(listing([]))
}

fn connection_data(_: &mut Context) -> Answer {
    Ok(Reply::ok(json!({"authenticatedUser": caller(), "authorizedUser": caller(), "instanceId": TENANT_ID})))
}
