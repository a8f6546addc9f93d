//! `azuredevops_servicehook_storage_queue_pipelines`.

use tfkeel_sdk::prelude::*;

use super::{Hook, event, project};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let queue = [
        string("account_name").required().doc("The storage account's name."),
        string("account_key")
            .required()
            .sensitive()
            .never_returned()
            .length(64, 100)
            .example("a".repeat(88))
            .example("b".repeat(88))
            .doc("A key of the account."),
        string("queue_name").required().doc("The queue's name."),
        integer("visi_timeout").default(0).sent_as(codec::text()).doc("For how many seconds a new message is hidden."),
        integer("ttl").default(604_800).sent_as(codec::text()).doc("For how many seconds a message is kept."),
    ];
    let fields = Block::new([project().replaces().format(&format::UUID), run_event(), stage_event()])
        .and(under("consumerInputs", queue))
        .exactly_one_of(&["run_state_changed_event", "stage_state_changed_event"])
        .constant("resourceVersion", "5.1-preview.1");
    Hook { publisher: "pipelines", consumer: "azureStorageQueue", action: "enqueue" }
        .resource("Puts the events of pipelines into an Azure storage queue.", fields)
}

fn pipeline_id() -> Field {
    string("pipeline_id").doc("Only of the pipeline with this ID.")
}

fn run_event() -> Field {
    let filters = [
        pipeline_id(),
        string("run_state_filter")
            .at("runStateId")
            .one_of(&["InProgress", "Canceling", "Completed"])
            .doc("Only to this state."),
        string("run_result_filter")
            .at("runResultId")
            .one_of(&["Canceled", "Failed", "Succeeded"])
            .doc("Only with this result."),
    ];
    event("run_state_changed_event", "ms.vss-pipelines.run-state-changed-event", filters)
        .doc("A run changes its state.")
}

fn stage_event() -> Field {
    let filters = [
        pipeline_id(),
        string("stage_name").at("stageNameId").doc("Only of the stage with this name."),
        string("stage_state_filter")
            .at("stageStateId")
            .one_of(&["NotStarted", "Waiting", "Running", "Completed"])
            .doc("Only to this state."),
        string("stage_result_filter")
            .at("stageResultId")
            .one_of(&["Canceled", "Failed", "Rejected", "Skipped", "Succeeded"])
            .doc("Only with this result."),
    ];
    event("stage_state_changed_event", "ms.vss-pipelines.stage-state-changed-event", filters)
        .doc("A stage changes its state.")
}
