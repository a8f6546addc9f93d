//! People and their permissions.

use std::sync::Arc;

use tfkeel_azuredevops::provider;
use tfkeel_sdk::{
    Document, Json, Surroundings, Value, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_sim::Fault;
use tfkeel_testkit::{Driver, driver::Action};

use crate::{HOST, InProcess, Organization};

const PERMISSIONS: &str = "azuredevops_project_permissions";

/// Lets other requests go first, as a network does.
struct Yielding(InProcess);

#[async_trait]
impl Transport for Yielding {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        tokio::task::yield_now().await;
        self.0.send(request).await
    }
}

async fn descriptor(organization: &Organization, kind: &str, config: Json) -> String {
    let mut subject = organization.driver.resource(kind);
    subject.apply(&config).await.unwrap();
    subject.state().text("descriptor").unwrap().to_owned()
}

async fn group(organization: &Organization, name: &str) -> String {
    descriptor(organization, "azuredevops_group", json!({"display_name": name})).await
}

/// The allowed and denied bits of the only entry in the project's access list.
fn bits(organization: &Organization) -> (Json, Json) {
    let lists = organization.stored("52d39943-cb85-4d7f-8fa8-c6baac873819");
    let entry = lists.first().unwrap().at("acesDictionary").as_object().unwrap().values().next().unwrap();
    (entry.at("allow").clone(), entry.at("deny").clone())
}

#[tokio::test(start_paused = true)]
async fn resources_that_share_an_entry_keep_each_others_permissions() {
    let organization = Organization::new().await;
    let principal = group(&organization, "devs").await;
    let transport = Arc::new(Yielding(InProcess(organization.simulator.clone())));
    let surroundings = Surroundings::with_variables(tfkeel_sim::provider_env(HOST)).with_transport(transport);
    let driver = Driver::new(provider().within(surroundings), &json!({})).unwrap();
    let config = |permissions| organization.within(json!({"principal": principal, "permissions": permissions}));
    let (mut first, mut second) = (driver.resource(PERMISSIONS), driver.resource(PERMISSIONS));
    let configs = [json!({"GENERIC_READ": "Allow", "DELETE": "deny"}), json!({"GENERIC_WRITE": "allow"})].map(config);
    let applied = tokio::join!(first.apply(&configs[0]), second.apply(&configs[1]));
    assert_eq!((applied.0.unwrap(), applied.1.unwrap()), (Action::Create, Action::Create));
    assert_eq!(bits(&organization), (json!(3), json!(4)));

    first.apply(&config(json!({"DELETE": "deny"}))).await.unwrap();
    assert_eq!(bits(&organization), (json!(2), json!(4)));
    assert!(first.apply(&config(json!({"Delete": "deny"}))).await.unwrap_err().mentions("`DELETE`"));
    first.destroy().await.unwrap();
    assert_eq!(bits(&organization), (json!(2), json!(0)));
}

#[tokio::test(start_paused = true)]
async fn only_overwriting_removes_members_who_are_not_listed() {
    let organization = Organization::new().await;
    let (old, new) = (group(&organization, "old").await, group(&organization, "new").await);
    let all = descriptor(&organization, "azuredevops_group", json!({"display_name": "all", "members": [old]})).await;
    let mut config = json!({"group": all, "members": [new]});
    let mut membership = organization.driver.resource("azuredevops_group_membership");
    membership.apply(&config).await.unwrap();
    assert_eq!(membership.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!(organization.stored("members").len(), 2);

    config.put("mode", "overwrite");
    assert_eq!(membership.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(organization.stored("members"), [json!({"containerDescriptor": all, "memberDescriptor": new})]);
}

#[tokio::test(start_paused = true)]
async fn the_ids_of_many_users_take_few_requests() {
    let organization = Organization::new().await;
    for number in 0..40 {
        let user = json!({"principal_name": format!("user{number}@example.test")});
        descriptor(&organization, "azuredevops_user_entitlement", user).await;
    }
    organization.simulator.set_page_size(30);
    let before = organization.simulator.requests().len();
    let found = organization.driver.read_data("azuredevops_users", &json!({})).await.unwrap();
    assert_eq!(found.at("users").items().iter().filter(|user| user.text("id").is_some()).count(), 41);
    assert_eq!(organization.simulator.requests().len() - before, 4, "two pages and two batches");
}

#[tokio::test(start_paused = true)]
async fn an_entitlement_gives_its_reason_for_failing_and_is_imported_by_name() {
    let organization = Organization::new().await;
    let mut user = organization.driver.resource("azuredevops_user_entitlement");
    assert!(user.apply(&json!({"principal_name": "ada"})).await.unwrap_err().mentions("no such subject"));
    assert!(!user.exists());

    let config = json!({"principal_name": "ada@example.test", "account_license_type": "Basic"});
    descriptor(&organization, "azuredevops_user_entitlement", config.clone()).await;
    assert!(user.apply(&config).await.unwrap_err().mentions("Import it"));
    user.import("ada@example.test", Value::Null).await.unwrap();
    assert_eq!(user.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_rule_that_was_deleted_by_hand_returns_to_its_group() {
    let organization = Organization::new().await;
    let config = json!({"display_name": "licensed"});
    let mut rule = organization.driver.resource("azuredevops_group_entitlement");
    rule.apply(&config).await.unwrap();
    let path = format!("/subjects/{}", rule.state().text("id").unwrap());
    assert!(organization.simulator.edit_document(&path, |group| _ = group.take_at("licence")));
    assert_eq!(rule.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(organization.simulator.document(&path).unwrap().text("licence.accountLicenseType"), Some("express"));
}

#[tokio::test(start_paused = true)]
async fn a_groups_members_are_listed_in_the_services_order() {
    let organization = Organization::new().await;
    let listed = json!({"value": [{"memberDescriptor": "aad.b"}, {"memberDescriptor": "aad.a"}]});
    organization
        .simulator
        .inject(Fault::reply(200, "application/json", &listed.to_string()).path_contains("memberships"));
    let read =
        organization.driver.read_data("azuredevops_group_membership", &json!({"group_descriptor": "vssgp.x"})).await;
    assert_eq!(read.unwrap().texts("members").collect::<Vec<_>>(), ["aad.b", "aad.a"]);
}
