//! The routes of subjects, and the two names that each has: a descriptor, and an ID that is called its storage key.

use tfkeel_sdk::prelude::*;

use super::identity;
use crate::{
    client::{Area, Client, Route, malformed},
    fields::NAME,
};

pub(crate) const GROUPS: Route = Route::new("_apis/graph/groups", 1).in_area(Area::GRAPH);
pub(crate) const USERS: Route = Route::new("_apis/graph/users", 1).in_area(Area::GRAPH);
pub(crate) const SERVICE_PRINCIPALS: Route = Route::new("_apis/graph/serviceprincipals", 1).in_area(Area::GRAPH);
const DESCRIPTORS: Route = Route::new("_apis/graph/descriptors", 1).in_area(Area::GRAPH);
const STORAGE_KEYS: Route = Route::new("_apis/graph/storagekeys", 1).in_area(Area::GRAPH);

/// The descriptor of a subject or a project.
pub(crate) async fn descriptor_of(client: &Client, id: &str) -> Result<String> {
    let found = client.find(&DESCRIPTORS.fixed()?.join(id)?).await?;
    Ok(needed(&found.ok_or_else(|| not_found("subject or project with the ID", id))?, "value")?.to_owned())
}

pub(crate) async fn storage_key_of(client: &Client, descriptor: &str) -> Result<String> {
    let found = client.find(&STORAGE_KEYS.fixed()?.join(descriptor)?).await?;
    Ok(needed(&found.ok_or_else(|| not_found("subject with the descriptor", descriptor))?, "value")?.to_owned())
}

/// The descriptor of a subject that exists, and may be too new to show.
pub(crate) async fn awaited_descriptor(client: &Client, id: &str) -> Result<String> {
    Ok(needed(&client.expect(&DESCRIPTORS.fixed()?.join(id)?).await?, "value")?.to_owned())
}

/// The storage key of a subject that exists, and may be too new to show.
pub(super) async fn awaited_storage_key(client: &Client, descriptor: &str) -> Result<String> {
    Ok(needed(&client.expect(&STORAGE_KEYS.fixed()?.join(descriptor)?).await?, "value")?.to_owned())
}

/// Gives each of `subjects` its storage key, as `id`.
pub(super) async fn add_ids(client: &Client, subjects: &mut [Json]) -> Result<()> {
    let descriptors = subjects.iter().map(|subject| needed(subject, "descriptor")).collect::<Result<Vec<_>>>()?;
    let identities = identity::of_subjects(client, &descriptors).await?;
    for subject in subjects {
        let descriptor = needed(subject, "descriptor")?;
        let id = match identities.get(descriptor) {
            Some(identity) => identity.id.clone(),
            None => storage_key_of(client, descriptor).await?,
        };
        subject.put("id", id);
    }
    Ok(())
}

/// The groups of a project, or without one all that the organization knows.
pub(super) async fn groups(client: &Client, project_id: Option<&str>) -> Result<Vec<Json>> {
    let mut address = GROUPS.fixed()?;
    if let Some(id) = project_id {
        address = address.query("scopeDescriptor", &descriptor_of(client, id).await?);
    }
    let listed = client.list(&address).await?;
    Ok(listed.into_iter().filter(|group| !group.flag("isDeleted")).collect())
}

/// The ID of the project that a group belongs to.
pub(super) fn project_of(group: &Json) -> Option<&str> {
    in_domain(group, "vstfs:///Classification/TeamProject/")
}

/// Whether a group is the organization's own, and neither a project's nor a directory's.
pub(super) fn is_of_organization(group: &Json) -> bool {
    in_domain(group, "vstfs:///Framework/IdentityDomain").or(in_domain(group, "vstfs:///Framework/Generic")).is_some()
}

fn in_domain<'a>(group: &'a Json, prefix: &str) -> Option<&'a str> {
    let (start, rest) = group.text("domain")?.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Whether the text at `path` is `wanted`, in any case.
pub(crate) fn says(object: &Json, path: &str, wanted: &str) -> bool {
    object.text(path).is_some_and(|text| (NAME.same)(text, wanted))
}

/// The text at `path` of a reply, which is of no use without it.
pub(crate) fn needed<'a>(object: &'a Json, path: &str) -> Result<&'a str> {
    object.text(path).ok_or_else(|| malformed("a request", &format!("`{path}`")))
}

/// `what` completes "Azure DevOps has no ...", before the name.
pub(crate) fn not_found(what: &str, name: &str) -> Error {
    let detail = format!("Azure DevOps has no {what} {name:?}. Check the spelling, and that you may see it.");
    Error::new("Not found", detail)
}

/// An optional string that names a project by its ID.
pub(crate) fn project_filter(doc: &'static str) -> Field {
    string("project_id").format(&format::UUID).unmapped().refers_to("azuredevops_project", "id").doc(doc)
}
