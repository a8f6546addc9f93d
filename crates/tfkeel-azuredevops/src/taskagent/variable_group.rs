//! `azuredevops_variable_group`.

use tfkeel_sdk::prelude::*;

use super::{key_vault, secret_variables};
use crate::{
    build::grant::Grant,
    client::{Client, Route},
    fields::{project_id, variables},
    rest::{Collection, Steps, Stock, found, id_in_project},
};

pub(super) const GROUPS: Collection =
    Collection::at(Route::new("{project_id}/_apis/distributedtask/variablegroups", 2))
        .shared_through("variableGroupProjectReferences")
        .filtered_by("groupName");

fn fields() -> Block {
    Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The group's name."),
        string("description").default("").always_sent().doc("What the group is for."),
        boolean("allow_access").default(false).not_sent().doc("Whether all pipelines of the project may use it."),
        variables(key_vault::secret_fields()),
        key_vault::field(),
    ])
}

pub(super) fn resource() -> Resource<Client> {
    let not_from_vault = |field: Field| field.conflicts_with(&["/key_vault"]);
    let fields = fields()
        .and([secret_variables::field()])
        .adjust("variable", Field::needed)
        .at_least_one_of(&["variable", "secret_variable"])
        .rule(secret_variables::check_names)
        .adjust("variable.value", |field| not_from_vault(field).only_when("is_secret", &["false"]))
        .adjust("variable.secret_value", not_from_vault)
        .adjust("variable.is_secret", not_from_vault);
    Resource::new("Variables that pipelines share.", fields, Stock(Group))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = fields()
        .adjust("key_vault", |vault| vault.map_block(|vault| vault.without(&["search_depth"])))
        .map_fields(|field| if matches!(field.name, "project_id" | "name") { field } else { field.computed() });
    DataSource::new("Finds a variable group. Its secrets are empty.", fields, Group)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_variable_group.name}")
}

fn access(call: &Call) -> Result<Grant> {
    Grant::new(call.values(), "variablegroup", call.id()?)
}

struct Group;

#[async_trait]
impl Steps for Group {
    fn collection(&self) -> &Collection {
        &GROUPS
    }

    async fn amend(&self, client: &Client, call: &mut Call, body: &mut Json) -> Result<()> {
        if call.values().has("key_vault") {
            key_vault::link(client, call, body).await?;
        } else if call.changed("key_vault") {
            body.put("type", "Vsts");
            body.put("variables", call.body()?.take_at("variables"));
            body.take_at("providerData");
        }
        secret_variables::write(call, body);
        Ok(())
    }

    async fn finish(&self, client: &Client, call: &mut Call, _written: Json) -> Result<Json> {
        let wanted = ["variable", "secret_variable"].map(|field| call.values().at(field).items());
        let has_all = |group: &Json| {
            wanted
                .into_iter()
                .flatten()
                .filter_map(|variable| variable.text("name"))
                .all(|name| group.at("variables").get(name).is_some())
        };
        let group = client.catch_up(&GROUPS.item(call.values())?, has_all).await?;
        if call.changed("allow_access") {
            access(call)?.set(client, call.flag("allow_access")).await?;
        }
        Ok(secret_variables::set_apart(call.values(), key_vault::as_configured(group)))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let item = GROUPS.item(call.values())?;
        let group = access(call)?.read_with(client, call, &item).await?;
        Ok(group.map(|group| secret_variables::set_apart(call.values(), key_vault::as_configured(group))))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        if call.flag("allow_access") {
            access(call)?.set(client, false).await?;
        }
        GROUPS.delete(client, call.values()).await
    }
}

#[async_trait]
impl Lookup<Client> for Group {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let group = GROUPS.named(client, call, "variable group").await?;
        let mut group = found(call, group)?;
        // A token that is scoped to variable groups may not see the grants.
        match access(call)?.is_given(client).await {
            Ok(is_given) => group.put("allowAccess", is_given),
            Err(refusal) => call.warn("allow_access could not be read", Error::from(refusal).detail),
        }
        Ok(key_vault::as_configured(group))
    }
}
