//! `azuredevops_group`.

use tfkeel_sdk::prelude::*;

use super::{
    roster::{self, Roster},
    subject::{self, GROUPS, needed, says},
};
use crate::{
    client::{Address, Client, unless_missing},
    rest::create_unique,
};

pub(super) fn resource() -> Resource<Client> {
    let in_directory = |name| string(name).optional_computed().replaces().format(&format::ANY_CASE).not_empty();
    let fields = Block::new([
        string("display_name").optional_computed().not_empty().doc("The name of a new group."),
        in_directory("origin_id")
            .example("5d0c1a52-7b3e-4f61-9a10-3c2b1d4e5f60")
            .example("6e1d2b63-8c4f-4072-8b21-4d3c2e5f6071")
            .doc("The object ID of a group in the directory, to bring into the organization."),
        in_directory("mail")
            .at("mailAddress")
            .example("one-${n}@example.test")
            .example("two-${n}@example.test")
            .doc("The mail address of a group in the directory, to bring into the organization."),
        string("scope")
            .replaces()
            .format(&format::UUID)
            .conflicts_with(&["origin_id", "mail"])
            .not_sent()
            .read_by(|group, _| subject::project_of(group).map(Json::from))
            .refers_to("azuredevops_project", "id")
            .doc("The ID of the group's project; unset for a group of the organization."),
        string("description").doc("What the group is for."),
        roster::field("members").optional_computed().zero_differs().doc("The descriptors of all its members."),
        string("url").computed().doc("Its address in the REST API."),
        string("origin").computed().doc("Where it comes from, such as `vsts` or `aad`."),
        string("subject_kind").computed().doc("Always `group`."),
        string("domain").computed().doc("The project, organization or tenant that holds it."),
        string("principal_name").computed().follows(&["display_name"]).doc("Its name, after that of its scope."),
        string("descriptor").computed().doc("The name by which memberships and permissions refer to it."),
        string("group_id").computed().doc("Its storage key."),
    ]);
    let fields = fields.exactly_one_of(&["display_name", "origin_id", "mail"]);
    Resource::new("A group, new or from the directory.", fields, Group).timeouts(Timeouts::minutes(30, 5, 30, 30))
}

fn address(call: &Call) -> Result<Address> {
    GROUPS.fixed()?.join(call.id()?)
}

struct Group;

#[async_trait]
impl Lifecycle<Client> for Group {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (scope, mut body, mut groups) = (call.text("scope"), call.body()?, GROUPS.fixed()?);
        let key = ["originId", "mailAddress"].into_iter().find(|key| body.text(key).is_some());
        if key.is_some() {
            // The service tells the kinds of request apart by their fields.
            body.take_at("description");
        }
        if let Some(scope) = scope {
            groups = groups.query("scopeDescriptor", &subject::descriptor_of(client, scope).await?);
        }
        let name = body.text(key.unwrap_or("displayName")).unwrap_or_default();
        let is_wanted = |group: &&Json| match key {
            Some(key) => says(group, key, name),
            None if scope.is_some() => says(group, "displayName", name) && subject::project_of(group).is_some(),
            None => says(group, "displayName", name) && subject::is_of_organization(group),
        };
        let find = || async {
            let listed = subject::groups(client, scope).await?;
            listed.iter().find(is_wanted).map(|group| needed(group, "descriptor").map(str::to_owned)).transpose()
        };
        let id_in = |group: &Json| Ok(group.text("descriptor").map(str::to_owned));
        let id = create_unique(client, &format!("the group {name:?}"), (&groups, &body), find, id_in).await?;
        call.created(id);
        self.update(client, call).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        match client.find(&address(call)?).await?.filter(|group| !group.flag("isDeleted")) {
            Some(group) => complete(client, call.id()?, group).await.map(Some),
            None => Ok(None),
        }
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let address = address(call)?;
        let mut group = client.expect(&address).await?;
        let replaced = |(name, key): (&str, &'static str)| {
            let text = call.text(name).unwrap_or_default();
            let is_set = if call.prior().is_null() { !text.is_empty() } else { call.changed(name) };
            (is_set && group.text(key).unwrap_or_default() != text).then_some((key, text))
        };
        let changes: Vec<_> = [("display_name", "displayName"), ("description", "description")]
            .into_iter()
            .filter_map(replaced)
            .collect();
        if !changes.is_empty() {
            let patch =
                changes.iter().map(|(key, text)| json!({"op": "replace", "path": format!("/{key}"), "value": text}));
            client.json_patch(&address, &patch.collect()).await?;
            let shows = |group: &Json| changes.iter().all(|(key, text)| group.text(key).unwrap_or_default() == *text);
            group = client.catch_up(&address, shows).await?;
        }
        Roster::Group { descriptor: call.id()? }.follow(client, call, "members").await?;
        complete(client, call.id()?, group).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&address(call)?).await).map(drop)
    }
}

async fn complete(client: &Client, descriptor: &str, mut group: Json) -> Result<Json> {
    let roster = Roster::Group { descriptor };
    let (members, id) = tokio::try_join!(roster.expect(client), subject::awaited_storage_key(client, descriptor))?;
    group.put("members", json!(members));
    group.put("groupId", id);
    Ok(group)
}
