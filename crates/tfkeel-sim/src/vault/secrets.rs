//! Secrets: one document for each, with its versions, the newest first.

use serde_json::{Value, json};

use super::{contents_path, deleted_path, no_such_route};
use crate::call::Call;
use crate::generate;
use crate::json::{Json, drop_nulls};
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) fn handle(store: &mut Store, call: &Call, vault: &Value, name: &str) -> Answer {
    let is_valid = name.len() <= 127 && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
    ensure(is_valid, 400, "BadParameter", "The request's URI has an invalid name.")?;
    let [live, deleted] =
        [contents_path, deleted_path].map(|root| format!("{}/secrets/{name}", root(vault.text("name"))));
    let missing = || Refusal::new(404, "SecretNotFound", format!("The vault has no secret {name}."));
    let shown = |secret: &Value, version: &str| show(call, vault, secret, version).ok_or_else(missing);
    let withheld = |secret: &Value, version: &str| {
        let mut bundle = shown(secret, version)?;
        bundle.unset("value");
        Ok::<_, Refusal>(bundle)
    };
    let as_deleted = |secret: &Value| {
        let mut bundle = withheld(secret, "")?;
        bundle.set("recoveryId", format!("https://{}/deletedsecrets/{name}", call.host));
        Ok(Reply::ok(bundle))
    };

    match (call.method.as_str(), call.segment(0), call.segment(2)) {
        ("GET", "secrets", version) => {
            let bundle = shown(store.get(&live).ok_or_else(missing)?, version)?;
            ensure(bundle.flag("attributes.enabled"), 403, "SecretDisabled", "The secret is disabled.")?;
            Ok(Reply::ok(bundle))
        }
        ("PUT", "secrets", "") => {
            let message = format!("The secret {name} is currently in a deleted but recoverable state.");
            ensure(store.get(&deleted).is_none(), 409, "ObjectIsDeletedButRecoverable", message)?;
            let mut secret = store.get(&live).cloned().unwrap_or_else(|| json!({"id": live, "name": name}));
            secret.set("versions", [&[new_version(call)?], secret.items("versions")].concat());
            store.put(&live, secret.clone());
            shown(&secret, "").map(Reply::ok)
        }
        ("PATCH", "secrets", version) => {
            let secret = store.get_mut(&live).ok_or_else(missing)?;
            let found = secret.items_mut("versions").iter_mut().find(|held| is_version(held, version));
            amend(found.ok_or_else(missing)?, &call.json_object()?)?;
            withheld(secret, version).map(Reply::ok)
        }
        ("DELETE", "secrets", "") => {
            let secret = store.remove(&live).ok_or_else(missing)?;
            store.put(&deleted, secret.clone());
            as_deleted(&secret)
        }
        ("GET", "deletedsecrets", "") => as_deleted(store.get(&deleted).ok_or_else(missing)?),
        ("DELETE", "deletedsecrets", "") => {
            ensure(!is_protected(vault), 403, "Forbidden", "The vault has purge protection.")?;
            store.remove(&deleted).map(|_| Reply::empty(204)).ok_or_else(missing)
        }
        ("POST", "deletedsecrets", "recover") => {
            let secret = store.remove(&deleted).ok_or_else(missing)?;
            store.put(&live, secret.clone());
            withheld(&secret, "").map(Reply::ok)
        }
        _ => Err(no_such_route(call)),
    }
}

fn is_protected(vault: &Value) -> bool {
    vault.flag("properties.enablePurgeProtection")
}

/// No version stands for the newest.
fn is_version(held: &Value, version: &str) -> bool {
    version.is_empty() || held.is("version", version)
}

fn show(call: &Call, vault: &Value, secret: &Value, version: &str) -> Option<Value> {
    let mut bundle = secret.items("versions").iter().find(|held| is_version(held, version))?.clone();
    let version = bundle.unset("version")?;
    bundle.set("id", format!("https://{}/secrets/{}/{}", call.host, secret.text("name"), version.text("")));
    let days = vault.integer("properties.softDeleteRetentionInDays").unwrap_or(90);
    let (custom, purgeable) =
        (if days < 90 { "Customized" } else { "" }, if is_protected(vault) { "" } else { "+Purgeable" });
    bundle.set("attributes.recoveryLevel", format!("{custom}Recoverable{purgeable}"));
    bundle.set("attributes.recoverableDays", days);
    Some(bundle)
}

fn new_version(call: &Call) -> Result<Value, Refusal> {
    let body = call.json_object()?;
    ensure(body.at("value").is_some_and(Value::is_string), 400, "BadParameter", "The property value is required.")?;
    let attributes = json!({"enabled": true, "created": jiff::Timestamp::now().as_second()});
    let mut version = json!({"version": generate::hex(32), "value": body.text("value"), "attributes": attributes});
    amend(&mut version, &body).map(|()| version)
}

/// What `changes` leaves out stays, and a date that it gives as `null` is removed.
fn amend(version: &mut Value, changes: &Value) -> Result<(), Refusal> {
    ensure(changes.fields("tags").count() <= 15, 400, "BadParameter", "A secret takes at most 15 tags.")?;
    let are_times = ["attributes.nbf", "attributes.exp"].iter().all(|path| changes.at(path).is_none_or(Value::is_i64));
    ensure(are_times, 400, "BadParameter", "A date must be in seconds since 1970.")?;
    for path in ["contentType", "tags"].into_iter().filter(|path| changes.has(path)) {
        version.set(path, changes.copy(path));
    }
    for (name, value) in
        changes.fields("attributes").filter(|field| ["enabled", "nbf", "exp"].contains(&field.0.as_str()))
    {
        version.set(&format!("attributes.{name}"), value.clone());
    }
    version.set("attributes.updated", jiff::Timestamp::now().as_second());
    drop_nulls(version);
    Ok(())
}
