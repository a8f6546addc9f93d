//! The `azuredevops_identity_*` data sources, which also work on a server on premises.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::{
    identity,
    subject::{needed, not_found, project_filter, says},
};
use crate::{
    client::{Area, Client, Route},
    fields::NAME,
};

const GROUPS: Route = Route::new("_apis/groups", 1).in_area(Area::IDENTITIES);

fn with_descriptors(fields: impl IntoIterator<Item = Field>) -> Block {
    Block::new(fields).and([
        string("descriptor").computed().doc("Its name in access lists."),
        string("subject_descriptor").computed().doc("The name by which memberships and permissions refer to it."),
    ])
}

fn name() -> Field {
    string("name").required().format(&NAME).unmapped()
}

pub(super) fn group() -> DataSource<Client> {
    let fields = with_descriptors([
        name().example("[${azuredevops_project.name}]\\Readers").doc("The group's name, as in `[PROJECT]\\Readers`."),
        project_filter("The ID of its project.").required(),
    ]);
    DataSource::new("The identity of a group.", fields, Group).timeout(Duration::from_mins(5))
}

pub(super) fn groups() -> DataSource<Client> {
    let group = with_descriptors([
        string("id").computed().doc("The group's ID."),
        string("name").computed().at("providerDisplayName").doc("Its name, after that of its scope."),
    ]);
    let fields = Block::new([
        project_filter("The project's ID; unset for the groups of the organization."),
        block_set("groups", group).computed().as_attribute().doc("The groups."),
    ]);
    DataSource::new("The identities of groups.", fields, Groups).timeout(Duration::from_mins(5))
}

pub(super) fn user() -> DataSource<Client> {
    let fields = with_descriptors([
        name().refers_to("azuredevops_user_entitlement", "principal_name").doc("The text to search for."),
        string("search_filter")
            .default("General")
            .one_of(&["AccountName", "DisplayName", "MailAddress", "General"])
            .unmapped()
            .doc("What the text is."),
    ]);
    DataSource::new("The identity of a user.", fields, User).timeout(Duration::from_mins(5))
}

/// The identity that has `name` at `path`, or else the first whose text there holds it.
pub(super) fn closest<'a>(identities: &'a [Json], path: &str, name: &str) -> Option<&'a Json> {
    let holds = |it: &&Json| it.text(path).is_some_and(|text| text.to_lowercase().contains(&name.to_lowercase()));
    identities.iter().find(|identity| says(identity, path, name)).or_else(|| identities.iter().find(holds))
}

/// The groups that pass `filter`. The listing lacks subject descriptors, so they are fetched again.
async fn groups_in_scope(client: &Client, call: &Call, filter: impl Fn(&&Json) -> bool) -> Result<Vec<Json>> {
    let address = call.text("project_id").into_iter().fold(GROUPS.fixed()?, |all, id| all.query("scopeIds", id));
    let listed = client.list(&address).await?;
    let ids = listed.iter().filter(filter).map(|group| needed(group, "id")).collect::<Result<Vec<_>>>()?;
    identity::read(client, "identityIds", &ids).await
}

struct Group;

#[async_trait]
impl Lookup<Client> for Group {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?;
        let found = groups_in_scope(client, call, |group| says(group, "providerDisplayName", name)).await?;
        let group =
            found.into_iter().next().ok_or_else(|| not_found("group in the project called", name).at("name"))?;
        call.set("id", needed(&group, "id")?);
        Ok(group)
    }
}

struct Groups;

#[async_trait]
impl Lookup<Client> for Groups {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", format!("groups-{}", call.text("project_id").unwrap_or("organization")));
        Ok(json!({"groups": groups_in_scope(client, call, |_| true).await?}))
    }
}

struct User;

#[async_trait]
impl Lookup<Client> for User {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (name, filter) = (call.required("name")?, call.text("search_filter").unwrap_or("General"));
        let found = identity::search(client, filter, name).await?;
        let user = match filter {
            "AccountName" => closest(&found, "properties.Account.$value", name),
            "DisplayName" => closest(&found, "providerDisplayName", name),
            "MailAddress" => closest(&found, "properties.Mail.$value", name),
            _ => found.first(),
        };
        let user = user.ok_or_else(|| not_found("user who matches", name).at("name"))?;
        call.set("id", needed(user, "id")?);
        Ok(user.clone())
    }
}
