//! `azuredevops_variable_group`.

use tfkeel_sdk::prelude::*;

use super::key_vault;
use crate::{
    build::grant::Grant,
    client::{Client, Route},
    fields::{project_id, variables},
    rest::{Collection, Steps, Stock, id_in_project},
};

const GROUPS: Collection = Collection::at(Route::new("{project_id}/_apis/distributedtask/variablegroups", 2))
    .shared_through("variableGroupProjectReferences")
    .filtered_by("groupName");

pub(super) fn resource() -> Resource<Client> {
    let not_from_vault = |field: Field| field.conflicts_with(&["/key_vault"]);
    let fields = Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The group's name."),
        string("description").default("").always_sent().doc("What the group is for."),
        boolean("allow_access").default(false).not_sent().doc("Whether all pipelines of the project may use it."),
        variables(key_vault::secret_fields()).required(),
        key_vault::field(),
    ])
    .adjust("variable.value", |field| not_from_vault(field).only_when("is_secret", &["false"]))
    .adjust("variable.secret_value", not_from_vault)
    .adjust("variable.is_secret", not_from_vault);
    Resource::new("Variables that pipelines share.", fields, Stock(Group))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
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
        Ok(())
    }

    async fn finish(&self, client: &Client, call: &mut Call, _written: Json) -> Result<Json> {
        let wanted = call.values().at("variable").items();
        let has_all = |group: &Json| {
            wanted
                .iter()
                .filter_map(|variable| variable.text("name"))
                .all(|name| group.at("variables").get(name).is_some())
        };
        let group = client.catch_up(&GROUPS.item(call.values())?, has_all).await?;
        if call.changed("allow_access") {
            access(call)?.set(client, call.flag("allow_access")).await?;
        }
        Ok(key_vault::as_configured(group))
    }

    async fn complete(&self, client: &Client, call: &mut Call, mut group: Json) -> Result<Json> {
        group.put("allowAccess", access(call)?.is_given(client).await?);
        Ok(key_vault::as_configured(group))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        if call.flag("allow_access") {
            access(call)?.set(client, false).await?;
        }
        GROUPS.delete(client, call.values()).await
    }
}
