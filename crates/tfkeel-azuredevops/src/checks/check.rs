//! What all checks have in common.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, DENIED, Route},
    fields::{NAME, project_id},
    rest::{Collection, Steps, Stock, id_in_project, refuse_other_kind},
    taskagent::environment,
};

const CHECKS: Collection = Collection::at(Route::new("{project_id}/_apis/pipelines/checks/configurations", 1))
    .patching(&["id", "version", "type", "resource", "settings", "timeout", "isDisabled"])
    .narrowed_by(&[("resourceType", "target_resource_type"), ("resourceId", "target_resource_id")])
    .read_with("$expand", "settings")
    .told_by(&["type.id", "resource.type", "resource.id", "settings.definitionRef.id", "settings.displayName"]);

const TARGETS: &[&str] = &["environment", "endpoint", "queue", "repository", "securefile", "variablegroup"];
const TASK_CHECK: &str = "fe1de3ee-a436-41b4-bb20-f6eb4cb879a7";
const KIND: &[&str] = &["type.id", "settings.definitionRef.id"];

/// In minutes.
pub(super) const DAY: i64 = 24 * 60;
pub(super) const MONTH: i64 = 30 * DAY;

/// A check of the service's type with this ID.
pub(super) fn resource(doc: &'static str, kind: &'static str, own: Block) -> Resource<Client> {
    let fields = own.constant("type.id", kind).and([
        project_id(),
        string("target_resource_id")
            .required()
            .replaces()
            .format(&NAME)
            .at("resource.id")
            .refers_to("azuredevops_environment", "id")
            .doc("The ID of what is protected; for a repository, `PROJECT-ID.REPOSITORY-ID`."),
        string("target_resource_type").required().replaces().one_of(TARGETS).at("resource.type").doc("Its kind."),
        integer("version").computed().changes_on_update().doc("How many times the check has been saved."),
    ]);
    Resource::new(doc, fields, Stock(Check))
        .timeouts(Timeouts::minutes(2, 1, 2, 2))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

/// A check that runs the task with this ID, name and version.
pub(super) fn task(doc: &'static str, [id, name, version]: [&str; 3], own: Block) -> Resource<Client> {
    resource(
        doc,
        TASK_CHECK,
        own.constant("settings.definitionRef", json!({"id": id, "name": name, "version": version})),
    )
}

pub(super) fn timeout(default: i64, most: i64) -> Field {
    integer("timeout").default(default).between(1, most).always_returned().doc("The minutes after which it fails.")
}

pub(super) fn display_name() -> Field {
    string("display_name").default("Managed by Terraform").not_empty().at("settings.displayName").doc("Its name.")
}

struct Check;

#[async_trait]
impl Steps for Check {
    fn collection(&self) -> &Collection {
        &CHECKS
    }

    async fn find(&self, client: &Client, call: &Call) -> Result<Option<Json>> {
        let found = client.find(&CHECKS.item(call.values())?).await;
        // The check of an environment that was deleted is forbidden, rather than missing.
        if found.as_ref().is_err_and(|error| error.summary == DENIED)
            && call.text("target_resource_type") == Some("environment")
            && matches!(environment::find(client, call.values(), call.required("target_resource_id")?).await, Ok(None))
        {
            return Ok(None);
        }
        refuse_other_kind(call, found?, KIND)
    }
}
