//! Role assignments. They are kept but never enforced.

use serde_json::{Value, json};

use super::role_definitions::{self, definition_id};
use crate::account::OBJECT_ID;
use crate::arm::kind::{Kind, Placement};
use crate::arm::paging;
use crate::arm::rule::Rule::{Fixed, OneOf, ReadOnly, Required};
use crate::arm::target::{is_within, name_of};
use crate::arm::write::Write;
use crate::call::Call;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;
use crate::world::Settings;

pub(super) const KINDS: &[Kind] = &[ASSIGNMENT];

pub(super) const ASSIGNMENT: Kind = Kind {
    name: "Microsoft.Authorization/roleAssignments",
    versions: &["2020-04-01-preview", "2022-04-01"],
    placement: Placement::Extension,
    valid_name: generate::is_guid,
    rules: &[
        Required("roleDefinitionId"),
        Required("principalId"),
        OneOf("principalType", "User Group ServicePrincipal ForeignGroup Device AgentUser AgentServicePrincipal"),
        OneOf("conditionVersion", "1.0 2.0"),
        Fixed("principalId"),
        ReadOnly("createdOn"),
    ],
    accept: accept_assignment,
    lookup: Some(assignments),
    ..Kind::PLAIN
};

/// The assignments at, above and (unless `atScope()` says otherwise) below a scope; one that is
/// asked for by name must be at that very scope.
fn assignments(store: &Store, _: &Settings, call: &Call, scope: &str) -> Result<Vec<Value>, Refusal> {
    let filter = paging::equality_filter(call)?;
    let by_name = call.segments.len().is_multiple_of(2);
    let visible = |assignment: &&Value| {
        let own = assignment.text("properties.scope").trim_end_matches('/');
        let (above, below) = (is_within(scope, own), is_within(own, scope));
        if by_name { above && below } else { above || below && !call.parameter_is("$filter", "atScope()") }
    };
    Ok(ASSIGNMENT.all(store).filter(visible).filter(|found| passes(found, &filter)).cloned().collect())
}

pub(super) fn passes(resource: &Value, filter: &Option<(&str, String)>) -> bool {
    filter.as_ref().is_none_or(|(field, text)| resource.is(&format!("properties.{field}"), text))
}

fn accept_assignment(write: &mut Write) -> Result<(), Refusal> {
    let scope = write.id.rsplit_once("/providers/").map(|(scope, _)| scope).filter(|scope| !scope.is_empty());
    let scope = scope.unwrap_or("/").to_owned();
    let principal = write.properties().text("principalId").to_owned();
    ensure(generate::is_guid(&principal), 400, "InvalidPrincipalId", "The principal ID must be a GUID.")?;

    let role = name_of(write.properties().text("roleDefinitionId")).to_lowercase();
    let exists = role_definitions::is_assignable(write.store, &role, &scope) || !write.settings.check_references;
    ensure(exists, 400, "RoleDefinitionDoesNotExist", format!("There is no role definition with the ID '{role}'."))?;
    let role = definition_id(&scope, &role);
    let same_role = write.is_new() || write.earlier.is("properties.roleDefinitionId", &role);
    ensure(same_role, 400, "RoleAssignmentUpdateNotPermitted", "An assignment's role cannot be updated.")?;

    let same =
        [("properties.scope", &scope), ("properties.principalId", &principal), ("properties.roleDefinitionId", &role)];
    let is_twin = |other: &Value| !other.is("id", &write.id) && same.iter().all(|(path, text)| other.is(path, text));
    ensure(
        !ASSIGNMENT.all(write.store).any(is_twin),
        409,
        "RoleAssignmentExists",
        "The role assignment already exists.",
    )?;

    // There is no directory: a principal that no resource here owns is taken for a user.
    let owned = principal == OBJECT_ID
        || write.store.below("").any(|document| {
            ["properties.clientId", "identity.principalId"].iter().any(|path| document.body.has(path))
                && document.body.to_string().contains(&principal)
        });
    write.set("scope", scope);
    write.set("roleDefinitionId", role);
    write.set("updatedOn", generate::now());
    write.fill(json!({
        "principalType": if owned { "ServicePrincipal" } else { "User" },
        "createdOn": generate::now(), "createdBy": OBJECT_ID, "updatedBy": OBJECT_ID,
    }));
    Ok(())
}
