//! Role definitions: some built-in ones, without their permissions, and custom ones.

use serde_json::{Value, json};

use super::roles::{ASSIGNMENT, passes};
use crate::account::OBJECT_ID;
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{ReadOnly, Required};
use crate::arm::target::{is_within, name_of};
use crate::arm::write::Write;
use crate::arm::{paging, subscription};
use crate::call::Call;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;
use crate::world::Settings;

pub(super) const KINDS: &[Kind] = &[DEFINITION];

const DEFINITION: Kind = Kind {
    name: "Microsoft.Authorization/roleDefinitions",
    versions: &["2018-01-01-preview", "2022-04-01", "2022-05-01-preview"],
    placement: Placement::Extension,
    // A role belongs to the tenant, at whichever scope it is written.
    stored_at: |id| definition_id("", name_of(&id)),
    valid_name: generate::is_guid,
    updated: 201,
    rules: &[Required("roleName"), Required("permissions"), ReadOnly("createdOn")],
    accept,
    may_delete,
    lookup: Some(definitions),
    ..Kind::PLAIN
};

const BUILT_IN: &[(&str, &str)] = &[
    ("7f951dda-4ed3-4680-a7ca-43fe172d538d", "AcrPull"),
    ("8311e382-0749-4cb8-b61a-304f252e45ec", "AcrPush"),
    ("0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8", "Azure Kubernetes Service Cluster Admin Role"),
    ("4abbcc35-e782-43d8-92c5-2d3f1bd2253f", "Azure Kubernetes Service Cluster User Role"),
    ("b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b", "Azure Kubernetes Service RBAC Cluster Admin"),
    ("b24988ac-6180-42a0-ab88-20f7382dd24c", "Contributor"),
    ("00482a5a-887f-4fb3-b363-3b7fe8e74483", "Key Vault Administrator"),
    ("b86a8fe4-44ce-4948-aee5-eccb2c155cd7", "Key Vault Secrets Officer"),
    ("4633458b-17de-408a-b874-0445c86b69e6", "Key Vault Secrets User"),
    ("f1a07417-d97a-45cb-824c-7a7467783830", "Managed Identity Operator"),
    ("4d97b98b-1d4f-4787-a291-c67834d212e7", "Network Contributor"),
    ("8e3af657-a8ff-443c-a75c-2fe8c4bcb635", "Owner"),
    ("b12aa53e-6015-4669-85d0-8515ebb3ae7f", "Private DNS Zone Contributor"),
    ("acdd72a7-3385-48ef-bd42-f606fba81ae7", "Reader"),
    ("17d1049b-9a84-46fb-8f53-869881c3d3ab", "Storage Account Contributor"),
    ("ba92f5b4-2d11-453d-a403-e96b0029c9fe", "Storage Blob Data Contributor"),
    ("2a2b9908-6ea1-4ae2-8e65-a410df84e7d1", "Storage Blob Data Reader"),
    ("0c867c2a-1d8c-454a-a3db-ab2ea1bdc8bb", "Storage File Data SMB Share Contributor"),
    ("18d7d88d-d35e-4fb5-a5c3-7773c20a72d9", "User Access Administrator"),
];

/// A definition's ID as it is spelt when seen from `scope`.
pub(super) fn definition_id(scope: &str, guid: &str) -> String {
    let prefix = if is_within(scope, &subscription::id()) { subscription::id() } else { String::new() };
    format!("{prefix}/providers/{}/{guid}", DEFINITION.name)
}

fn scopes(role: &Value) -> impl Iterator<Item = &str> {
    role.items("properties.assignableScopes").iter().map(|scope| scope.text("").trim_end_matches('/'))
}

/// Whether the role `guid` exists, and may be assigned at `scope`.
pub(super) fn is_assignable(store: &Store, guid: &str, scope: &str) -> bool {
    let custom = store.get(&definition_id("", guid));
    BUILT_IN.iter().any(|role| role.0 == guid) || custom.into_iter().flat_map(scopes).any(|own| is_within(scope, own))
}

