//! Many writes under one parent at once, with requests that overtake one another.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use tfkeel_azuredevops::provider;
use tfkeel_sdk::{
    Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_testkit::{Driver, driver::Action};
use tokio::task::JoinSet;

use crate::{HOST, InProcess, Organization};

struct Uneven(InProcess, AtomicU64);

#[async_trait]
impl Transport for Uneven {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        tokio::time::sleep(Duration::from_millis(1 + self.1.fetch_add(7, Ordering::Relaxed) % 23)).await;
        self.0.send(request).await
    }
}

/// Creates all at once; each must then find what it wrote.
async fn nothing_is_lost(organization: &Organization, name: &str, configs: impl IntoIterator<Item = Json>) {
    let transport = Arc::new(Uneven(InProcess(organization.simulator.clone()), AtomicU64::default()));
    let surroundings = Surroundings::with_variables(tfkeel_sim::provider_env(HOST)).with_transport(transport);
    let driver = Driver::new(provider().within(surroundings), &json!({})).unwrap();
    let create = |config: Json| {
        let mut managed = driver.resource(name);
        async move { managed.apply(&config).await.map(|_| (managed, config)).unwrap() }
    };
    for (mut managed, config) in configs.into_iter().map(create).collect::<JoinSet<_>>().join_all().await {
        assert_eq!(managed.apply(&config).await.unwrap(), Action::Nothing, "{config}");
    }
}

#[tokio::test(start_paused = true)]
async fn fifty_variables_of_one_group() {
    let organization = Organization::new().await;
    let group = organization.make("variable_group", json!({"name": "shared", "variable": [{"name": "first"}]})).await;
    let variable = |n| json!({"variable_group_id": group.state().text("id"), "name": format!("v{n}"), "value": "a"});
    let configs = (0..50).map(|n| organization.within(variable(n)));
    nothing_is_lost(&organization, "azuredevops_variable_group_variable", configs).await;
}

#[tokio::test(start_paused = true)]
async fn fifty_files_of_one_branch() {
    let organization = Organization::new().await;
    let repository = json!({"name": "web", "initialization": [{"init_type": "Clean"}]});
    let repository = organization.make("git_repository", repository).await;
    let file = |n| json!({"repository_id": repository.state().text("id"), "file": format!("{n}.txt"), "content": "a"});
    nothing_is_lost(&organization, "azuredevops_git_repository_file", (0..50).map(file)).await;
}

#[tokio::test(start_paused = true)]
async fn fifty_permissions_of_one_access_list() {
    let organization = Organization::new().await;
    let mut configs = Vec::new();
    for n in 0..10 {
        let mut group = organization.driver.resource("azuredevops_group");
        group.apply(&json!({"display_name": format!("group {n}")})).await.unwrap();
        for action in ["CreateBranch", "CreateTag", "ForcePush", "GenericContribute", "GenericRead"] {
            let config = json!({"principal": group.state().text("descriptor"), "permissions": {action: "Deny"}});
            configs.push(organization.within(config));
        }
    }
    nothing_is_lost(&organization, "azuredevops_git_permissions", configs).await;
}
