//! A small in-process client, and the objects that many tests start from.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use serde_json::{Value, json};
use tfkeel_sim::{ConnectionCut, ORGANIZATION, PERSONAL_ACCESS_TOKEN, SUBSCRIPTION_ID, Simulator};

pub const ORIGIN: &str = "https://cloud.test";
pub const NONE: Value = Value::Null;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub body: Value,
    pub text: String,
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    /// The status, and the error's code in either service's envelope.
    pub fn refusal(&self) -> (u16, &str) {
        (self.status, self.body["error"]["code"].as_str().or(self.body["typeKey"].as_str()).unwrap_or_default())
    }

    #[track_caller]
    pub fn accepted(self) -> Value {
        assert!(self.status < 300, "{self:?}");
        self.body
    }
}

pub fn send(
    simulator: &Simulator,
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: String,
) -> Result<Reply, ConnectionCut> {
    let request = http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let (head, body) = simulator.handle(request.body(Bytes::from(body)).unwrap())?.into_parts();
    let text = String::from_utf8(body.to_vec()).unwrap();
    let body = serde_json::from_str(&text).unwrap_or_default();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, body, text })
}

/// Sends JSON to a whole URL of either service, signed in.
pub fn signed_in(simulator: &Simulator, method: &str, url: &str, body: Value) -> Result<Reply, ConnectionCut> {
    let authorization = match url.contains("/_apis") {
        true => format!("Basic {}", STANDARD.encode(format!(":{PERSONAL_ACCESS_TOKEN}"))),
        false => format!("Bearer {}", simulator.resource_manager_token()),
    };
    let headers = [("authorization", authorization.as_str()), ("content-type", "application/json")];
    send(simulator, method, url, &headers, body.to_string())
}

pub fn devops(simulator: &Simulator, method: &str, path: &str, body: Value) -> Reply {
    let joint = if path.contains('?') { '&' } else { '?' };
    signed_in(simulator, method, &format!("{ORIGIN}/{ORGANIZATION}/{path}{joint}api-version=7.1-preview"), body)
        .unwrap()
}

pub fn arm_url(id: &str) -> String {
    let version = match id.rsplit_once("/providers/Microsoft.").and_then(|(_, rest)| rest.split('/').next()) {
        Some("Authorization") => "2022-04-01",
        Some("ContainerRegistry") => "2025-11-01",
        Some("ContainerService") => "2025-10-01",
        Some("ManagedIdentity") => "2024-11-30",
        Some("Network" | "Storage") => "2025-01-01",
        _ => "2023-07-01",
    };
    format!("{ORIGIN}{id}{}api-version={version}", if id.contains('?') { '&' } else { '?' })
}

pub fn arm(simulator: &Simulator, method: &str, id: &str, body: Value) -> Reply {
    signed_in(simulator, method, &arm_url(id), body).unwrap()
}

pub fn follow(simulator: &Simulator, url: &str) -> Reply {
    signed_in(simulator, "GET", url, NONE).unwrap()
}

/// Writes a resource, lets its operation end, and reads it.
#[track_caller]
pub fn make(simulator: &Simulator, id: &str, body: Value) -> Value {
    arm(simulator, "PUT", id, body).accepted();
    simulator.finish_operations();
    arm(simulator, "GET", id, NONE).accepted()
}

pub fn group() -> String {
    format!("/subscriptions/{SUBSCRIPTION_ID}/resourceGroups/main")
}

pub fn in_group(tail: &str) -> String {
    format!("{}/providers/Microsoft.{tail}", group())
}

pub fn located(properties: Value) -> Value {
    json!({"location": "West Europe", "properties": properties})
}

pub fn with_group() -> Simulator {
    let simulator = Simulator::new();
    make(&simulator, &group(), located(json!({})));
    simulator
}

pub fn project_body(name: &str) -> Value {
    json!({"name": name, "capabilities": {
        "versioncontrol": {"sourceControlType": "Git"},
        "processTemplate": {"templateTypeId": "adcc42ab-9882-485e-a3ed-7678f01f66bc"},
    }})
}

/// A simulator with the project `main`, and that project's ID.
pub fn with_project() -> (Simulator, String) {
    let simulator = Simulator::new();
    devops(&simulator, "POST", "_apis/projects", project_body("main")).accepted();
    simulator.finish_operations();
    let project = devops(&simulator, "GET", "_apis/projects/main", NONE).accepted();
    (simulator, project["id"].as_str().unwrap().to_owned())
}

pub fn endpoint_body(project: &str, authorization_type: &str, parameters: Value) -> Value {
    json!({
        "name": "cluster", "type": "kubernetes", "url": "https://cluster.test:",
        "data": {"authorizationType": authorization_type, "clusterId": "/cluster"},
        "authorization": {"scheme": "Kubernetes", "parameters": parameters},
        "serviceEndpointProjectReferences": [{"name": "cluster", "projectReference": {"id": project}}],
    })
}
