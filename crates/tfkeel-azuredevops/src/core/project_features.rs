//! `azuredevops_project_features`.

use tfkeel_sdk::prelude::*;

use super::{features, project};
use crate::{
    client::{Client, unless_missing},
    fields::project_id,
};

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([project_id(), features::field().required()]).rule(features::check_names).rule(
        |resource, report| {
            if resource.at("features").as_map().is_some_and(|features| features.is_empty()) {
                report.error("features", "is empty. Name at least one feature.");
            }
        },
    );
    Resource::new("Which services a project offers. A destroy enables those that it names.", fields, Features)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_form("PROJECT")
        .exempt(Law::NothingStolen, project::HAS_SETTINGS)
}

struct Features;

#[async_trait]
impl Lifecycle<Client> for Features {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.created(call.required("project_id")?.to_owned());
        self.update(client, call).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let states = features::read(client, call.id()?, call.values().at("features")).await;
        Ok(unless_missing(states)?.map(|states| json!({"features": states})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        features::write(client, call.id()?, call.values().at("features"), call.prior().at("features")).await?;
        Ok(json!({}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(features::write(client, call.id()?, &Value::Null, call.values().at("features")).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        project::import_settings(client, call).await
    }
}
