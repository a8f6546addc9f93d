//! The data plane of storage accounts, at `ACCOUNT.SERVICE.SUFFIX`: service properties, shares and containers.
//!
//! It has no documents of its own, but works on Resource Manager's.

mod containers;
mod metadata;
mod service_properties;
mod shares;
mod signature;
mod xml;

use serde_json::json;

use crate::arm;
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

pub(crate) fn handle(world: &mut World, call: &Call) -> Answer {
    let mut labels = call.host.split('.');
    let (name, service) = (labels.next().unwrap_or_default(), labels.next().unwrap_or_default());
    // In Azure the host of an account that is not there does not resolve.
    let missing = || Refusal::new(404, "ResourceNotFound", format!("There is no host {}.", call.host));
    let account = arm::find_storage_account(&world.arm.store, name).ok_or_else(missing)?;
    let kind = match service {
        "blob" => &arm::BLOB_SERVICE,
        "file" => &arm::FILE_SERVICE,
        "queue" => &arm::QUEUE_SERVICE,
        _ => return Err(no_such_route(call)),
    };
    let stored = world.arm.store.get(&kind.child_id(account.text("id"), "default")).cloned().ok_or_else(missing)?;

    signature::authenticate(world, call, &account)?;
    ensure(call.header("x-ms-version").is_some(), 400, "MissingRequiredHeader", "x-ms-version is required.")?;
    match (call.method.as_str(), call.segments.as_slice(), call.parameter("restype"), call.parameter("comp")) {
        ("GET", [], Some("service"), Some("properties")) => Ok(service_properties::read(&stored)),
        ("PUT", [], Some("service"), Some("properties")) => {
            arm::put_child(world, kind, &account, "default", service_properties::parse(call)?)?;
            Ok(Reply::empty(202))
        }
        (_, [share], Some("share"), _) if service == "file" => shares::handle(world, call, &stored, share),
        (_, [name], Some("container"), _) if service == "blob" => containers::handle(world, call, &stored, name),
        _ => Err(no_such_route(call)),
    }
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    let error = json!({"code": refusal.code, "message": refusal.message});
    xml::reply(refusal.status, "Error", &error).header("x-ms-error-code", &refusal.code)
}

fn no_such_route(call: &Call) -> Refusal {
    Refusal::new(
        400,
        "InvalidUri",
        format!("The simulator has no route for {} {}{}.", call.method, call.host, call.path),
    )
}
