use serde_json::{Value, json};
use tfkeel_sim::{ORGANIZATION, Simulator};

use crate::client::{NONE, ORIGIN, devops, endpoint_body, follow, project_body, send, signed_in, with_project};

const ENDPOINTS: &str = "_apis/serviceendpoint/endpoints";

fn group_body(project: &str, name: &str, variables: Value) -> Value {
    let references = json!([{"name": name, "projectReference": {"id": project}}]);
    json!({"name": name, "variables": variables, "variableGroupProjectReferences": references})
}

#[test]
fn a_bad_token_gets_a_sign_in_page_or_401() {
    let (simulator, url) = (Simulator::new(), format!("{ORIGIN}/{ORGANIZATION}/_apis/projects"));
    let wrong = ("authorization", "Basic Ondyb25n");
    let page = send(&simulator, "GET", &url, &[wrong], String::new()).unwrap();
    assert_eq!((page.status, page.header("content-type")), (203, "text/html; charset=utf-8"));
    let suppress = ("x-tfs-fedauthredirect", "Suppress");
    assert_eq!(send(&simulator, "GET", &url, &[wrong, suppress], String::new()).unwrap().status, 401);
}

#[test]
fn a_write_needs_an_api_version_that_the_resource_has() {
    let (simulator, _) = with_project();
    for (query, code) in [
        ("", "VssVersionNotSpecifiedException"),
        ("?api-version=latest", "VssInvalidApiResourceVersionException"),
        ("?api-version=9.0-preview", "VssVersionOutOfRangeException"),
        ("?api-version=7.1", "VssInvalidPreviewVersionException"),
    ] {
        let url = format!("{ORIGIN}/{ORGANIZATION}/main/_apis/build/authorizedresources{query}");
        assert_eq!(signed_in(&simulator, "PATCH", &url, json!([])).unwrap().refusal(), (400, code));
    }
}

#[test]
fn a_project_is_ready_once_its_operation_has_been_polled() {
    let simulator = Simulator::new();
    let operation = devops(&simulator, "POST", "_apis/projects", project_body("main")).accepted();
    let url = operation["url"].as_str().unwrap();
    assert_eq!(follow(&simulator, url).body["status"], "inProgress");
    assert_eq!(devops(&simulator, "GET", "main/_apis/git/repositories", NONE).status, 404);
    assert_eq!(follow(&simulator, url).body["status"], "succeeded");
    assert_eq!(devops(&simulator, "GET", "main/_apis/git/repositories", NONE).body["value"][0]["name"], "main");

    let again = devops(&simulator, "POST", "_apis/projects", project_body("MAIN"));
    assert_eq!(again.refusal(), (400, "ProjectAlreadyExistsException"));
    let odd = devops(&simulator, "POST", "_apis/projects", project_body("a/b"));
    assert_eq!(odd.refusal(), (400, "InvalidProjectNameException"));
}

#[test]
fn deleting_a_project_leaves_nothing() {
    let (simulator, project) = with_project();
    devops(&simulator, "POST", ENDPOINTS, endpoint_body(&project, "Kubeconfig", json!({"kubeconfig": "x"}))).accepted();
    devops(&simulator, "DELETE", &format!("_apis/projects/{project}"), NONE).accepted();
    simulator.finish_operations();
    assert_eq!(simulator.documents(), []);
}

#[test]
fn an_endpoints_secret_is_hidden_and_survives_being_written_back() {
    let (simulator, project) = with_project();
    let body = endpoint_body(&project, "Kubeconfig", json!({"kubeconfig": "secret", "clusterContext": "a"}));
    let created = devops(&simulator, "POST", ENDPOINTS, body.clone()).accepted();
    assert_eq!(created["authorization"]["parameters"], json!({"kubeconfig": null, "clusterContext": "a"}));
    assert_eq!(devops(&simulator, "POST", ENDPOINTS, body).refusal(), (409, "DuplicateServiceConnectionException"));

    let id = created["id"].as_str().unwrap().to_owned();
    devops(&simulator, "PUT", &format!("{ENDPOINTS}/{id}"), created).accepted();
    let stored = simulator.document(&format!("/endpoints/{id}")).unwrap();
    assert_eq!(stored["authorization"]["parameters"]["kubeconfig"], "secret");

    devops(&simulator, "DELETE", &format!("{ENDPOINTS}/{id}?projectIds={project}"), NONE).accepted();
    let gone = devops(&simulator, "GET", &format!("main/{ENDPOINTS}/{id}"), NONE);
    assert_eq!((gone.status, gone.text.as_str()), (200, "null"));
}

