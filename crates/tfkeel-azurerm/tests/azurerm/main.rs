//! Scenarios against the simulator, in process and on a paused clock.

#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod access;
mod clusters;
mod dns;
mod laws;
mod lifecycle;
mod monitor;
mod network;
mod network_associations;
mod network_endpoints;
mod platform_lookups;
mod secrets;
mod specification;
mod storage;
mod vaults;

use std::sync::Arc;

use tfkeel_sdk::{
    Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_sim::Simulator;
use tfkeel_testkit::{Driver, driver::Managed};

struct InProcess(Simulator);

#[async_trait]
impl Transport for InProcess {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        // Others get a turn between a read and its write, as they would over a network.
        tokio::task::yield_now().await;
        self.0.handle(request).map_err(|cut| NoReply::Lost(cut.to_string()))
    }
}

/// A provider with these settings, and the empty subscription that it talks to.
fn start(settings: &Json) -> (Driver, Simulator) {
    let azure = Simulator::new();
    let surroundings = Surroundings::with_variables(tfkeel_sim::provider_env("cloud.tfkeel.test"))
        .with_transport(Arc::new(InProcess(azure.clone())));
    (Driver::new(tfkeel_azurerm::provider().within(surroundings), settings).unwrap(), azure)
}

async fn made(driver: &Driver, name: &str, config: &Json) -> Managed {
    let mut resource = driver.resource(name);
    resource.apply(config).await.unwrap();
    resource
}

/// Makes the group that [`in_group`] names.
async fn group(driver: &Driver) -> Managed {
    made(driver, "azurerm_resource_group", &json!({"name": "group", "location": "West Europe"})).await
}

/// `arguments`, with a name, group and location.
fn in_group(name: &str, mut arguments: Json) -> Json {
    let common = json!({"name": name, "resource_group_name": "group", "location": "westeurope"});
    arguments.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    arguments
}
