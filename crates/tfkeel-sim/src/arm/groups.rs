//! Resource groups: a kind like any other, but for its URLs.

use serde_json::{Value, json};

use super::kind::{Kind, Pace, Placement, is_name};
use super::resources::{self, Resource};
use super::{check_version, families, no_such_route, paging, subscription};
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal};
use crate::store::Store;
use crate::world::World;

pub(super) const GROUP: Kind = Kind {
    name: "Microsoft.Resources/resourceGroups",
    versions: &[
        "2015-11-01",
        "2020-06-01",
        "2021-04-01",
        "2022-09-01",
        "2023-07-01",
        "2024-03-01",
        "2024-11-01",
        "2025-04-01",
    ],
    placement: Placement::Group,
    valid_name: |name| {
        let letters: String = name.chars().map(|letter| if letter.is_alphanumeric() { 'a' } else { letter }).collect();
        is_name(&letters, 1..=90, "-_.()") && !name.ends_with('.')
    },
    delete: Pace::Location,
    ..Kind::PLAIN
};

pub(super) fn id(name: &str) -> String {
    format!("{}/resourceGroups/{name}", subscription::id())
}

pub(super) fn find(store: &Store, name: &str) -> Result<Value, Refusal> {
    store.get(&id(name)).cloned().ok_or_else(|| missing(name))
}

pub(super) fn missing(name: &str) -> Refusal {
    Refusal::new(404, "ResourceGroupNotFound", format!("Resource group '{name}' could not be found."))
}

pub(super) fn handle(world: &mut World, call: &Call) -> Answer {
    check_version(call, GROUP.versions)?;
    let name = call.segment(3);
    match (call.method.as_str(), call.segments.len()) {
        ("GET", 3) => {
            let groups = world.arm.store.list(&format!("{}/resourceGroups", subscription::id()));
            paging::page(call, &world.settings, groups.cloned().collect())
        }
        ("DELETE", 4) if world.arm.store.get(&id(name)).is_none() => Err(missing(name)),
        (_, 4) => resources::serve(world, call, &Resource { kind: &GROUP, id: id(name), parent: Value::Null }),
        ("GET", 5) if call.segment(4).eq_ignore_ascii_case("resources") => {
            find(&world.arm.store, name)?;
            list_resources(world, call, &id(name))
        }
        _ => Err(no_such_route(call)),
    }
}

/// The resources in a group or a subscription that have a location of their own.
pub(super) fn list_resources(world: &World, call: &Call, scope: &str) -> Answer {
    let filters = paging::equality_filters(call)?;
    let listed = |resource: &&Value| {
        families::kind_of(resource).is_some_and(|kind| kind.placement == Placement::Located)
            && filters.iter().all(|(field, text)| resource.is(&field.replace("resourceType", "type"), text))
    };
    let summary = |resource: &Value| {
        let mut summary = json!({});
        summary.inherit(resource, &["id", "name", "type", "location", "tags", "sku", "kind", "managedBy"]);
        if call.parameter("$expand").is_some_and(|fields| fields.contains("provisioningState")) {
            summary.set("provisioningState", resource.copy("properties.provisioningState"));
        }
        summary
    };
    let resources = world.arm.store.below(scope).map(|document| &document.body);
    paging::page(call, &world.settings, resources.filter(listed).map(summary).collect())
}
