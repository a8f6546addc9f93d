//! The built-in role definitions, and role assignments. Assignments are kept but never enforced.

use serde_json::{Value, json};

use crate::account::OBJECT_ID;
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{Fixed, OneOf, ReadOnly, Required};
use crate::arm::target::{is_within, name_of};
use crate::arm::write::Write;
use crate::arm::{paging, subscription};
use crate::call::Call;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};
use crate::store::Store;
use crate::world::Settings;

pub(super) const KINDS: &[Kind] = &[DEFINITION, ASSIGNMENT];

const DEFINITION: Kind = Kind {
    name: "Microsoft.Authorization/roleDefinitions",
    versions: &["2018-01-01-preview", "2022-04-01", "2022-05-01-preview"],
    placement: Placement::Extension,
    accept: |_| Err(Refusal::new(400, "InvalidResourceType", "The simulator has only built-in roles.")),
    lookup: Some(definitions),
    ..Kind::PLAIN
};

const ASSIGNMENT: Kind = Kind {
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

const BUILT_IN: &[(&str, &str)] = &[
    ("7f951dda-4ed3-4680-a7ca-43fe172d538d", "AcrPull"),
    ("8311e382-0749-4cb8-b61a-304f252e45ec", "AcrPush"),
    ("0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8", "Azure Kubernetes Service Cluster Admin Role"),
    ("4abbcc35-e782-43d8-92c5-2d3f1bd2253f", "Azure Kubernetes Service Cluster User Role"),
    ("b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b", "Azure Kubernetes Service RBAC Cluster Admin"),
    ("b24988ac-6180-42a0-ab88-20f7382dd24c", "Contributor"),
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
fn definition_id(scope: &str, guid: &str) -> String {
    let prefix = if is_within(scope, &subscription::id()) { subscription::id() } else { String::new() };
    format!("{prefix}/providers/{}/{guid}", DEFINITION.name)
}

fn definitions(_: &Store, settings: &Settings, call: &Call, scope: &str) -> Result<Vec<Value>, Refusal> {
    let filter = paging::equality_filter(call)?;
    let mut roles: Vec<_> = BUILT_IN.iter().map(|(guid, name)| ((*guid).to_owned(), (*name).to_owned())).collect();
    if !settings.check_references {
        let asked = call.segments.last().filter(|last| generate::is_guid(last));
        let named = filter.as_ref().filter(|(field, _)| *field == "roleName").map(|(_, name)| name);
        add_made_up_role(&mut roles, asked, named);
    }
    let describe = |(guid, name): (String, String)| {
        json!({"id": definition_id(scope, &guid), "name": guid, "type": DEFINITION.name, "properties": {
            "roleName": name, "type": "BuiltInRole", "description": "", "assignableScopes": ["/"], "permissions": [],
        }})
    };
    Ok(roles.into_iter().map(describe).filter(|role| passes(role, &filter)).collect())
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

fn passes(resource: &Value, filter: &Option<(&str, String)>) -> bool {
    filter.as_ref().is_none_or(|(field, text)| resource.is(&format!("properties.{field}"), text))
}

fn accept_assignment(write: &mut Write) -> Result<(), Refusal> {
    let scope = write.id.rsplit_once("/providers/").map(|(scope, _)| scope).filter(|scope| !scope.is_empty());
    let scope = scope.unwrap_or("/").to_owned();
    let principal = write.properties().text("principalId").to_owned();
    ensure(generate::is_guid(&principal), 400, "InvalidPrincipalId", "The principal ID must be a GUID.")?;

    let role = name_of(write.properties().text("roleDefinitionId")).to_lowercase();
    let exists = BUILT_IN.iter().any(|(guid, _)| *guid == role) || !write.settings.check_references;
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
