//! Users, service principals and groups, of which teams are a kind, and their memberships.
//!
//! The groups that an organization or a project starts with are stored only once they change. The directory behind
//! the organization has whoever is asked for.

use serde_json::{Value, json};
use uuid::Uuid;

use crate::account::{OBJECT_ID, ORGANIZATION, TENANT_ID};
use crate::devops::context::{Context, caller, same_name};
use crate::generate;
use crate::json::Json;
use crate::reply::Refusal;
use crate::store::Store;

const ORGANIZATION_GROUPS: [&str; 2] = ["Project Collection Administrators", "Project Collection Valid Users"];
const PROJECT_GROUPS: [&str; 5] =
    ["Build Administrators", "Contributors", "Project Administrators", "Project Valid Users", "Readers"];

pub(super) fn all(store: &Store) -> Vec<Value> {
    let mut subjects: Vec<Value> = store.list("/subjects").cloned().collect();
    let mut first = vec![user(OBJECT_ID, caller().text("uniqueName"), OBJECT_ID)];
    first.extend(ORGANIZATION_GROUPS.iter().zip(1..).map(|(name, rank)| group(&derived(TENANT_ID, rank), name, None)));
    for project in store.list("/projects") {
        let id = project.text("id");
        subjects.extend(store.list(&format!("/projects/{id}/subjects")).cloned());
        first.extend(PROJECT_GROUPS.iter().zip(1..).map(|(name, rank)| group(&derived(id, rank), name, Some(id))));
        first.push(team(project.text("defaultTeam.id"), project.text("defaultTeam.name"), id));
    }
    first.retain(|subject| !subjects.iter().any(|stored| stored.is("id", subject.text("id"))));
    subjects.extend(first);
    subjects.retain(|subject| !subject.flag("isDeleted"));
    subjects.sort_by_key(|subject| subject.text("displayName").to_lowercase());
    subjects
}

/// An ID that is the same whenever it is asked for.
pub(in crate::devops) fn derived(id: &str, rank: u128) -> String {
    Uuid::from_u128(Uuid::try_parse(id).unwrap_or_default().as_u128() ^ (rank << 120)).to_string()
}

/// The subject that has `text` at `path`.
pub(in crate::devops) fn find(store: &Store, path: &str, text: &str) -> Result<Value, Refusal> {
    let missing =
        || Refusal::new(404, "GraphSubjectNotFoundException", format!("VS860021: There is no subject {text}."));
    all(store).into_iter().find(|subject| subject.is(path, text)).ok_or_else(missing)
}

pub(super) fn group(id: &str, name: &str, project_id: Option<&str>) -> Value {
    let domain = match project_id {
        Some(project) => format!("vstfs:///Classification/TeamProject/{project}"),
        None => format!("vstfs:///Framework/IdentityDomain/{TENANT_ID}"),
    };
    json!({
        "id": id, "subjectKind": "group", "descriptor": format!("vssgp.{id}"), "displayName": name, "domain": domain,
        "origin": "vsts", "originId": id, "projectId": project_id,
        "identityDescriptor": format!("Microsoft.TeamFoundation.Identity;S-1-9-{id}"),
    })
}

pub(super) fn team(id: &str, name: &str, project_id: &str) -> Value {
    let mut team = group(id, name, Some(project_id));
    team.set("isTeam", true);
    team
}

fn of_directory(id: &str, kind: &str, prefix: &str, name: &str, origin_id: &str) -> Value {
    json!({
        "id": id, "subjectKind": kind, "descriptor": format!("{prefix}.{id}"), "displayName": name,
        "domain": TENANT_ID, "origin": "aad", "originId": origin_id, "principalName": name,
        "identityDescriptor": format!("Microsoft.IdentityModel.Claims.ClaimsIdentity;{TENANT_ID}\\{name}"),
    })
}

fn user(id: &str, name: &str, origin_id: &str) -> Value {
    let mut user = of_directory(id, "user", "aad", name, origin_id);
    user.set("mailAddress", name);
    user
}

