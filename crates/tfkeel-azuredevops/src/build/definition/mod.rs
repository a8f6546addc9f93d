//! `azuredevops_build_definition`.

mod jobs;
pub(super) mod lookup;
mod repository;
mod schedules;
pub(super) mod time_zones;
mod triggers;

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route, spelling},
    fields::{project_id_or_name, variables},
    rest::{Collection, Steps, Stock, id_in_project},
};

const ROUTE: Route = Route::new("{project_id}/_apis/build/definitions", 7);
const DEFINITIONS: Collection = Collection::at(ROUTE).told_by(&["name", "path"]).filtered_by("name");
const RUNS: Route = Route::new("{project_id}/_apis/pipelines/{id}/runs", 1);

pub(super) static FOLDER: Format = Format::new(
    r#"`\`, or a folder such as `\team\web`: with no backslash at its end, and none of <>|:$@"/%+*?"#,
    |path| {
        path == "\\"
            || path.starts_with('\\') && !path.ends_with('\\') && !path.contains(|c| "<>|:$@\"/%+*?".contains(c))
    },
    &[r"\team", r"\team\web"],
);

pub(super) fn resource() -> Resource<Client> {
    Resource::new("A pipeline.", fields(), Stock(Definition))
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

fn fields() -> Block {
    let skip_first_run = boolean("skip_first_run").default(true).local().doc("Whether a new pipeline is left idle.");
    Block::new([
        project_id_or_name(),
        string("name").required().format(&format::NOT_BLANK).doc("The pipeline's name."),
        string("path").default("\\").format(&FOLDER).always_returned().doc("The folder that holds it."),
        integer("revision").computed().changes_on_update().doc("How many times it has been saved."),
        string("queue_status")
            .default("enabled")
            .one_of(&["enabled", "paused", "disabled"])
            .doc("Whether runs may be queued, and whether they start."),
        string("agent_pool_name")
            .default("Azure Pipelines")
            .at("queue.pool.name")
            .always_returned()
            .written_by(write_queue)
            .doc("The agent pool."),
        jobs::authorization_scope(),
        integer_set("variable_groups")
            .between(1, i64::MAX)
            .sent_as(codec::each(codec::wrapped("id")))
            .doc("The IDs of the variable groups that it uses."),
        variables([boolean("allow_override").default(true).absent_means(false).doc("Whether a run may set it.")]),
        repository::field(),
        jobs::field(),
        jobs::agent_specification(),
        triggers::continuous_integration(),
        triggers::pull_request(),
        triggers::build_completion(),
        schedules::field(),
        blocks("features", Block::new([skip_first_run])).local().doc("What happens when the pipeline is created."),
    ])
    .constant("type", "build")
    .constant("quality", "definition")
    .rule(jobs::warn_of_unused_agent)
}

/// The whole queue is replaced, since the service would prefer the old one's ID to the new name.
fn write_queue(writing: Writing<'_>, definition: &mut Json) -> Result<(), String> {
    match writing.value.text("") {
        Some(name) => definition.put("queue", json!({"name": name, "pool": {"name": name}})),
        None => _ = definition.take_at("queue"),
    }
    Ok(())
}

struct Definition;

#[async_trait]
impl Steps for Definition {
    fn collection(&self) -> &Collection {
        &DEFINITIONS
    }

    async fn amend(&self, client: &Client, call: &mut Call, body: &mut Json) -> Result<()> {
        repository::spell_branch(call.config(), body);
        jobs::shape_process(call.values(), body);
        schedules::drop_empty_trigger(body);
        // A completion trigger refers to the other pipeline by more than its ID.
        for trigger in body.at_mut("triggers").and_then(Json::as_array_mut).into_iter().flatten() {
            if let Some(id) = spelling(trigger.at("definition.id"))
                && trigger.at("definition.project").is_null()
                && let Some(other) = client.find(&ROUTE.of(call.values())?.join(&id)?).await?
            {
                let reference = ["id", "name", "path", "url", "project"].map(|key| (key, other.at(key).clone()));
                trigger.put("definition", Json::from_iter(reference));
            }
        }
        Ok(())
    }

    async fn finish(&self, client: &Client, call: &mut Call, written: Json) -> Result<Json> {
        if call.prior().is_null() && !call.flag("features.skip_first_run") {
            let branch = format!("refs/heads/{}", call.text("repository.branch_name").unwrap_or_default());
            let run = json!({"resources": {"repositories": {"self": {"refName": branch}}}});
            if let Err(refusal) = client.post_once(&RUNS.of(call.values())?, &run).await {
                call.warn("The pipeline's first run did not start", Error::from(refusal).detail);
            }
        }
        // An object that was found again after a lost reply is only a summary.
        if written.at("repository").is_object() {
            Ok(written)
        } else {
            client.expect(&DEFINITIONS.item(call.values())?).await
        }
    }
}
