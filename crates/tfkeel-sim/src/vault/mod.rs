//! The data plane of key vaults, at `VAULT.SUFFIX`: secrets and certificate contacts.

mod secrets;

use serde_json::{Value, json};

use crate::account::{TENANT_ID, VAULT_SUFFIX};
use crate::arm;
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;
use crate::world::World;

const VERSIONS: &[&str] = &["7.3", "7.4", "7.5", "7.6", "2025-07-01"];
/// The reasons that are given as an inner error, with the code around each.
const INNER_CODES: &[(&str, &str)] = &[
    ("AccessDenied", "Forbidden"),
    ("ForbiddenByFirewall", "Forbidden"),
    ("ForbiddenByRbac", "Forbidden"),
    ("ObjectIsBeingDeleted", "Conflict"),
    ("ObjectIsBeingRecovered", "Conflict"),
    ("ObjectIsDeletedButRecoverable", "Conflict"),
    ("SecretDisabled", "Forbidden"),
];

/// Where a vault's secrets are stored.
pub(crate) fn contents_path(vault: &str) -> String {
    format!("/vaults/{vault}")
}

/// Where what is soft-deleted is stored. With no slash in front, it is not listed among the documents that exist.
pub(crate) fn deleted_path(vault: &str) -> String {
    format!("deleted/{vault}")
}

pub(crate) fn handle(world: &mut World, call: &Call) -> Answer {
    // In Azure the host of a vault that is not there does not resolve.
    let missing = || Refusal::new(404, "VaultNotFound", format!("There is no host {}.", call.host));
    let vault =
        arm::find_vault(&world.arm.store, call.host.split('.').next().unwrap_or_default()).ok_or_else(missing)?;
    let is_signed_in = world.tokens.audience(call) == Some(&format!("https://{VAULT_SUFFIX}"));
    ensure(is_signed_in, 401, "Unauthorized", "The request has no token for this service.")?;
    let is_served = call.parameter("api-version").is_some_and(|version| VERSIONS.contains(&version));
    ensure(is_served, 400, "BadParameter", "The api-version is missing or not known.")?;

    let store = &mut world.arm.store;
    match (call.segment(0), call.segment(1)) {
        ("certificates", "contacts") => contacts(store, call, &vault),
        ("secrets" | "deletedsecrets", name) if !name.is_empty() => secrets::handle(store, call, &vault, name),
        _ => Err(no_such_route(call)),
    }
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    let mut error = json!({"code": refusal.code, "message": refusal.message});
    if let Some((inner, outer)) = INNER_CODES.iter().find(|codes| codes.0 == refusal.code) {
        error.merge(json!({"code": outer, "innererror": {"code": inner}}));
    }
    let reply = Reply::json(refusal.status, json!({"error": error}));
    // Azure's own clients send no token until they are challenged.
    let challenge =
        format!(r#"Bearer authorization="https://login.tfkeel.test/{TENANT_ID}", resource="https://{VAULT_SUFFIX}""#);
    if refusal.status == 401 { reply.header("www-authenticate", challenge) } else { reply }
}

fn contacts(store: &mut Store, call: &Call, vault: &Value) -> Answer {
    const KEPT_AT: &str = "secrets.contacts";
    let missing = || Refusal::new(404, "ContactsNotFound", "The vault has no contacts.");
    let stored = store.get_mut(vault.text("id")).ok_or_else(missing)?;
    let contacts = match call.method.as_str() {
        "GET" => stored.at(KEPT_AT).cloned(),
        "DELETE" => stored.unset(KEPT_AT),
        "PUT" => {
            let given = call.json_object()?.items("contacts").to_vec();
            let is_valid = !given.is_empty() && given.iter().all(|contact| contact.text("email").contains('@'));
            ensure(is_valid, 400, "BadParameter", "There must be contacts, each with an email address.")?;
            stored.set(KEPT_AT, given.clone());
            Some(given.into())
        }
        _ => return Err(no_such_route(call)),
    };
    let id = format!("https://{}/certificates/contacts", call.host);
    Ok(Reply::ok(json!({"id": id, "contacts": contacts.ok_or_else(missing)?})))
}

fn no_such_route(call: &Call) -> Refusal {
    let message = format!("The simulator has no route for {} {}{}.", call.method, call.host, call.path);
    Refusal::new(400, "BadParameter", message)
}