/// The subject of the directory that `wanted` names: the one that the organization knows, or a new one.
pub(super) fn from_directory(store: &Store, kind: &str, wanted: &Value) -> Option<Value> {
    let key = ["originId", "principalName", "mailAddress"].into_iter().find(|key| !wanted.text(key).is_empty())?;
    let is_wanted = |known: &Value| known.is("subjectKind", kind) && known.is(key, wanted.text(key));
    if let Some(known) = all(store).into_iter().find(is_wanted) {
        return Some(known);
    }
    let (id, given) = (generate::guid(), wanted.text(key));
    let (name, origin_id) = match key {
        "originId" => (format!("{given}@directory.test"), Some(given).filter(|id| generate::is_guid(id))?.to_owned()),
        _ => (Some(given).filter(|name| name.contains('@'))?.to_owned(), generate::guid()),
    };
    Some(match kind {
        "user" => user(&id, &name, &origin_id),
        "group" => {
            let mut group = of_directory(&id, kind, "aadgp", &name, &origin_id);
            group.set("mailAddress", name);
            group
        }
        _ => of_directory(&id, kind, "aadsp", &format!("Application {origin_id}"), &origin_id),
    })
}

/// Whether another group in the same place has this one's name.
pub(super) fn is_name_taken(store: &Store, group: &Value) -> bool {
    all(store).iter().any(|other| {
        other.is("domain", group.text("domain"))
            && !other.is("id", group.text("id"))
            && same_name(other.text("displayName"), group.text("displayName"))
    })
}

pub(super) fn path(subject: &Value) -> String {
    match subject.text("projectId") {
        "" => format!("/subjects/{}", subject.text("id")),
        project => format!("/projects/{project}/subjects/{}", subject.text("id")),
    }
}

pub(super) fn save(store: &mut Store, subject: &Value) {
    store.put(&path(subject), subject.clone());
}

/// Deletes a subject, with its memberships and its own access list.
pub(super) fn remove(store: &mut Store, subject: &Value) {
    for group in all(store) {
        store.remove(&membership_path(&group, subject));
    }
    store.remove(&super::security::identity_list_path(subject));
    store.remove(&path(subject));
    if let Ok(mut built_in) = find(store, "id", subject.text("id")) {
        built_in.set("isDeleted", true);
        save(store, &built_in);
    }
}

fn membership_path(group: &Value, member: &Value) -> String {
    format!("{}/members/{}", path(group), member.text("id"))
}

pub(super) fn has_member(store: &Store, group: &Value, member: &Value) -> bool {
    store.get(&membership_path(group, member)).is_some()
}

pub(super) fn members(store: &Store, group: &Value) -> Vec<Value> {
    all(store).into_iter().filter(|member| has_member(store, group, member)).collect()
}

/// Returns whether the membership is new.
pub(super) fn add_member(store: &mut Store, group: &Value, member: &Value) -> Result<bool, Refusal> {
    if !group.is("subjectKind", "group") || group.is("id", member.text("id")) {
        return Err(Refusal::new(
            400,
            "AddMemberCyclicMembershipException",
            "Only another group can have that member.",
        ));
    }
    let is_new = !has_member(store, group, member);
    store.put(&membership_path(group, member), membership(group, member));
    Ok(is_new)
}

/// Returns whether there was such a membership.
pub(super) fn remove_member(store: &mut Store, group: &Value, member: &Value) -> bool {
    store.remove(&membership_path(group, member)).is_some()
}

pub(super) fn membership(group: &Value, member: &Value) -> Value {
    json!({"containerDescriptor": group.text("descriptor"), "memberDescriptor": member.text("descriptor")})
}

/// The name of a group after that of its scope, or a user's own.
pub(super) fn principal_name(store: &Store, subject: &Value) -> String {
    if subject.has("principalName") {
        return subject.text("principalName").to_owned();
    }
    let project = store.get(&format!("/projects/{}", subject.text("projectId")));
    format!("[{}]\\{}", project.map_or(ORGANIZATION, |project| project.text("name")), subject.text("displayName"))
}

/// A subject as the graph shows it.
pub(super) fn shown(context: &Context, subject: &Value) -> Value {
    let url = context.url(&format!("_apis/Graph/{}s/{}", subject.text("subjectKind"), subject.text("descriptor")));
    let mut shown =
        json!({"principalName": principal_name(&context.state.store, subject), "mailAddress": null, "url": url});
    shown.inherit(subject, &["subjectKind", "descriptor", "displayName", "description", "domain"]);
    shown.inherit(subject, &["origin", "originId", "mailAddress"]);
    shown
}