#[test]
fn variable_groups_hide_secrets_and_come_in_pages() {
    let (simulator, project) = with_project();
    let path = "_apis/distributedtask/variablegroups";
    for name in ["a", "b", "c"] {
        let body = group_body(&project, name, json!({"key": {"value": "secret", "isSecret": true}}));
        devops(&simulator, "POST", path, body).accepted();
    }
    assert_eq!(devops(&simulator, "POST", path, group_body(&project, "empty", json!({}))).status, 400);

    simulator.set_page_size(2);
    let first = devops(&simulator, "GET", &format!("main/{path}"), NONE);
    assert_eq!(first.body["count"], 2);
    assert!(!first.text.contains("secret"));
    let token = first.header("x-ms-continuationtoken");
    let second = devops(&simulator, "GET", &format!("main/{path}?continuationToken={token}"), NONE);
    assert_eq!(second.body["value"][0]["name"], "c");
    assert!(!second.headers.contains_key("x-ms-continuationtoken"));
}

#[test]
fn a_disabled_repository_is_listed_but_cannot_be_read() {
    let (simulator, _) = with_project();
    devops(&simulator, "PATCH", "main/_apis/git/repositories/main", json!({"isDisabled": true})).accepted();
    assert_eq!(devops(&simulator, "GET", "main/_apis/git/repositories/main", NONE).status, 404);
    assert_eq!(devops(&simulator, "GET", "main/_apis/git/repositories", NONE).body["value"][0]["isDisabled"], true);
}

#[test]
fn a_push_sets_the_default_branch_and_must_know_where_the_ref_is() {
    let (simulator, _) = with_project();
    let push = json!({
        "refUpdates": [{"name": "refs/heads/v1.0", "oldObjectId": "0".repeat(40)}],
        "commits": [{"changes": [{"changeType": "add", "item": {"path": "/README.md"}}]}],
    });
    let path = "main/_apis/git/repositories/main/pushes";
    assert_eq!(devops(&simulator, "POST", path, push.clone()).body["repository"]["defaultBranch"], "refs/heads/v1.0");
    assert_eq!(devops(&simulator, "POST", path, push).refusal(), (409, "GitReferenceStaleException"));
}

#[test]
fn a_definition_refuses_a_stale_revision_and_what_is_not_there() {
    let (simulator, _) = with_project();
    let mut body = json!({
        "name": "ci", "process": {"yamlFilename": "ci.yml"}, "repository": {"type": "TfsGit", "id": "main"},
        "variableGroups": [{"id": 7}],
    });
    let path = "main/_apis/build/definitions";
    assert_eq!(devops(&simulator, "POST", path, body.clone()).refusal(), (400, "VariableGroupNotFoundException"));
    simulator.set_reference_checks(false);
    body = devops(&simulator, "POST", path, body).accepted();

    let path = format!("{path}/{}", body["id"]);
    assert_eq!(devops(&simulator, "PUT", &path, body.clone()).body["revision"], 2);
    assert_eq!(devops(&simulator, "PUT", &path, body).refusal(), (409, "InvalidDefinitionRevisionException"));
}

#[test]
fn authorized_resources_and_pipeline_permissions_agree() {
    let (simulator, _) = with_project();
    let (resources, permissions) = ("main/_apis/build/authorizedresources", "main/_apis/pipelines/pipelinePermissions");
    devops(&simulator, "PATCH", resources, json!([{"type": "queue", "id": "101", "authorized": true}])).accepted();
    let path = format!("{permissions}/queue/101");
    assert_eq!(devops(&simulator, "GET", &path, NONE).body["allPipelines"]["authorized"], true);
    devops(&simulator, "PATCH", &path, json!({"allPipelines": {"authorized": false}})).accepted();
    assert_eq!(devops(&simulator, "GET", resources, NONE).body["count"], 0);
}
