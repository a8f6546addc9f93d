use http::Method;
use serde_json::json;
use tfkeel_sim::{ConnectionCut, Fault, Simulator};

use crate::client::{
    NONE, arm, arm_url, devops, endpoint_body, follow, group, in_group, located, project_body, signed_in, with_group,
    with_project,
};

#[test]
fn a_status_strikes_the_nth_matching_request_as_often_as_ordered() {
    let simulator = with_group();
    simulator.inject(Fault::status(429).retry_after(7).method(Method::GET).path_contains("/MAIN").nth(2).times(2));
    assert_eq!(arm(&simulator, "PUT", &group(), located(json!({}))).status, 200);
    let replies = [(); 4].map(|()| arm(&simulator, "GET", &group(), NONE));
    assert_eq!(replies.each_ref().map(|reply| reply.status), [200, 429, 429, 200]);
    assert_eq!((replies[1].refusal().1, replies[1].header("retry-after")), ("TooManyRequests", "7"));
    assert_eq!(simulator.pending_faults(), 0);
}

#[test]
fn a_cut_write_has_no_effect_and_one_with_a_lost_reply_has() {
    let simulator = Simulator::new();
    for (fault, stored) in [(Fault::cut_connection(), false), (Fault::lose_reply(), true)] {
        simulator.inject(fault);
        assert_eq!(signed_in(&simulator, "PUT", &arm_url(&group()), located(json!({}))).unwrap_err(), ConnectionCut);
        assert_eq!(simulator.document(&group()).is_some(), stored);
    }
    assert_eq!(Vec::from_iter(simulator.requests().iter().map(|request| request.status)), [None, None]);
}

#[test]
fn a_lagging_404_spares_the_write() {
    let simulator = Simulator::new();
    simulator.inject(Fault::lagging_404());
    assert_eq!(arm(&simulator, "PUT", &group(), located(json!({}))).status, 201);
    assert_eq!([(); 2].map(|()| arm(&simulator, "GET", &group(), NONE).status), [404, 200]);
}

#[test]
fn a_dropped_field_stays_stored_and_an_edited_one_is_read() {
    let simulator = with_group();
    simulator.inject(Fault::drop_field("properties.provisioningState"));
    assert!(simulator.edit_document(&group(), |stored| stored["tags"] = json!({"drifted": "yes"})));
    let read = arm(&simulator, "GET", &group(), NONE).body;
    assert_eq!((&read["properties"], &read["tags"]["drifted"]), (&json!({}), &json!("yes")));
    simulator.clear_faults();
    assert_eq!(arm(&simulator, "GET", &group(), NONE).body["properties"]["provisioningState"], "Succeeded");
}

#[test]
fn a_failed_operation_gives_its_reason_and_leaves_a_failed_resource() {
    let (simulator, id) = (with_group(), in_group("Network/publicIPAddresses/ip"));
    simulator.set_operation_polls(0);
    simulator.inject(Fault::fail_operation("Out of quota."));
    let started = arm(&simulator, "PUT", &id, located(json!({"publicIPAllocationMethod": "Static"})));
    let ended = follow(&simulator, started.header("azure-asyncoperation")).body;
    assert_eq!((&ended["status"], &ended["error"]["message"]), (&json!("Failed"), &json!("Out of quota.")));
    assert_eq!(arm(&simulator, "GET", &id, NONE).body["properties"]["provisioningState"], "Failed");
}

#[test]
fn a_failed_project_is_not_left_behind() {
    let simulator = Simulator::new();
    simulator.set_operation_polls(0);
    simulator.inject(Fault::fail_operation("No room."));
    let started = devops(&simulator, "POST", "_apis/projects", project_body("main")).accepted();
    assert_eq!(follow(&simulator, started["url"].as_str().unwrap()).body["resultMessage"], "No room.");
    assert_eq!(simulator.documents(), []);
}

#[test]
fn an_endpoints_set_up_fails_with_the_ordered_message() {
    let (simulator, project) = with_project();
    simulator.inject(Fault::fail_endpoint_setup("No access."));
    let body = endpoint_body(&project, "AzureSubscription", json!({"azureTenantId": "tenant"}));
    let created = devops(&simulator, "POST", "_apis/serviceendpoint/endpoints", body).accepted();
    let path = format!("main/_apis/serviceendpoint/endpoints/{}", created["id"].as_str().unwrap());
    let [running, ended] = [(); 2].map(|()| devops(&simulator, "GET", &path, NONE).body);
    assert_eq!(running["operationStatus"]["state"], "InProgress");
    assert_eq!(ended["operationStatus"], json!({"state": "Failed", "statusMessage": "No access."}));
    assert_eq!(ended["isReady"], false);
}