fn definitions(store: &Store, settings: &Settings, call: &Call, scope: &str) -> Result<Vec<Value>, Refusal> {
    let filter = paging::equality_filter(call)?;
    let asked = call.segments.last().filter(|last| generate::is_guid(last));
    let is_visible =
        |role: &&Value| asked.is_some() || scopes(role).any(|own| is_within(scope, own) || is_within(own, scope));
    let mut roles: Vec<Value> =
        DEFINITION.all(store).filter(is_visible).filter(|role| passes(role, &filter)).cloned().collect();

    let mut built_in: Vec<_> = BUILT_IN.iter().map(|(guid, name)| ((*guid).to_owned(), (*name).to_owned())).collect();
    if !settings.check_references {
        // Only a role that an assignment has can be made up by its ID, or no new one would ever be absent.
        let assigned = asked.filter(|guid| is_assigned(store, guid));
        let named = filter.as_ref().filter(|(field, _)| *field == "roleName" && roles.is_empty()).map(|(_, name)| name);
        add_made_up_role(&mut built_in, assigned, named);
    }
    let describe = |(guid, name): (String, String)| {
        json!({"name": guid, "type": DEFINITION.name, "properties": {
            "roleName": name, "type": "BuiltInRole", "description": "", "assignableScopes": ["/"], "permissions": [],
        }})
    };
    roles.extend(built_in.into_iter().map(describe).filter(|role| passes(role, &filter)));
    roles.iter_mut().for_each(|role| role.set("id", definition_id(scope, role.text("name"))));
    Ok(roles)
}

/// With references unchecked, every role exists. The GUID of a made-up role spells its name, as far
/// as that fits, so that a look-up by name and one by ID agree.
fn add_made_up_role(roles: &mut Vec<(String, String)>, guid: Option<&String>, name: Option<&String>) {
    let role = match (guid, name) {
        (Some(guid), _) => {
            let bytes = uuid::Uuid::try_parse(guid).unwrap_or_default().into_bytes();
            let name = str::from_utf8(&bytes).map_or(guid.as_str(), |name| name.trim_end_matches('\0'));
            (guid.clone(), name.to_owned())
        }
        (None, Some(name)) => {
            let mut bytes = name.bytes();
            let guid = uuid::Uuid::from_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0)));
            (guid.to_string(), name.clone())
        }
        (None, None) => return,
    };
    if !roles.iter().any(|(guid, name)| guid.eq_ignore_ascii_case(&role.0) || name.eq_ignore_ascii_case(&role.1)) {
        roles.push(role);
    }
}

fn is_assigned(store: &Store, guid: &str) -> bool {
    ASSIGNMENT.all(store).any(|found| name_of(found.text("properties.roleDefinitionId")).eq_ignore_ascii_case(guid))
}

fn accept(write: &mut Write) -> Result<(), Refusal> {
    let is_built_in = BUILT_IN.iter().any(|role| role.0.eq_ignore_ascii_case(&write.name));
    ensure(!is_built_in, 400, "BuiltInRoleCannotBeModified", "A built-in role cannot be changed.")?;
    let has_scopes = scopes(&write.body).next().is_some() && scopes(&write.body).all(|scope| scope.starts_with('/'));
    ensure(has_scopes, 400, "MissingAssignableScopes", "A custom role needs assignable scopes below the root.")?;
    let name = write.properties().text("roleName");
    let is_taken = BUILT_IN.iter().any(|role| role.1.eq_ignore_ascii_case(name))
        || DEFINITION.all(write.store).any(|other| other.is("properties.roleName", name) && !other.is("id", &write.id));
    ensure(!is_taken, 409, "RoleDefinitionWithSameNameExists", "A role with that name exists already.")?;

    for permission in write.body.items_mut("properties.permissions") {
        permission.fill(json!({"actions": [], "notActions": [], "dataActions": [], "notDataActions": []}));
    }
    write.set("type", "CustomRole");
    write.set("updatedOn", generate::now());
    write.fill(json!({"createdOn": generate::now(), "createdBy": OBJECT_ID, "updatedBy": OBJECT_ID}));
    Ok(())
}

fn may_delete(store: &Store, role: &Value) -> Result<(), Refusal> {
    ensure(!is_assigned(store, role.text("name")), 409, "RoleDefinitionHasAssignments", "The role is still assigned.")
}
