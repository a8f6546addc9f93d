//! The subscription, its locations, and the registration of resource providers.

use serde_json::{Value, json};

use super::{State, check_version, cloud, families, groups, no_such_route, paging};
use crate::account::{SUBSCRIPTION_ID, SUBSCRIPTION_NAME, TENANT_ID};
use crate::call::Call;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

const VERSIONS: &[&str] = &["2016-06-01", "2019-11-01", "2020-01-01", "2021-01-01", "2022-12-01"];

pub(super) fn id() -> String {
    format!("/subscriptions/{SUBSCRIPTION_ID}")
}

pub(super) fn handle(world: &mut World, call: &Call) -> Answer {
    let words: Vec<_> = call.segments.iter().map(|segment| segment.to_lowercase()).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let of_resources = matches!(words.get(2), Some(&"providers" | &"resources"));
    check_version(call, if of_resources { groups::GROUP.versions } else { VERSIONS })?;

    match (call.method.as_str(), words.as_slice()) {
        ("GET", ["subscriptions"]) => paging::page(call, &world.settings, vec![describe()]),
        ("GET", ["subscriptions", _]) => Ok(Reply::ok(describe())),
        ("GET", ["subscriptions", _, "locations"]) => Ok(Reply::ok(json!({"value": cloud::locations()}))),
        ("GET", ["subscriptions", _, "resources"]) => groups::list_resources(world, call, &id()),
        ("GET", ["subscriptions", _, "providers"]) => {
            let mut names: Vec<_> = families::kinds().map(|kind| kind.namespace()).collect();
            names.extend(world.arm.registrations.values().map(|(name, _)| name.as_str()));
            names.sort_by_key(|name| name.to_lowercase());
            names.dedup_by_key(|name| name.to_lowercase());
            let providers = names.into_iter().map(|name| provider(&world.arm, name)).collect::<Result<_, _>>()?;
            paging::page(call, &world.settings, providers)
        }
        ("GET", ["subscriptions", _, "providers", _]) => Ok(Reply::ok(provider(&world.arm, call.segment(3))?)),
        ("POST", ["subscriptions", _, "providers", name, action @ ("register" | "unregister")]) => {
            provider(&world.arm, name)?;
            world.arm.registrations.insert((*name).to_owned(), (call.segment(3).to_owned(), *action == "register"));
            Ok(Reply::ok(provider(&world.arm, call.segment(3))?))
        }
        _ => Err(no_such_route(call)),
    }
}

/// The providers of the types that are served start out registered.
pub(super) fn is_registered(state: &State, namespace: &str) -> bool {
    let served = || families::kinds().any(|kind| kind.namespace().eq_ignore_ascii_case(namespace));
    state.registrations.get(&namespace.to_lowercase()).map_or_else(served, |(_, registered)| *registered)
}

fn describe() -> Value {
    json!({
        "id": id(),
        "subscriptionId": SUBSCRIPTION_ID,
        "tenantId": TENANT_ID,
        "displayName": SUBSCRIPTION_NAME,
        "state": "Enabled",
        "authorizationSource": "RoleBased",
        "managedByTenants": [],
        "subscriptionPolicies": {
            "locationPlacementId": "Public_2014-09-01", "quotaId": "PayAsYouGo_2014-09-01", "spendingLimit": "Off",
        },
    })
}

fn provider(state: &State, namespace: &str) -> Result<Value, Refusal> {
    ensure(namespace.contains('.'), 404, "InvalidResourceNamespace", format!("'{namespace}' is no namespace."))?;
    let own = families::kinds().filter(|kind| kind.namespace().eq_ignore_ascii_case(namespace));
    let types = own.map(
        |kind| json!({"resourceType": kind.name.split_once('/').map(|(_, rest)| rest), "apiVersions": kind.versions}),
    );
    Ok(json!({
        "id": format!("{}/providers/{namespace}", id()),
        "namespace": namespace,
        "registrationPolicy": "RegistrationRequired",
        "registrationState": if is_registered(state, namespace) { "Registered" } else { "NotRegistered" },
        "resourceTypes": Vec::from_iter(types),
    }))
}
