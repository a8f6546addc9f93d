//! Hosts, versions, pages and signing in.

use std::sync::Arc;

use tfkeel_azuredevops::{
    Client,
    client::{Area, Route},
    provider,
};
use tfkeel_sdk::prelude::*;
use tfkeel_sim::{Fault, Service, Simulator};
use tfkeel_testkit::Driver;

use crate::{HOST, Organization, surroundings};

/// Counts the projects, as if they were in another area.
struct Count;

#[async_trait]
impl Lookup<Client> for Count {
    async fn read(&self, client: &Client, _call: &mut Call) -> Result<Json> {
        let address = Route::new("_apis/projects", 4).in_area(Area::GRAPH).fixed()?;
        Ok(json!({"total": client.list(&address).await?.len()}))
    }
}

async fn count(simulator: &Arc<Simulator>, variables: Vec<(String, String)>) -> Result<Option<i64>, String> {
    let source = || DataSource::new("", Block::new([integer("total").computed()]), Count);
    let provider = provider().data_source("count", source).within(surroundings(simulator, variables));
    let read = Driver::new(provider, &json!({})).unwrap().read_data("count", &json!({})).await;
    read.map(|state| state.at("total").as_i64()).map_err(|refusal| refusal.to_string())
}

fn answer(status: u16, body: &Json) -> Fault {
    Fault::reply(status, "application/json", &body.to_string())
}

#[tokio::test(start_paused = true)]
async fn a_listing_is_followed_to_its_last_page() {
    let organization = Organization::new().await;
    for name in ["two", "three"] {
        organization.driver.resource("azuredevops_project").apply(&json!({"name": name})).await.unwrap();
    }
    assert!(organization.simulator.requests().iter().all(|request| !request.path.contains("resourceAreas")));
    organization.simulator.set_page_size(1);
    assert_eq!(count(&organization.simulator, tfkeel_sim::provider_env(HOST)).await, Ok(Some(3)));
}

#[tokio::test(start_paused = true)]
async fn an_area_is_asked_at_its_own_address_but_never_at_a_foreign_host() {
    let simulator = Arc::new(Simulator::new());
    let place_at = |url: &str| {
        let areas = json!({"value": [{"id": "bb1e7ec9-e901-4b68-999a-de7012b920f8", "locationUrl": url}]});
        simulator.inject(answer(200, &areas).path_contains("resourceAreas"));
    };
    place_at("https://other.tfkeel.test/simulated/");
    assert!(count(&simulator, tfkeel_sim::provider_env(HOST)).await.unwrap_err().contains("another host"));
    assert_eq!(simulator.take_requests().len(), 1);

    place_at(&format!("https://{HOST}/SIMULATED/"));
    _ = count(&simulator, tfkeel_sim::provider_env(HOST)).await;
    assert_eq!(simulator.requests().last().unwrap().path, "/SIMULATED/_apis/projects");
}

#[tokio::test(start_paused = true)]
async fn an_older_server_is_asked_in_the_version_that_it_offers() {
    let simulator = Arc::new(Simulator::new());
    simulator.inject(Fault::error(400, "VssVersionOutOfRangeException", "Too new.").path_contains("resourceAreas"));
    let routes = json!({"value": [{"maxVersion": "5.1"}, {"maxVersion": "6.0"}]});
    simulator.inject(answer(200, &routes).method(tfkeel_azuredevops::client::Method::OPTIONS));
    assert_eq!(count(&simulator, tfkeel_sim::provider_env(HOST)).await, Ok(Some(0)));
    assert!(simulator.requests().last().unwrap().url.ends_with("projects?api-version=6.0-preview"));
}

#[tokio::test(start_paused = true)]
async fn entra_is_used_only_without_a_personal_access_token() {
    let simulator = Arc::new(Simulator::new());
    let sign_ins = || simulator.take_requests().iter().filter(|request| request.service == Service::Entra).count();
    let mut variables = tfkeel_sim::provider_env(HOST);
    variables.push(("AZURE_AUTHORITY_HOST".into(), format!("https://{HOST}")));
    assert_eq!((count(&simulator, variables.clone()).await, sign_ins()), (Ok(Some(0)), 0));

    variables.retain(|(name, _)| name != "AZDO_PERSONAL_ACCESS_TOKEN");
    assert_eq!((count(&simulator, variables.clone()).await, sign_ins()), (Ok(Some(0)), 1));

    variables.retain(|(name, _)| name != "ARM_CLIENT_SECRET");
    assert!(count(&simulator, variables).await.unwrap_err().contains("AZDO_PERSONAL_ACCESS_TOKEN"));
}

#[tokio::test(start_paused = true)]
async fn only_the_service_can_say_that_an_object_is_gone() {
    let Organization { simulator, mut project, driver } = Organization::new().await;
    // In the run that made it, a missing project is taken for lag.
    driver.configure(&json!({})).unwrap();
    for (fault, phrase) in [
        (Fault::reply(404, "text/html", "<html>Not found</html>"), "org_service_url"),
        (Fault::reply(200, "application/json", ""), "not JSON"),
        (Fault::reply(203, "text/html", "<html>Sign In</html>"), "sign-in page"),
        (Fault::status(401), "personal access token"),
    ] {
        simulator.inject(fault);
        assert!(project.refresh().await.unwrap_err().mentions(phrase), "{phrase}");
        assert!(project.exists());
    }
    simulator.inject(Fault::error(400, "ProjectDoesNotExistException", "VS800075: No such project."));
    project.refresh().await.unwrap();
    assert!(!project.exists());
}
