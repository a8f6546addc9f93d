//! The data sources `azuredevops_group` and `azuredevops_groups`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::subject::{self, needed, not_found, project_filter, says};
use crate::{Client, fields::NAME};

fn origin() -> [Field; 3] {
    [
        string("descriptor").computed().doc("The name by which memberships and permissions refer to the group."),
        string("origin").computed().doc("Where it comes from, such as `vsts` or `aad`."),
        string("origin_id").computed().doc("Its ID there."),
    ]
}

pub(super) fn group() -> DataSource<Client> {
    let fields = Block::new([
        string("name")
            .required()
            .format(&NAME)
            .unmapped()
            .refers_to("azuredevops_group", "display_name")
            .doc("The group's name."),
        project_filter("The ID of its project; unset for a group of the organization."),
        string("group_id").computed().doc("Its storage key."),
    ]);
    DataSource::new("A group, by its name.", fields.and(origin()), Group).timeout(Duration::from_mins(30))
}

pub(super) fn groups() -> DataSource<Client> {
    let group = Block::new([
        string("id").computed().doc("The group's storage key."),
        string("display_name").computed().doc("Its name."),
        string("principal_name").computed().doc("Its name, after that of its scope."),
        string("description").computed().doc("What it is for."),
        string("mail_address").computed().doc("Its mail address."),
        string("url").computed().doc("Its address in the REST API."),
        string("domain").computed().doc("The project or organization that holds it."),
    ]);
    let fields = Block::new([
        project_filter("The project's ID; unset for the groups of the organization."),
        block_set("groups", group.and(origin())).computed().as_attribute().doc("The groups."),
    ]);
    DataSource::new("The groups of a project, or of the organization.", fields, Groups).timeout(Duration::from_mins(30))
}

async fn in_scope(client: &Client, call: &Call) -> Result<Vec<Json>> {
    let project = call.text("project_id");
    let mut groups = subject::groups(client, project).await?;
    groups.retain(
        |it| if project.is_some() { subject::project_of(it).is_some() } else { subject::is_of_organization(it) },
    );
    Ok(groups)
}

struct Group;

#[async_trait]
impl Lookup<Client> for Group {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?;
        let found = in_scope(client, call).await?.into_iter().find(|group| says(group, "displayName", name));
        let what = if call.text("project_id").is_some() {
            "group in the project called"
        } else {
            "group outside any project called"
        };
        let mut group = found.ok_or_else(|| not_found(what, name).at("name"))?;
        call.set("id", needed(&group, "descriptor")?);
        group.put("groupId", subject::storage_key_of(client, call.id()?).await?);
        Ok(group)
    }
}

struct Groups;

#[async_trait]
impl Lookup<Client> for Groups {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut groups = in_scope(client, call).await?;
        subject::add_ids(client, &mut groups).await?;
        call.set("id", format!("groups-{}", call.text("project_id").unwrap_or("organization")));
        Ok(json!({"groups": groups}))
    }
}
