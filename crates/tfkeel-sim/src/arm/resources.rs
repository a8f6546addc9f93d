//! Create, read, update, delete, list and act, for every kind of resource.

use serde_json::{Value, json};

use super::kind::{Action, Kind, Pace, Placement};
use super::operations::{self, Work};
use super::target::{Target, is_within, name_of, parent_of};
use super::{check_version, families, groups, no_such_route, paging, rule, subscription, write};
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

/// The resource that a request is for. It may not exist yet; its parent does.
pub(super) struct Resource {
    pub kind: &'static Kind,
    pub id: String,
    pub parent: Value,
}

pub(super) fn handle(world: &mut World, call: &Call, target: &Target) -> Answer {
    if target.word(0).eq_ignore_ascii_case("checkNameAvailability") && call.method == "POST" {
        return check_name(world, call);
    }
    // The deepest type that is served; whatever follows its name is an action.
    let depths = (1..=target.rest.len().div_ceil(2)).rev();
    let mut served = depths.filter_map(|depth| Some((depth, families::find(&target.type_name(depth))?)));
    let (depth, kind) = served.next().ok_or_else(|| no_such_route(call))?;
    check_version(call, kind.versions)?;

    let scope = scope(world, target, kind)?;
    let parent = parent(world, target, depth)?;
    let collection = match depth {
        1 => format!("{scope}/providers/{}", kind.name),
        _ => kind.collection(parent.text("id")),
    };
    let (name, action) = match target.rest.get(depth * 2 - 1..).unwrap_or_default() {
        [] if call.method == "GET" => return list(world, call, kind, &scope, &collection),
        [name, action @ ..] if kind.placement == Placement::Extension || target.group().is_some() => (name, action),
        _ => return Err(no_such_route(call)),
    };

    let resource = Resource { kind, id: (kind.stored_at)(format!("{collection}/{name}")), parent };
    match (kind.lookup, action) {
        (Some(lookup), []) if call.method == "GET" => {
            let visible = lookup(&world.arm.store, &world.settings, call, &scope)?;
            visible.into_iter().find(|found| found.is("name", name)).map(Reply::ok).ok_or_else(|| missing(&resource))
        }
        (_, []) => serve(world, call, &resource),
        _ => act(world, call, &resource, &action.join("/")),
    }
}

pub(super) fn serve(world: &mut World, call: &Call, resource: &Resource) -> Answer {
    match call.method.as_str() {
        "GET" => {
            operations::poll_where(&mut world.arm, |other| other.eq_ignore_ascii_case(&resource.id));
            Ok(Reply::ok(resource.kind.show(&world.arm.store, &stored(world, resource)?)))
        }
        "HEAD" => stored(world, resource).map(|_| Reply::empty(204)),
        "PUT" => put(world, call, resource, call.json_object()?),
        "PATCH" => {
            let body = rule::patched(resource.kind.rules, stored(world, resource)?, call.json_object()?);
            put(world, call, resource, body)
        }
        "DELETE" => delete(world, call, resource),
        _ => Err(no_such_route(call)),
    }
}

/// The ID of the target's scope as it is stored, once it is known to exist.
fn scope(world: &World, target: &Target, kind: &Kind) -> Result<String, Refusal> {
    let id = target.scope_id();
    let is_extension = kind.placement == Placement::Extension;
    match (world.arm.store.get(&id), target.group()) {
        (Some(found), _) if is_extension || target.scope.len() == 4 => Ok(found.text("id").to_owned()),
        _ if id.eq_ignore_ascii_case(&subscription::id()) => Ok(subscription::id()),
        _ if is_extension && (id.is_empty() || !world.settings.check_references) => Ok(id),
        (_, Some(group)) if groups::find(&world.arm.store, group).is_err() => Err(groups::missing(group)),
        _ => Err(Refusal::new(404, "ResourceNotFound", format!("The scope '{id}' was not found."))),
    }
}

fn parent(world: &World, target: &Target, depth: usize) -> Result<Value, Refusal> {
    if depth == 1 {
        return Ok(Value::Null);
    }
    let id = target.id(depth - 1);
    let missing = || Refusal::new(404, "ParentResourceNotFound", format!("The parent '{id}' was not found."));
    world.arm.store.get(&id).cloned().ok_or_else(missing)
}

fn stored(world: &World, resource: &Resource) -> Result<Value, Refusal> {
    world.arm.store.get(&resource.id).cloned().ok_or_else(|| missing(resource))
}

fn missing(Resource { kind, id, .. }: &Resource) -> Refusal {
    match kind.placement {
        Placement::Group => groups::missing(name_of(id)),
        _ => Refusal::new(
            404,
            "ResourceNotFound",
            format!("The resource '{}/{}' was not found.", kind.name, name_of(id)),
        ),
    }
}

fn list(world: &World, call: &Call, kind: &Kind, scope: &str, collection: &str) -> Answer {
    let store = &world.arm.store;
    let items = match kind.lookup {
        Some(lookup) => lookup(store, &world.settings, call, scope)?,
        None if scope == subscription::id() => kind.all(store).map(|found| kind.show(store, found)).collect(),
        None => store.list(collection).map(|found| kind.show(store, found)).collect(),
    };
    paging::page(call, &world.settings, items)
}

