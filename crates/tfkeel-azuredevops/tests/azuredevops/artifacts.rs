//! Feeds, their recycle bin and their roles.

use tfkeel_sdk::{Document, Json, Value, json};
use tfkeel_testkit::driver::Action;

use crate::Organization;

#[tokio::test(start_paused = true)]
async fn a_deleted_feed_holds_its_name_until_it_is_restored_or_purged() {
    let organization = Organization::new().await;
    let mut feed = organization.driver.resource("azuredevops_feed");
    feed.apply(&json!({"name": "packages"})).await.unwrap();
    let id = feed.state().at("id").clone();
    feed.destroy().await.unwrap();
    assert!(feed.apply(&json!({"name": "packages"})).await.unwrap_err().mentions("recycle bin"));

    let config = json!({"name": "packages", "features": [{"restore": true, "permanent_delete": true}]});
    feed.apply(&config).await.unwrap();
    assert_eq!((feed.apply(&config).await.unwrap(), feed.state().at("id")), (Action::Nothing, &id));
    feed.destroy().await.unwrap();
    assert_eq!(organization.stored("feeds"), Vec::<Json>::new());

    feed.apply(&config).await.unwrap();
    assert_ne!(feed.state().at("id"), &id);
}

#[tokio::test(start_paused = true)]
async fn a_feed_is_imported_by_name_and_takes_its_role_and_policy_with_it() {
    let organization = Organization::new().await;
    let made = organization.make("feed", json!({"name": "packages"})).await;
    let mut feed = organization.driver.resource("azuredevops_feed");
    feed.import("shop/packages", Value::Null).await.unwrap();
    assert_eq!(feed.state().at("id"), made.state().at("id"));

    let admins = json!({"name": "Project Collection Administrators"});
    let admins = organization.driver.read_data("azuredevops_group", &admins).await.unwrap();
    let id = feed.state().text("id");
    // They have inherited a role, which is not one that was given here.
    let role = json!({"feed_id": id, "identity_descriptor": admins.text("descriptor"), "role": "reader"});
    let policy = json!({"feed_id": id, "count_limit": 5, "days_to_keep_recently_downloaded_packages": 7});
    let parts =
        [organization.make("feed_permission", role).await, organization.make("feed_retention_policy", policy).await];
    assert_eq!(organization.stored("roles")[0].text("role"), Some("reader"));

    feed.destroy().await.unwrap();
    for mut part in parts {
        part.refresh().await.unwrap();
        assert!(!part.exists());
    }
}
