//! File shares, whose settings travel in headers here.

use serde_json::{Value, json};

use super::{metadata, no_such_route, xml};
use crate::arm::{self, SHARE};
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::World;

/// Each setting's header, and its field in Resource Manager.
const SETTINGS: [(&str, &str); 4] = [
    ("x-ms-access-tier", "properties.accessTier"),
    ("x-ms-enabled-protocols", "properties.enabledProtocols"),
    ("x-ms-root-squash", "properties.rootSquash"),
    ("x-ms-share-quota", "properties.shareQuota"),
];

pub(super) fn handle(world: &mut World, call: &Call, service: &Value, name: &str) -> Answer {
    ensure(!name.contains('/'), 400, "InvalidResourceName", "The share's name is not valid.")?;
    let id = SHARE.child_id(service.text("id"), name);
    let stored = world.arm.store.get(&id).cloned();
    let request = (call.method.as_str(), call.parameter("comp"));
    if request == ("PUT", None) {
        ensure(stored.is_none(), 409, "ShareAlreadyExists", "The specified share already exists.")?;
        let mut share = json!({"properties": {"metadata": metadata::of(call)}});
        take_settings(call, &mut share);
        return arm::put_child(world, &SHARE, service, name, share).map(|()| Reply::empty(201));
    }

    let mut share = stored.ok_or_else(|| Refusal::new(404, "ShareNotFound", "The specified share does not exist."))?;
    match request {
        ("GET" | "HEAD", None | Some("metadata")) => return Ok(describe(&share)),
        ("GET", Some("acl")) => return Ok(describe_policies(&share)),
        ("DELETE", None) => {
            world.arm.store.remove(&id);
            return Ok(Reply::empty(202));
        }
        ("PUT", Some("properties")) => take_settings(call, &mut share),
        ("PUT", Some("metadata")) => share.set("properties.metadata", metadata::of(call)),
        ("PUT", Some("acl")) => share.set("properties.signedIdentifiers", policies(call)?),
        _ => return Err(no_such_route(call)),
    }
    arm::put_child(world, &SHARE, service, name, share).map(|()| Reply::empty(200))
}

fn take_settings(call: &Call, share: &mut Value) {
    for (header, field) in SETTINGS {
        if let Some(text) = call.header(header) {
            share.set(field, text.parse::<i64>().map_or_else(|_| Value::from(text), Value::from));
        }
    }
}

fn describe(share: &Value) -> Reply {
    let mut reply = Reply::empty(200);
    for (header, field) in SETTINGS.into_iter().filter(|(_, field)| share.has(field)) {
        reply = reply.header(header, share.scalar(field));
    }
    metadata::show(reply, share)
}

fn policies(call: &Call) -> Result<Value, Refusal> {
    let content = if call.body.is_empty() { Value::Null } else { xml::parse(call, "SignedIdentifiers")? };
    let convert = |policy: &Value| {
        let given = |name| policy.at("accessPolicy")?.at(name).filter(|value| *value != "").cloned();
        let access =
            json!({"startTime": given("start"), "expiryTime": given("expiry"), "permission": given("permission")});
        json!({"id": policy.copy("id"), "accessPolicy": access})
    };
    Ok(content.items("signedIdentifier").iter().map(convert).collect())
}

fn describe_policies(share: &Value) -> Reply {
    let convert = |policy: &Value| {
        json!({"id": policy.copy("id"), "accessPolicy": {
            "start": policy.copy("accessPolicy.startTime"),
            "expiry": policy.copy("accessPolicy.expiryTime"),
            "permission": policy.copy("accessPolicy.permission"),
        }})
    };
    let policies = Vec::from_iter(share.items("properties.signedIdentifiers").iter().map(convert));
    xml::reply(200, "SignedIdentifiers", &json!({"signedIdentifier": policies}))
}
