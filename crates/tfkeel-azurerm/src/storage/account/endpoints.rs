//! The URL and the host of each service, in each region and by each route.

use std::sync::LazyLock;

use tfkeel_sdk::{codec::Codec, prelude::*};

/// Each route's word in an attribute's name, its place among the endpoints, and the services that have it.
const ROUTES: [(&str, &str, &[&str]); 3] = [
    ("", "", &["blob", "dfs", "file", "queue", "table", "web"]),
    ("_microsoft", ".microsoftEndpoints", &["blob", "dfs", "file", "queue", "table", "web"]),
    ("_internet", ".internetEndpoints", &["blob", "dfs", "file", "web"]),
];

/// Made once, because the names are never freed.
static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let mut fields = vec![
        string("primary_location").computed().at("properties.primaryLocation").doc("The primary region."),
        string("secondary_location")
            .computed()
            .at("properties.secondaryLocation")
            .absent_means("")
            .follows(&["account_replication_type"])
            .doc("The region of the geo-redundant copy."),
    ];
    for side in ["primary", "secondary"] {
        for (route, place, services) in ROUTES {
            fields.extend(services.iter().flat_map(|service| url_and_host(side, service, route, place)));
        }
    }
    fields
});

fn url_and_host(side: &str, service: &str, route: &str, place: &str) -> [Field; 2] {
    // An endpoint that is planned as unknown may replace what uses it, so each follows only what can change it.
    let causes = [
        (service != "blob", "account_kind"),
        (side == "secondary", "account_replication_type"),
        (!route.is_empty(), "routing"),
    ];
    let causes: Vec<&str> = causes.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).collect();
    let field = |part: &str| {
        let field = string(format!("{side}_{service}{route}_{part}").leak()).computed().follows(&causes);
        let field = field.at(format!("properties.{side}Endpoints{place}.{service}"));
        if side == "primary" && route.is_empty() { field } else { field.absent_means("") }
    };
    let host = Codec::new(Ok, |url| Some(url.as_str()?.split('/').nth(2)?.into()));
    [
        field("endpoint").doc("The URL; empty if the account has no such endpoint."),
        field("host").sent_as(host).doc("The host; empty if the account has no such endpoint."),
    ]
}

pub(super) fn fields() -> Vec<Field> {
    FIELDS.clone()
}

/// Removes the endpoints of each route that is not published.
pub(super) fn drop_unpublished(account: &mut Json) {
    for route in ["microsoft", "internet"] {
        if !account.flag(&format!("properties.routingPreference.publish{route}Endpoints")) {
            account.take_at(&format!("properties.primaryEndpoints.{route}Endpoints"));
            account.take_at(&format!("properties.secondaryEndpoints.{route}Endpoints"));
        }
    }
}