fn put(world: &mut World, call: &Call, resource: &Resource, body: Value) -> Answer {
    let Resource { kind, id, parent } = resource;
    let registered = subscription::is_registered(&world.arm, kind.namespace());
    let message = format!("The subscription is not registered to use namespace '{}'.", kind.namespace());
    ensure(registered, 409, "MissingSubscriptionRegistration", message)?;
    if operation_in_the_way(world, resource).is_some() {
        return Err(busy(resource));
    }
    // That operation may just have ended, and have been the deletion of a parent or of the group.
    if let Some(target) = Target::parse(&call.segments) {
        scope(world, &target, kind)?;
        self::parent(world, &target, target.rest.len() / 2)?;
    }
    let earlier = world.arm.store.get(id);
    let current = |etag: &str| earlier.is_some_and(|earlier| etag == "*" || earlier.text("etag") == etag);
    // Upstream sends private DNS empty conditions, which count for none.
    let condition = |name| call.header(name).filter(|etag| !etag.is_empty());
    let expected = condition("if-match").is_none_or(current) && !condition("if-none-match").is_some_and(current);
    ensure(expected, 412, "PreconditionFailed", "The resource is not as the request's condition expects.")?;

    let (work, pace, status) = match earlier {
        None => (Work::Create, kind.create, kind.created),
        Some(_) => (Work::Update, kind.update, kind.updated),
    };
    write::prepare(&world.arm.store, &world.settings, kind, id, parent, body)?.commit(&mut world.arm.store);
    let operation = (pace != Pace::Immediate).then(|| operations::start(world, call, id, work));
    let reply = match pace {
        Pace::Location => Reply::empty(202),
        _ => Reply::json(status, kind.show(&world.arm.store, &stored(world, resource)?)),
    };
    Ok(operation.iter().fold(reply, |reply, operation| operations::announce(reply, call, resource, pace, operation)))
}

fn delete(world: &mut World, call: &Call, resource: &Resource) -> Answer {
    let Resource { kind, id, .. } = resource;
    let operation = match operation_in_the_way(world, resource) {
        Some(same) if same.deletes(id) => same.id().to_owned(),
        Some(_) => return Err(busy(resource)),
        None => {
            let Some(found) = world.arm.store.get(id) else { return Ok(Reply::empty(204)) };
            (kind.may_delete)(&world.arm.store, found)?;
            if kind.delete == Pace::Immediate {
                let echoed = kind.placement == Placement::Extension;
                let reply = if echoed { Reply::ok(kind.show(&world.arm.store, found)) } else { Reply::empty(200) };
                write::remove(&mut world.arm.store, id);
                return Ok(reply);
            }
            operations::start(world, call, id, Work::Delete)
        }
    };
    Ok(operations::announce(Reply::empty(202), call, resource, kind.delete, &operation))
}

/// A running operation on the resource, on what holds it, or on a relative that it takes turns with.
fn operation_in_the_way<'a>(world: &'a mut World, resource: &Resource) -> Option<&'a operations::Operation> {
    let Resource { kind, id, parent } = resource;
    let family = if parent.is_null() { id } else { parent_of(id) };
    let concerns = |other: &str| {
        kind.placement != Placement::Extension && is_within(id, other) || kind.exclusive && is_within(other, family)
    };
    operations::poll_where(&mut world.arm, concerns)
}

fn busy(resource: &Resource) -> Refusal {
    let message = format!("Another operation on {} or on a related resource is in progress.", resource.id);
    Refusal::new(409, resource.kind.busy, message)
}

fn act(world: &mut World, call: &Call, resource: &Resource, action: &str) -> Answer {
    let asked = format!("{} {action}", call.method);
    let mut actions = resource.kind.actions.iter();
    let (_, handler) =
        actions.find(|(name, _)| name.eq_ignore_ascii_case(&asked)).ok_or_else(|| no_such_route(call))?;
    let found = world.arm.store.get_mut(&resource.id).ok_or_else(|| missing(resource))?;
    handler(&mut Action { call, settings: &world.settings, resource: found })
}

fn check_name(world: &World, call: &Call) -> Answer {
    let body = call.json_object()?;
    let kind = families::find(body.text("type")).filter(|kind| kind.name_taken.is_some());
    let kind = kind.ok_or_else(|| no_such_route(call))?;
    check_version(call, kind.versions)?;
    let name = body.text("name");
    Ok(Reply::ok(if !(kind.valid_name)(name) {
        json!({"nameAvailable": false, "reason": "Invalid", "message": format!("The name {name} is not valid.")})
    } else if kind.all(&world.arm.store).any(|other| other.is("name", name)) {
        json!({"nameAvailable": false, "reason": "AlreadyExists", "message": format!("The name {name} is taken.")})
    } else {
        json!({"nameAvailable": true})
    }))
}
