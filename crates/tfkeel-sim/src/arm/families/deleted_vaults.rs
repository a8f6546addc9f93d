//! Soft-deleted vaults: kept with their secrets until they are recovered or purged.

use serde_json::{Value, json};

use super::vaults::VAULT;
use crate::arm::kind::Pace;
use crate::arm::operations::{self, Work};
use crate::arm::resources::Resource;
use crate::arm::target::Target;
use crate::arm::write::Write;
use crate::arm::{check_version, no_such_route};
use crate::call::Call;
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;
use crate::vault::{contents_path, deleted_path};
use crate::world::World;

fn path(name: &str) -> String {
    format!("{}/vault", deleted_path(name))
}

pub(super) fn keep(store: &mut Store, vault: &Value) {
    let name = vault.text("name");
    let contents: Vec<Value> = store.below(&contents_path(name)).map(|document| document.body.clone()).collect();
    store.remove(&contents_path(name));
    if vault.flag("properties.enableSoftDelete") {
        store.put(&path(name), json!({"vault": vault, "contents": contents, "deletionDate": generate::now()}));
    }
}

pub(super) fn refuse_name(write: &Write) -> Result<(), Refusal> {
    let message = "A vault with the same name already exists in deleted state.";
    ensure(write.store.get(&path(&write.name)).is_none(), 409, "ConflictError", message)
}

/// Brings the vault back as it was, whatever else the request says.
pub(super) fn recover(write: &mut Write) -> Result<(), Refusal> {
    let is_it =
        |kept: &&Value| kept.is("vault.id", &write.id) && kept.is("vault.location", write.body.text("location"));
    let kept = write.store.get(&path(&write.name)).filter(is_it);
    let kept = kept.ok_or_else(|| Refusal::new(400, "BadRequest", "No such vault was deleted from this group."))?;
    write.body = kept.copy("vault");
    write.effects.stored.extend_from_slice(kept.items("contents"));
    write.effects.removed.push(path(&write.name));
    Ok(())
}

pub(in crate::arm) fn is_route(target: &Target) -> bool {
    target.type_name(2).eq_ignore_ascii_case("Microsoft.KeyVault/locations/deletedVaults")
}

pub(in crate::arm) fn handle(world: &mut World, call: &Call, target: &Target) -> Answer {
    check_version(call, VAULT.versions)?;
    let name = target.word(3);
    let kept = world.arm.store.get(&path(name)).filter(|kept| kept.is("vault.location", target.word(1))).cloned();
    let kept = kept.ok_or_else(|| Refusal::new(404, "ResourceNotFound", "There is no such deleted vault."))?;
    let is_protected = kept.flag("vault.properties.enablePurgeProtection");
    match (call.method.as_str(), target.word(4)) {
        ("GET", "") => Ok(Reply::ok(json!({
            "id": target.id(2), "name": name, "type": "Microsoft.KeyVault/deletedVaults",
            "properties": {
                "vaultId": kept.text("vault.id"), "location": kept.text("vault.location"), "tags": kept.copy("vault.tags"),
                "deletionDate": kept.text("deletionDate"), "purgeProtectionEnabled": is_protected,
            },
        }))),
        ("POST", "purge") => {
            ensure(!is_protected, 405, "MethodNotAllowed", "The vault has purge protection.")?;
            let resource = Resource { kind: &VAULT, id: deleted_path(name), parent: Value::Null };
            let operation = operations::start(world, call, &resource.id, Work::Delete);
            Ok(operations::announce(Reply::empty(202), call, &resource, Pace::Location, &operation))
        }
        _ => Err(no_such_route(call)),
    }
}
