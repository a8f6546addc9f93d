//! `azuredevops_check_rest_api`.

use tfkeel_sdk::{codec::renamed, prelude::*};

use super::check::{self, DAY, MONTH};
use crate::Client;

const TASK: [&str; 3] = ["9c3e8943-130d-4c78-ac63-8af81df62dfb", "InvokeRESTAPI", "1.220.0"];
/// Each is also the name of the input that then holds the connection.
const SELECTORS: &[&str] = &["connectedServiceName", "connectedServiceNameARM"];
const MOST_RETRIES: i64 = 10;

pub(super) fn resource() -> Resource<Client> {
    let inputs = [
        string("connected_service_name_selector")
            .required()
            .one_of(SELECTORS)
            .written_by(write_connection)
            .doc("Whether the service connection is a generic one, or one to Azure."),
        string("connected_service_name")
            .required()
            .not_empty()
            .written_by(write_connection)
            .read_by(|check, _| {
                let inputs = check.at("settings.inputs");
                inputs.get(inputs.text("connectedServiceNameSelector")?).cloned()
            })
            .doc("The service connection's name."),
        string("method")
            .required()
            .one_of(&["OPTIONS", "GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "PATCH"])
            .doc("The request's method."),
        string("url_suffix").doc("What follows the connection's URL."),
        string("headers").doc("The request's headers, in JSON."),
        string("body").doc("The request's body."),
        string("completion_event")
            .default("Callback")
            .one_of(&["Callback", "ApiResponse"])
            .at("waitForCompletion")
            .sent_as(renamed(&[("Callback", "true"), ("ApiResponse", "false")]))
            .doc("Whether the verdict comes in a call back, or in the reply."),
        string("success_criteria")
            .tried_with("completion_event", "ApiResponse")
            .read_by(|check, held| match check.text("settings.inputs.successCriteria") {
                // A call back does not use them, and a check that another provider made then has none.
                None if held.text("completion_event") == Some("Callback") => {
                    Some(held.at("success_criteria").to_json())
                }
                criteria => criteria.map(Json::from),
            })
            .doc("With `ApiResponse`, the condition that the reply must meet."),
    ];
    let fields = Block::new(under("settings.inputs", inputs)).and([
        check::display_name().without_default().required(),
        integer("retry_interval")
            .between(0, i64::MAX)
            .omitted_at_default()
            .only_when("completion_event", &["ApiResponse"])
            .at("settings.retryInterval")
            .example(MONTH)
            .example(MONTH / 2)
            .doc("The minutes between attempts; 0 for one attempt."),
        string("variable_group_name").at("settings.linkedVariableGroup").doc("A group whose variables it may use."),
        check::timeout(DAY, MONTH),
    ]);
    check::task("Asks a web service whether a run may go on.", TASK, fields.rule(limit_retries))
}

fn write_connection(writing: Writing<'_>, check: &mut Json) -> Result<(), String> {
    let mut inputs = check.take_at("settings.inputs");
    for selector in SELECTORS {
        inputs.take_at(selector);
        if writing.siblings.text("connected_service_name_selector") == Some(selector) {
            inputs.put("connectedServiceNameSelector", *selector);
            inputs.put(selector, writing.siblings.text("connected_service_name"));
        }
    }
    check.put("settings.inputs", inputs);
    Ok(())
}

fn limit_retries(check: &Value, report: &mut Report<'_>) {
    let least = check.at("timeout").as_i64().unwrap_or(0) / MOST_RETRIES;
    if let Some(interval) = check.at("retry_interval").as_i64().filter(|interval| (1..least).contains(interval)) {
        let problem =
            format!("is {interval}, which makes over {MOST_RETRIES} attempts in `timeout`. Use {least} or more.");
        report.error("retry_interval", problem);
    }
}
