//! The `identity` of a resource, which Resource Manager completes alike for every type.

use serde_json::{Value, json};

use super::write::Write;
use crate::account::TENANT_ID;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

const ASSIGNED: &str = "identity.userAssignedIdentities";

pub(super) fn accept(write: &mut Write) -> Result<(), Refusal> {
    write.body.inherit(&write.earlier, &["identity"]);
    if !write.body.has("identity") {
        return Ok(());
    }
    let (by_system, by_user) = match write.body.text("identity.type").replace(' ', "").to_lowercase().as_str() {
        "none" => (false, false),
        "systemassigned" => (true, false),
        "userassigned" => (false, true),
        "systemassigned,userassigned" => (true, true),
        _ => return Err(Refusal::new(400, "InvalidIdentityType", "The identity's type is not valid.")),
    };
    let consistent = by_user == write.body.fields(ASSIGNED).next().is_some();
    ensure(consistent, 400, "InvalidIdentityValues", "Identity IDs go with the type UserAssigned, and only with it.")?;

    let mut identity = json!({"type": write.body.copy("identity.type")});
    if by_system {
        let principal = write.earlier.at("identity.principalId").cloned().unwrap_or_else(|| generate::guid().into());
        identity.merge(json!({"principalId": principal, "tenantId": TENANT_ID}));
    }
    for (id, _) in write.body.fields(ASSIGNED) {
        write.check_reference(id)?;
        identity.merge(json!({"userAssignedIdentities": {id: principal(write, id)}}));
    }
    write.body.set("identity", identity);
    Ok(())
}

fn principal(write: &Write, id: &str) -> Value {
    let mut principal = json!({});
    let known = write.store.get(id).and_then(|identity| identity.at("properties"));
    let known = known.or_else(|| write.earlier.at(ASSIGNED)?.get(id));
    principal.inherit(known.unwrap_or(&Value::Null), &["principalId", "clientId"]);
    principal.fill(json!({"principalId": generate::guid(), "clientId": generate::guid()}));
    principal
}
