//! `azuredevops_resource_authorization`.

use tfkeel_sdk::prelude::*;

use super::grant::Grant;
use crate::{
    client::{Client, unless_missing},
    fields::{NAME, project_id_or_name},
};

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id_or_name(),
        string("resource_id")
            .required()
            .format(&NAME)
            .unmapped()
            .refers_to("azuredevops_serviceendpoint_azurecr", "id")
            .doc("The ID of what is to be used."),
        string("type").default("endpoint").one_of(&["endpoint", "queue", "variablegroup"]).unmapped().doc("Its kind."),
        integer("definition_id")
            .between(1, i64::MAX)
            .unmapped()
            .refers_to("azuredevops_build_definition", "id")
            .doc("The pipeline; unset for all in the project."),
        boolean("authorized").required().not_sent().doc("Whether the use is allowed."),
    ]);
    Resource::new("Lets pipelines use a service connection, an agent queue or a variable group.", fields, Authorization)
        .deprecated("Use `azuredevops_pipeline_authorization` instead.")
        .exempt(Law::NothingStolen, "A grant is a flag on another object, with no ID by which to import it.")
        .no_import("A grant has no ID. Apply the resource instead: granting again changes nothing.")
}

fn grant(values: &Value) -> Result<Grant> {
    Grant::new(values, values.text("type").unwrap_or("endpoint"), values.text("resource_id").unwrap_or_default())
}

struct Authorization;

#[async_trait]
impl Lifecycle<Client> for Authorization {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (grant, authorized) = (grant(call.values())?, call.flag("authorized"));
        let requested = grant.request(client, authorized).await;
        if requested.as_ref().err().is_none_or(|refusal| refusal.may_have_taken_effect) {
            call.created(call.required("resource_id")?.to_owned());
        }
        requested?;
        if authorized {
            grant.confirm(client).await?;
        }
        Ok(json!({"authorized": authorized}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let is_given = unless_missing(grant(call.values())?.is_given(client).await)?;
        Ok(is_given.map(|authorized| json!({"authorized": authorized})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let has_moved = ["resource_id", "type", "definition_id"].iter().any(|path| call.changed(path));
        if has_moved && call.prior().flag("authorized") {
            grant(call.prior())?.set(client, false).await?;
        }
        self.create(client, call).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        grant(call.values())?.set(client, false).await
    }
}
