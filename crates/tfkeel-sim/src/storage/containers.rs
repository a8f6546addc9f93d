//! Blob containers, whose settings travel in headers here.

use serde_json::{Value, json};

use super::{metadata, no_such_route};
use crate::arm::{self, CONTAINER};
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

const ACCESS: &str = "x-ms-blob-public-access";
const SCOPE: &str = "x-ms-default-encryption-scope";
const SCOPE_IS_FORCED: &str = "x-ms-deny-encryption-scope-override";

pub(super) fn handle(world: &mut World, call: &Call, service: &Value, name: &str) -> Answer {
    ensure(!name.contains('/'), 400, "InvalidResourceName", "The container's name is not valid.")?;
    let id = CONTAINER.child_id(service.text("id"), name);
    let stored = world.arm.store.get(&id).cloned();
    let request = (call.method.as_str(), call.parameter("comp"));
    if request == ("PUT", None) {
        ensure(stored.is_none(), 409, "ContainerAlreadyExists", "The specified container already exists.")?;
        let container = json!({"properties": {
            "metadata": metadata::of(call),
            "publicAccess": access(call)?,
            "defaultEncryptionScope": call.header(SCOPE),
            "denyEncryptionScopeOverride": call.header(SCOPE_IS_FORCED) == Some("true"),
        }});
        return arm::put_child(world, &CONTAINER, service, name, container).map(|()| Reply::empty(201));
    }

    let missing = || Refusal::new(404, "ContainerNotFound", "The specified container does not exist.");
    let mut container = stored.ok_or_else(missing)?;
    match request {
        ("GET" | "HEAD", None | Some("metadata")) => return Ok(describe(&container)),
        ("DELETE", None) => {
            world.arm.store.remove(&id);
            return Ok(Reply::empty(202));
        }
        ("PUT", Some("metadata")) => container.set("properties.metadata", metadata::of(call)),
        ("PUT", Some("acl")) => container.set("properties.publicAccess", access(call)?),
        _ => return Err(no_such_route(call)),
    }
    arm::put_child(world, &CONTAINER, service, name, container).map(|()| Reply::empty(200))
}

fn access(call: &Call) -> Result<&'static str, Refusal> {
    match call.header(ACCESS).unwrap_or_default() {
        "" => Ok("None"),
        "blob" => Ok("Blob"),
        "container" => Ok("Container"),
        _ => Err(Refusal::new(400, "InvalidHeaderValue", format!("{ACCESS} must be blob or container."))),
    }
}

fn describe(container: &Value) -> Reply {
    let mut reply = Reply::empty(200).header(SCOPE, container.text("properties.defaultEncryptionScope"));
    for (header, field) in [
        (SCOPE_IS_FORCED, "properties.denyEncryptionScopeOverride"),
        ("x-ms-has-immutability-policy", "properties.hasImmutabilityPolicy"),
        ("x-ms-has-legal-hold", "properties.hasLegalHold"),
    ] {
        reply = reply.header(header, container.flag(field).to_string());
    }
    if !container.is("properties.publicAccess", "None") {
        reply = reply.header(ACCESS, container.text("properties.publicAccess").to_lowercase());
    }
    metadata::show(reply, container)
}
