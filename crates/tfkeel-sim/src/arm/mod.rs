//! Azure Resource Manager. One set of handlers (`resources`) serves every type; a type is a
//! [`Kind`](kind::Kind) in a file under `families`.

mod cloud;
mod families;
mod groups;
mod identity;
mod kind;
mod operations;
mod paging;
mod resources;
mod rule;
mod subscription;
mod target;
mod write;

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub(crate) use self::families::storage_accounts::find_by_name as find_storage_account;
pub(crate) use self::families::storage_services::{BLOB_SERVICE, CONTAINER, FILE_SERVICE, QUEUE_SERVICE, SHARE};
pub(crate) use self::families::vaults::find_by_name as find_vault;
use self::families::{deleted_vaults, locks};
use self::kind::Kind;
use self::target::Target;
use crate::account::SUBSCRIPTION_ID;
use crate::call::Call;
use crate::entra::RESOURCE_MANAGER;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;
use crate::world::World;

#[derive(Default)]
pub(crate) struct State {
    pub store: Store,
    operations: Vec<operations::Operation>,
    /// The resource providers that a request has registered or unregistered, by lower-case name.
    registrations: BTreeMap<String, (String, bool)>,
}

impl State {
    pub fn finish_operations(&mut self) {
        operations::finish_all(self);
    }
}

pub(crate) fn handle(world: &mut World, call: &Call) -> Answer {
    if call.segments == ["metadata", "endpoints"] {
        return cloud::metadata(call);
    }
    authenticate(world, call)?;
    let missing_version = "The api-version query parameter is required for all requests.";
    ensure(call.parameter("api-version").is_some(), 400, "MissingApiVersionParameter", missing_version)?;
    // A decoded slash would let one name pose as several segments.
    let plain = call.segments.iter().all(|segment| !segment.contains('/') && !matches!(segment.as_str(), "." | ".."));
    ensure(plain, 400, "InvalidResourceId", "A name in the path is not valid.")?;
    if call.segment(0).eq_ignore_ascii_case("subscriptions") && !call.segment(1).is_empty() {
        let known = call.segment(1).eq_ignore_ascii_case(SUBSCRIPTION_ID);
        ensure(known, 404, "SubscriptionNotFound", format!("There is no subscription '{}'.", call.segment(1)))?;
    }

    locks::enforce(&world.arm.store, call)?;

    match Target::parse(&call.segments) {
        Some(target) if deleted_vaults::is_route(&target) => deleted_vaults::handle(world, call, &target),
        Some(target) if operations::is_poll(&target) => operations::poll(world, call, &target),
        Some(target) if families::cluster_versions::is_listing(&target) => {
            families::cluster_versions::list(call, &target)
        }
        Some(target) => resources::handle(world, call, &target),
        None if call.segment(2).eq_ignore_ascii_case("resourceGroups") => groups::handle(world, call),
        None => subscription::handle(world, call),
    }
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    Reply::json(refusal.status, json!({"error": {"code": refusal.code, "message": refusal.message}}))
}

/// Writes a child resource for a data plane, under the same rules as a `PUT`.
pub(crate) fn put_child(
    world: &mut World,
    kind: &Kind,
    parent: &Value,
    name: &str,
    body: Value,
) -> Result<(), Refusal> {
    let id = kind.child_id(parent.text("id"), name);
    write::prepare(&world.arm.store, &world.settings, kind, &id, parent, body)?.commit(&mut world.arm.store);
    Ok(())
}

fn authenticate(world: &World, call: &Call) -> Result<(), Refusal> {
    ensure(call.header("authorization").is_some(), 401, "AuthenticationFailed", "There is no Authorization header.")?;
    let invalid = || Refusal::new(401, "InvalidAuthenticationToken", "The access token is invalid.");
    let audience = world.tokens.audience(call).ok_or_else(invalid)?;
    let ours = [&call.origin, RESOURCE_MANAGER, "https://management.core.windows.net"].contains(&audience);
    ensure(ours, 401, "InvalidAuthenticationTokenAudience", format!("The access token is for '{audience}'."))
}

fn check_version(call: &Call, known: &[&str]) -> Result<(), Refusal> {
    let version = call.parameter("api-version").unwrap_or_default();
    let message = format!("The api-version '{version}' is invalid. The supported versions are '{}'.", known.join(","));
    ensure(known.contains(&version), 400, "InvalidApiVersionParameter", message)
}

fn no_such_route(call: &Call) -> Refusal {
    Refusal::new(400, "InvalidResourceType", format!("The simulator has no route for {} {}.", call.method, call.path))
}
