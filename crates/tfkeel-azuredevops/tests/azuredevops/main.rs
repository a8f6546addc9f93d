//! The provider against the simulator, in one process and on a paused clock.
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod access;
mod artifacts;
mod boards;
mod client;
mod connections;
mod hooks;
mod laws;
mod lifecycles;
mod parallel;
mod pipelines;
mod processes;
mod servers;
mod settings;
mod stack;
mod wikis;

use std::sync::Arc;

use tfkeel_azuredevops::provider;
use tfkeel_sdk::{
    Document, Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_sim::Simulator;
use tfkeel_testkit::{Driver, driver::Managed};

const HOST: &str = "cloud.tfkeel.test";

struct InProcess(Arc<Simulator>);

#[async_trait]
impl Transport for InProcess {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        self.0.handle(request).map_err(|cut| NoReply::Lost(cut.to_string()))
    }
}

fn surroundings(simulator: &Arc<Simulator>, variables: Vec<(String, String)>) -> Surroundings {
    Surroundings::with_variables(variables).with_transport(Arc::new(InProcess(simulator.clone())))
}

/// An organization with the project `shop`.
struct Organization {
    simulator: Arc<Simulator>,
    driver: Driver,
    project: Managed,
}

impl Organization {
    async fn new() -> Self {
        let simulator = Arc::new(Simulator::new());
        let provider = provider().within(surroundings(&simulator, tfkeel_sim::provider_env(HOST)));
        let driver = Driver::new(provider, &json!({})).unwrap();
        let mut project = driver.resource("azuredevops_project");
        project.apply(&json!({"name": "shop"})).await.unwrap();
        Self { simulator, driver, project }
    }

    fn within(&self, mut config: Json) -> Json {
        config.put("project_id", self.project.state().text("id"));
        config
    }

    /// A new resource of the type `azuredevops_{name}`, in the project.
    async fn make(&self, name: &str, config: Json) -> Managed {
        let mut managed = self.driver.resource(&format!("azuredevops_{name}"));
        managed.apply(&self.within(config)).await.unwrap();
        managed
    }

    /// The stored objects whose path has `/collection/`.
    fn stored(&self, collection: &str) -> Vec<Json> {
        let is_wanted = |path: &str| path.rsplit('/').nth(1) == Some(collection);
        self.simulator.documents().into_iter().filter(|found| is_wanted(&found.path)).map(|found| found.body).collect()
    }
}
