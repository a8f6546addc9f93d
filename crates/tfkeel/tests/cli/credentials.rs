//! Credentials stay home: a second server on loopback, to which the first one points, hears nothing.

use std::{io, net::TcpListener};

use serde_json::json;
use tfkeel_sim::Fault;
use tfkeel_testkit::Cloud;

use crate::stage;

const STACK: &str = r#"
provider "azurerm" {
  features {}
}
resource "azurerm_resource_group" "main" {
  name     = "home"
  location = "westeurope"
}
resource "azurerm_public_ip" "main" {
  name                = "home"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  allocation_method   = "Static"
}
resource "azuredevops_project" "main" { name = "home" }"#;

/// Applies and destroys under the faults that `order` gives for the other server's URL, each of which must strike.
fn nobody_calls_elsewhere(order: impl Fn(&str) -> Vec<Fault>) {
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    let cloud = Cloud::start().unwrap();
    order(&format!("https://{}/next", elsewhere.local_addr().unwrap()))
        .into_iter()
        .for_each(|fault| cloud.inject(fault));
    let mut project = stage::project(&cloud, STACK).unwrap();
    for verb in ["apply", "destroy"] {
        project.run(&[verb, "-auto-approve"]).unwrap();
    }
    assert_eq!(cloud.pending_faults(), 0);
    assert_eq!(elsewhere.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
}

#[test]
fn a_redirect_is_not_followed() {
    let redirect =
        |url: &str, path: &str| Fault::reply(307, "text/plain", "").header("location", url).path_contains(path);
    nobody_calls_elsewhere(|url| vec![redirect(url, "/resourceGroups/"), redirect(url, "/_apis/")]);
    nobody_calls_elsewhere(|url| vec![redirect(url, "/oauth2/")]);
}

#[test]
fn a_polling_url_is_not_followed() {
    nobody_calls_elsewhere(|url| {
        let link = json!(url);
        let address = Fault::edit_reply(|_| {}).times(1).header("azure-asyncoperation", url).header("location", url);
        let project = Fault::edit_reply(move |operation| operation["url"] = link.clone()).times(1);
        vec![
            address.method("PUT".parse().unwrap()).path_contains("/publicIPAddresses/"),
            project.method("POST".parse().unwrap()).path_contains("/projects"),
        ]
    });
}

#[test]
fn a_next_link_is_not_followed() {
    nobody_calls_elsewhere(|url| {
        let link = json!(url);
        vec![Fault::edit_reply(move |page| page["nextLink"] = link.clone()).times(1).path_contains("/home/resources")]
    });
}
