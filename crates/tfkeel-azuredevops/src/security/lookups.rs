//! The data sources `azuredevops_security_namespace` and `azuredevops_security_namespaces`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::namespace;
use crate::{
    Client,
    graph::subject::{not_found, says},
};

fn fields(presence: fn(Field) -> Field) -> Block {
    let action = Block::new([
        string("name").computed().doc("Its name in `permissions`."),
        string("display_name").computed().doc("Its name on the web site."),
        integer("bit").computed().doc("Its bit in an access list."),
    ]);
    Block::new([
        presence(string("name")).format(&format::ANY_CASE).example("Project").doc("The namespace's name."),
        presence(string("id")).format(&format::ANY_CASE).at("namespaceId").doc("Its ID."),
        string("display_name").computed().doc("Its name on the web site."),
        blocks("actions", action).computed().as_attribute().doc("Its permissions."),
    ])
}

pub(super) fn namespace() -> DataSource<Client> {
    let fields = fields(Field::optional_computed).exactly_one_of(&["name", "id"]);
    DataSource::new("A security namespace.", fields, Namespace).timeout(Duration::from_mins(5))
}

pub(super) fn namespaces() -> DataSource<Client> {
    let all = blocks("namespaces", fields(Field::computed)).computed().as_attribute().doc("The namespaces.");
    DataSource::new("All security namespaces.", Block::new([all]), Namespaces).timeout(Duration::from_mins(5))
}

struct Namespace;

#[async_trait]
impl Lookup<Client> for Namespace {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (name, path) = if call.text("name").is_some() { ("name", "name") } else { ("id", "namespaceId") };
        let wanted = call.required(name)?;
        let found = namespace::all(client).await?.into_iter().find(|it| says(it, path, wanted));
        found.ok_or_else(|| not_found("security namespace", wanted).at(name))
    }
}

struct Namespaces;

#[async_trait]
impl Lookup<Client> for Namespaces {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", "namespaces");
        Ok(json!({"namespaces": namespace::all(client).await?}))
    }
}
