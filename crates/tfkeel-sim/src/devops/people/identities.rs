//! Subjects as identities, and the organization's own record.

use serde_json::{Value, json};

use super::subjects;
use crate::account::{OBJECT_ID, ORGANIZATION, TENANT_ID};
use crate::devops::context::{Context, invalid, listing, same_name};
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "28010c54-d0c0-4c89-a5b0-1c9e188b9fb7",
        area: "IMS",
        resource: "Identities",
        template: "_apis/{resource}/{identityId}",
        release: Release::Released(1),
        routes: &[Route::Organization("GET identities", search), Route::Organization("GET identities/{}", read)],
    },
    Location {
        id: "8ba35978-138e-41f8-8963-7b1ea2c5f775",
        area: "IMS",
        resource: "Members",
        template: "_apis/identities/{containerId}/{resource}/{memberId}",
        release: Release::Preview(1),
        routes: &[
            Route::Organization("GET identities/{}/members", members),
            Route::Organization("PUT identities/{}/members/{}", add_member),
            Route::Organization("DELETE identities/{}/members/{}", remove_member),
        ],
    },
    Location {
        id: "5966283b-4196-4d57-9211-1b68f41ec1c2",
        area: "IMS",
        resource: "Groups",
        template: "_apis/{resource}/{groupId}",
        release: Release::Released(1),
        routes: &[Route::Organization("GET groups", groups)],
    },
    Location {
        id: "668b5607-0db2-49bb-83f8-5f46f1094250",
        area: "Organization",
        resource: "Collections",
        template: "_apis/{area}/{resource}/{collectionId}",
        release: Release::Preview(1),
        routes: &[Route::Organization("GET Organization/Collections/me", organization)],
    },
];

fn shown(context: &Context, subject: &Value) -> Value {
    let (is_group, name) =
        (subject.is("subjectKind", "group"), subjects::principal_name(&context.state.store, subject));
    let property = |text: &str| json!({"$type": "System.String", "$value": text});
    json!({
        "id": subject.text("id"),
        "descriptor": subject.text("identityDescriptor"),
        "subjectDescriptor": subject.text("descriptor"),
        "providerDisplayName": if is_group { &name } else { subject.text("displayName") },
        "isActive": true,
        "isContainer": is_group,
        "members": [],
        "memberOf": [],
        "properties": {"Account": property(&name), "Mail": property(subject.text("mailAddress"))},
    })
}

fn by_id(context: &Context, position: usize) -> Result<Value, Refusal> {
    subjects::find(&context.state.store, "id", context.argument(position))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(shown(context, &by_id(context, 0)?)))
}

fn search(context: &mut Context) -> Answer {
    let all = subjects::all(&context.state.store);
    let lists = [("identityIds", "id"), ("descriptors", "identityDescriptor"), ("subjectDescriptors", "descriptor")];
    if let Some((keys, path)) = lists.iter().find_map(|(name, path)| Some((context.call.parameter(name)?, path))) {
        // What is unknown keeps its place in the list.
        let found = |key| all.iter().find(|it| it.is(path, key)).map_or(Value::Null, |it| shown(context, it));
        return Ok(listing(keys.split(',').filter(|key| !key.is_empty()).map(found)));
    }
    let paths: &[&str] = match context.call.parameter("searchFilter") {
        Some("AccountName") => &["properties.Account.$value"],
        Some("DisplayName") => &["providerDisplayName"],
        Some("MailAddress") => &["properties.Mail.$value"],
        Some("General") => &["providerDisplayName", "properties.Account.$value"],
        _ => return Err(invalid("A list of identities or a searchFilter is needed.")),
    };
    let text = context.call.parameter("filterValue").ok_or_else(|| invalid("filterValue is needed."))?;
    let matches = |identity: &Value| paths.iter().any(|path| same_name(identity.text(path), text));
    Ok(listing(all.iter().map(|subject| shown(context, subject)).filter(matches)))
}

fn groups(context: &mut Context) -> Answer {
    let scope = context.call.parameter("scopeIds").unwrap_or_default();
    let is_wanted = |it: &&Value| it.is("origin", "vsts") && it.is("projectId", scope);
    Ok(listing(subjects::all(&context.state.store).iter().filter(is_wanted).map(|group| shown(context, group))))
}

fn members(context: &mut Context) -> Answer {
    let members = subjects::members(&context.state.store, &by_id(context, 0)?);
    Ok(listing(members.iter().map(|member| member.copy("identityDescriptor"))))
}

fn add_member(context: &mut Context) -> Answer {
    let (group, member) = (by_id(context, 0)?, by_id(context, 1)?);
    Ok(Reply::ok(subjects::add_member(&mut context.state.store, &group, &member)?.into()))
}

fn remove_member(context: &mut Context) -> Answer {
    let (group, member) = (by_id(context, 0)?, by_id(context, 1)?);
    Ok(Reply::ok(subjects::remove_member(&mut context.state.store, &group, &member).into()))
}

fn organization(_: &mut Context) -> Answer {
    let (id, status) = ("c011ec70-0000-4000-8000-000000000005", "enabled");
    Ok(Reply::ok(json!({"id": id, "name": ORGANIZATION, "status": status, "owner": OBJECT_ID, "tenantId": TENANT_ID})))
}
