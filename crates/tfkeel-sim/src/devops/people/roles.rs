//! Security roles. The object that a role is assigned on need not exist.

use serde_json::{Value, json};

use super::subjects;
use crate::devops::context::{Context, escape, listing};
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "f4cc9a86-453c-48d2-b44d-d3bd5c105f4f",
        area: "securityroles",
        resource: "roledefinitions",
        template: "_apis/{area}/scopes/{scopeId}/{resource}",
        release: Release::Preview(1),
        routes: &[Route::Organization("GET securityroles/scopes/{}/roledefinitions", |context| {
            roles(context).map(listing)
        })],
    },
    Location {
        id: "9461c234-c84c-4ed2-b918-2f0f92ad0a35",
        area: "securityroles",
        resource: "roleassignments",
        template: "_apis/{area}/scopes/{scopeId}/{resource}/resources/{resourceId}/{identityId}",
        release: Release::Preview(1),
        routes: &[
            Route::Organization("GET securityroles/scopes/{}/roleassignments/resources/{}", list),
            Route::Organization("PUT securityroles/scopes/{}/roleassignments/resources/{}", assign),
            Route::Organization("PATCH securityroles/scopes/{}/roleassignments/resources/{}", revoke),
        ],
    },
];

fn roles(context: &Context) -> Result<[Value; 3], Refusal> {
    let scope = context.argument(0).to_lowercase();
    ensure(scope.starts_with("distributedtask."), 400, "InvalidSecurityRoleScopeException", "There is no such scope.")?;
    Ok([("Administrator", 27), ("Reader", 1), ("User", 17)].map(|(name, bits)| {
        json!({
            "name": name, "displayName": name, "identifier": format!("{scope}.{name}"), "scope": scope,
            "description": format!("The role {name}."), "allowPermissions": bits, "denyPermissions": 0,
        })
    }))
}

fn collection(context: &Context) -> Result<String, Refusal> {
    roles(context).map(|_| format!("/roles/{}/{}", escape(context.argument(0)), escape(context.argument(1))))
}

fn list(context: &mut Context) -> Answer {
    Ok(listing(context.state.store.list(&collection(context)?).cloned()))
}

fn assign(context: &mut Context) -> Answer {
    let (collection, roles, mut assigned) = (collection(context)?, roles(context)?, Vec::new());
    for given in context.call.json()?.items("") {
        let role = roles.iter().find(|role| role.is("name", given.text("roleName")));
        let role = role.ok_or_else(|| Refusal::new(400, "RoleNotFoundException", "The scope has no such role."))?;
        // An identity that is unknown is passed over in silence.
        let Ok(subject) = subjects::find(&context.state.store, "id", given.text("userId")) else { continue };
        let identity = json!({"id": subject.text("id"), "displayName": subject.text("displayName")});
        let assignment =
            json!({"identity": identity, "role": role, "access": "assigned", "accessDisplayName": "Assigned"});
        context.state.store.put(&format!("{collection}/{}", subject.text("id")), assignment.clone());
        assigned.push(assignment);
    }
    Ok(listing(assigned))
}

fn revoke(context: &mut Context) -> Answer {
    let collection = collection(context)?;
    for id in context.call.json()?.items("") {
        context.state.store.remove(&format!("{collection}/{}", escape(id.text(""))));
    }
    Ok(Reply::empty(204))
}
