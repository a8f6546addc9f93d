//! A vault's access policies, changed one principal at a time. They are kept but never enforced.

use serde_json::{Value, json};

use crate::arm::kind::{Action, ActionHandler};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const ACTIONS: &[(&str, ActionHandler)] = &[
    ("PUT accessPolicies/add", |action| change(action, Operation::Add)),
    ("PUT accessPolicies/replace", |action| change(action, Operation::Replace)),
    ("PUT accessPolicies/remove", |action| change(action, Operation::Remove)),
];

const POLICIES: &str = "properties.accessPolicies";

/// What each kind of object allows, beyond [`COMMON`].
const PERMISSIONS: &[(&str, &str)] = &[
    (
        "certificates",
        "create import update managecontacts getissuers listissuers setissuers deleteissuers manageissuers",
    ),
    (
        "keys",
        "create import update encrypt decrypt wrapKey unwrapKey sign verify release rotate getrotationpolicy setrotationpolicy",
    ),
    ("secrets", "set"),
    ("storage", "set update regeneratekey setsas listsas getsas deletesas"),
];
const COMMON: &str = "all get list delete backup restore recover purge";

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Replace,
    Remove,
}

pub(super) fn check(policies: &[Value]) -> Result<(), Refusal> {
    for policy in policies {
        let is_named = ["tenantId", "objectId"].iter().all(|path| generate::is_guid(policy.text(path)))
            && policy.at("applicationId").is_none_or(|id| generate::is_guid(id.text("")));
        let is_known = |(kind, words): &(&str, &str)| {
            let given = policy.items(&format!("permissions.{kind}"));
            given.iter().all(|given| words.split(' ').chain(COMMON.split(' ')).any(|word| given.is("", word)))
        };
        let is_valid = is_named && policy.has("permissions") && PERMISSIONS.iter().all(is_known);
        ensure(is_valid, 400, "BadRequest", "An invalid value was provided for 'accessPolicies'.")?;
    }
    Ok(())
}

fn change(action: &mut Action, operation: Operation) -> Answer {
    let body = action.call.json_object()?;
    ensure(body.has(POLICIES), 400, "BadRequest", "The parameter accessPolicies is not specified.")?;
    check(body.items(POLICIES))?;
    let mut policies = action.resource.items(POLICIES).to_vec();
    for given in body.items(POLICIES) {
        let is_same =
            |held: &Value| ["tenantId", "objectId", "applicationId"].iter().all(|id| held.is(id, given.text(id)));
        if operation != Operation::Remove && !policies.iter().any(is_same) {
            policies.push(given.clone());
        }
        policies.retain_mut(|held| !is_same(held) || apply(held, given, operation));
    }
    action.resource.set(POLICIES, policies.clone());
    Ok(Reply::ok(json!({
        "id": format!("{}/accessPolicies/", action.resource.text("id")),
        "type": "Microsoft.KeyVault/vaults/accessPolicies",
        "properties": {"accessPolicies": policies},
    })))
}

/// Changes one principal's permissions, and says whether its policy stays.
fn apply(held: &mut Value, given: &Value, operation: Operation) -> bool {
    for (kind, _) in PERMISSIONS {
        let path = format!("permissions.{kind}");
        let is_other = |own: &&Value| !given.items(&path).iter().any(|word| word.is("", own.text("")));
        let kept = held.items(&path).iter().filter(is_other).filter(|_| operation != Operation::Replace);
        let added = given.items(&path).iter().filter(|_| operation != Operation::Remove);
        let words: Vec<Value> = kept.chain(added).cloned().collect();
        held.set(&path, words);
    }
    operation != Operation::Remove || held.fields("permissions").any(|(_, words)| !words.items("").is_empty())
}
