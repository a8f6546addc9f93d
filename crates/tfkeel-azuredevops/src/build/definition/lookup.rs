//! The data source `azuredevops_build_definition`.

use tfkeel_sdk::prelude::*;

use super::{DEFINITIONS, fields};
use crate::{
    client::Client,
    fields::NAME,
    rest::{found, not_found, only},
};

pub(in crate::build) fn data_source() -> DataSource<Client> {
    let fields = fields().without(&["features", "build_completion_trigger"]).map_fields(|field| match field.name {
        "project_id" | "name" => field,
        "path" => field.unmapped().doc("The folder that holds it. Without one, all folders are searched."),
        _ => field.computed(),
    });
    DataSource::new("Finds a pipeline.", fields, Pipeline)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
        .tried_with("name", "${azuredevops_build_definition.name}")
}

struct Pipeline;

#[async_trait]
impl Lookup<Client> for Pipeline {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (name, path) = (call.required("name")?.to_owned(), call.text("path").unwrap_or("\\"));
        let is_in_folder = |pipeline: &Json| pipeline.text("path").is_some_and(|own| (NAME.same)(own, path));
        let mut listed = DEFINITIONS.all_named(client, call.values(), &name).await?;
        if path != "\\" || listed.iter().any(is_in_folder) {
            listed.retain(is_in_folder);
        }
        found(call, only(listed, "pipeline", &name)?)?;
        let pipeline = client.find(&DEFINITIONS.item(call.values())?).await?;
        let pipeline = pipeline.ok_or_else(|| not_found("pipeline", &name))?;
        if let Some(path) = pipeline.text("path") {
            call.set("path", path);
        }
        Ok(pipeline)
    }
}
