//! `azuredevops_project_tags`.

use tfkeel_sdk::prelude::*;

use super::project;
use crate::{
    client::{Client, Refusal, Route, unless_missing},
    fields::project_id,
    rest::claim,
};

const PROPERTIES: Route = Route::new("_apis/projects/{project_id}/properties", 1);

/// A tag is a property of the project, whose name starts with this.
const PREFIX: &str = "Microsoft.TeamFoundation.Project.Tag.";

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([project_id(), string_set("tags").required().not_empty().not_sent().doc("The tags.")]);
    Resource::new("All tags of a project.", fields, Tags)
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
        .import_form("PROJECT")
        .exempt(Law::NothingStolen, project::HAS_SETTINGS)
}

async fn tags(client: &Client, call: &Call) -> Result<Vec<String>, Refusal> {
    let listed = client.list(&PROPERTIES.of(call.values())?.query("keys", &format!("{PREFIX}*"))).await?;
    Ok(listed.iter().filter_map(|property| property.text("name")?.strip_prefix(PREFIX)).map(str::to_owned).collect())
}

/// Adds the tags of `wanted` that the project lacks, and removes the others of `prior` that it has.
async fn retag(client: &Client, call: &Call, wanted: &Value, prior: &Value) -> Result<(), Refusal> {
    let held = tags(client, call).await?;
    let is_held = |tag: &&str| held.iter().any(|other| other == tag);
    let path = |tag: &str| format!("/{PREFIX}{}", tag.replace('~', "~0").replace('/', "~1"));
    let removed = prior.texts("tags").filter(is_held).filter(|tag| wanted.texts("tags").all(|kept| kept != *tag));
    let added = wanted.texts("tags").filter(|tag| !is_held(tag));
    let operations: Vec<Json> = (removed.map(|tag| json!({"op": "remove", "path": path(tag)})))
        .chain(added.map(|tag| json!({"op": "add", "path": path(tag), "value": "true"})))
        .collect();
    if !operations.is_empty() {
        client.json_patch(&PROPERTIES.of(call.values())?, &operations.into()).await?;
    }
    Ok(())
}

struct Tags;

#[async_trait]
impl Lifecycle<Client> for Tags {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let written = retag(client, call, call.values(), &Value::Null).await;
        claim(call, call.required("project_id")?.to_owned(), written).map(|()| json!({}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        Ok(unless_missing(tags(client, call).await)?.map(|tags| json!({"tags": tags})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        retag(client, call, call.values(), call.prior()).await?;
        Ok(json!({}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(retag(client, call, &Value::Null, call.values()).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        project::import_settings(client, call).await
    }
}
