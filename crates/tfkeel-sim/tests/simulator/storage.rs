use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tfkeel_sim::{STORAGE_SUFFIX, Simulator};

use crate::client::{NONE, Reply, arm, follow, group, in_group, located, make, send, with_group};

fn account() -> Value {
    json!({"location": "westeurope", "kind": "StorageV2", "sku": {"name": "Standard_LRS"}})
}

/// A simulator with the account `files`, that account's ID, and its first key.
fn with_account() -> (Simulator, String, String) {
    let (simulator, id) = (with_group(), in_group("Storage/storageAccounts/files"));
    make(&simulator, &id, account());
    let keys = arm(&simulator, "POST", &format!("{id}/listKeys"), NONE).accepted();
    (simulator, id, keys["keys"][0]["value"].as_str().unwrap().to_owned())
}

/// Sends a request signed with a key. The parameters of `query` must be in order.
fn data_plane(simulator: &Simulator, key: &str, method: &str, [service, path, query]: [&str; 3], body: &str) -> Reply {
    let length = if body.is_empty() { String::new() } else { body.len().to_string() };
    let parameters = query.replace('=', ":").replace('&', "\n");
    let text = format!("{method}\n\n\n{length}\n\n\n\n\n\n\n\n\nx-ms-version:2023-11-03\n/files{path}\n{parameters}");
    let key = hmac::Key::new(hmac::HMAC_SHA256, &STANDARD.decode(key).unwrap());
    let authorization = format!("SharedKey files:{}", STANDARD.encode(hmac::sign(&key, text.as_bytes())));
    let headers = [("x-ms-version", "2023-11-03"), ("authorization", &authorization)];
    let url = format!("https://files.{service}.{STORAGE_SUFFIX}{path}?{query}");
    send(simulator, method, &url, &headers, body.to_owned()).unwrap()
}

#[test]
fn an_account_is_polled_by_location_and_its_name_is_global() {
    let (simulator, id) = (with_group(), in_group("Storage/storageAccounts/files"));
    let accepted = arm(&simulator, "PUT", &id, account());
    assert_eq!((accepted.status, accepted.text.as_str()), (202, ""));
    assert_eq!(follow(&simulator, accepted.header("location")).status, 202);
    assert_eq!(follow(&simulator, accepted.header("location")).body["properties"]["provisioningState"], "Succeeded");

    make(&simulator, &format!("{}2", group()), located(json!({})));
    let twin = arm(&simulator, "PUT", &id.replace("/main/", "/main2/"), account());
    assert_eq!(twin.refusal(), (409, "StorageAccountAlreadyTaken"));
}

#[test]
fn a_share_made_with_a_key_is_seen_by_resource_manager() {
    let (simulator, id, key) = with_account();
    let share = ["file", "/uploads", "restype=share"];
    assert_eq!(data_plane(&simulator, "d3Jvbmc=", "PUT", share, "").header("x-ms-error-code"), "AuthenticationFailed");
    assert_eq!(data_plane(&simulator, &key, "PUT", share, "").status, 201);
    assert_eq!(data_plane(&simulator, &key, "PUT", share, "").header("x-ms-error-code"), "ShareAlreadyExists");
    let read = arm(&simulator, "GET", &format!("{id}/fileServices/default/shares/uploads"), NONE);
    assert_eq!(read.body["properties"]["shareQuota"], 5120);
}

#[test]
fn a_container_made_by_resource_manager_is_seen_with_a_key() {
    let (simulator, id, key) = with_account();
    let container = ["blob", "/logs", "restype=container"];
    assert_eq!(data_plane(&simulator, &key, "GET", container, "").header("x-ms-error-code"), "ContainerNotFound");
    let body = json!({"properties": {"publicAccess": "Blob", "metadata": {"team": "web"}}});
    make(&simulator, &format!("{id}/blobServices/default/containers/logs"), body);
    let read = data_plane(&simulator, &key, "GET", container, "");
    assert_eq!((read.header("x-ms-blob-public-access"), read.header("x-ms-meta-team")), ("blob", "web"));
    assert_eq!(read.header("x-ms-has-legal-hold"), "false");
}

#[test]
fn service_properties_keep_the_sections_that_a_write_leaves_out() {
    let (simulator, _, key) = with_account();
    let properties = |method, content: &str| {
        let body = format!("<StorageServiceProperties>{content}</StorageServiceProperties>");
        data_plane(&simulator, &key, method, ["blob", "/", "comp=properties&restype=service"], &body)
    };
    let website = "<StaticWebsite><Enabled>true</Enabled><IndexDocument>a&amp;b</IndexDocument></StaticWebsite>";
    assert_eq!(properties("PUT", website).status, 202);
    assert_eq!(properties("PUT", "<Cors/>").status, 202);
    assert!(properties("GET", "").text.contains(website));
    assert_eq!(properties("PUT", "<Cors>").status, 400);
    assert_eq!(properties("PUT", &"<a>".repeat(390)).status, 400);
}
