//! Work items, areas and queries.

use tfkeel_sdk::{Document, Json, Value, json, transport::http::Method};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::{Action, Managed};

use crate::Organization;

const ITEM: &str = "azuredevops_workitem";

async fn made(organization: &Organization, kind: &str, config: &Json) -> Managed {
    let mut managed = organization.driver.resource(kind);
    managed.apply(config).await.unwrap();
    managed
}

fn number(managed: &Managed) -> i64 {
    managed.state().text("id").unwrap().parse().unwrap()
}

fn item_path(organization: &Organization, item: &Managed) -> String {
    format!("/projects/{}/workitems/{}", organization.project.state().text("id").unwrap(), number(item))
}

fn task(organization: &Organization, title: &str) -> Json {
    organization.within(json!({"type": "Task", "title": title}))
}

#[tokio::test(start_paused = true)]
async fn an_area_is_still_found_after_its_parent_is_renamed() {
    let organization = Organization::new().await;
    let mut parent = made(&organization, "azuredevops_area", &organization.within(json!({"name": "web"}))).await;
    let named = |name| organization.within(json!({"name": name, "parent_area_id": number(&parent)}));
    let (first, second) = (named("a 100%"), named("shop front"));
    let mut child = made(&organization, "azuredevops_area", &first).await;
    parent.apply(&organization.within(json!({"name": "online"}))).await.unwrap();

    assert_eq!(child.apply(&second).await.unwrap(), Action::Update);
    assert_eq!(child.state().text("path"), Some(r"shop\online\shop front"));
    let found =
        organization.driver.read_data("azuredevops_area", &organization.within(json!({"path": "online"}))).await;
    assert_eq!(found.unwrap().text("children.0.path"), Some("/online/shop front"));

    parent.destroy().await.unwrap();
    child.refresh().await.unwrap();
    assert!(!child.exists());
}

#[tokio::test(start_paused = true)]
async fn a_query_is_imported_with_its_text_and_never_as_a_folder() {
    let organization = Organization::new().await;
    let config = organization.within(json!({"name": "team", "area": "Shared Queries"}));
    let folder = made(&organization, "azuredevops_workitemquery_folder", &config).await;
    let wiql = "SELECT [System.Id]\n  FROM WorkItems";
    let config = organization.within(json!({"name": "all", "parent_id": folder.state().text("id"), "wiql": wiql}));
    let mut query = made(&organization, "azuredevops_workitemquery", &config).await;
    assert_eq!(query.apply(&config).await.unwrap(), Action::Nothing);

    let id = format!("shop/{}", query.state().text("id").unwrap());
    let mut imported = organization.driver.resource("azuredevops_workitemquery_folder");
    assert!(imported.import(&id, Value::Null).await.unwrap_err().mentions("is no folder"));
    query.import(&id, Value::Null).await.unwrap();
    assert_eq!(query.state().text("wiql"), Some("select [System.Id] from WorkItems"));
    assert_eq!(query.state().text("parent_id"), folder.state().text("id"));
}

#[tokio::test(start_paused = true)]
async fn an_edit_of_a_query_is_drift_and_its_respelling_is_not() {
    let organization = Organization::new().await;
    let config =
        organization.within(json!({"name": "all", "area": "My Queries", "wiql": "SELECT [Id]  FROM WorkItems"}));
    let mut query = made(&organization, "azuredevops_workitemquery", &config).await;
    let (id, project) = (query.state().text("id").unwrap().to_owned(), config.text("project_id").unwrap());

    let mut upstreams = config.clone();
    upstreams.put("id", id.as_str());
    query.open_state(0, &upstreams).unwrap();
    assert_eq!(query.apply(&config).await.unwrap(), Action::Nothing);

    let edit = |held: &mut Json| held.put("wiql", "select [Title] from WorkItems");
    assert!(organization.simulator.edit_document(&format!("/projects/{project}/queries/{id}"), edit));
    query.refresh().await.unwrap();
    assert_eq!(query.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(organization.stored("queries")[0].text("wiql"), Some("select [Id] from WorkItems"));
    assert_eq!(query.apply(&config).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_neither_doubles_a_work_item_nor_takes_its_namesake() {
    let organization = Organization::new().await;
    let config = task(&organization, "it's done' or [System.Id] = '1");
    let first = made(&organization, ITEM, &config).await;
    organization.simulator.inject(Fault::lose_reply().method(Method::POST).path_contains("workitems/"));
    let second = made(&organization, ITEM, &config).await;
    assert_eq!(organization.simulator.pending_faults(), 0);
    assert_ne!(number(&first), number(&second));
    assert_eq!(organization.stored("workitems").len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_new_parent_leaves_other_links_alone() {
    let organization = Organization::new().await;
    let old = made(&organization, ITEM, &task(&organization, "old")).await;
    let new = made(&organization, ITEM, &task(&organization, "new")).await;
    let mut config = task(&organization, "child");
    config.put("parent_id", number(&old));
    let mut child = made(&organization, ITEM, &config).await;

    config.put("parent_id", number(&new));
    let planned = child.plan(&config).await.unwrap();
    let (path, links) =
        (item_path(&organization, &child), json!([{"rel": "Hyperlink", "url": "https://example.test"}]));
    organization.simulator.edit_document(&path, |item| item.put("links", links.clone()));
    organization.simulator.inject(Fault::lose_reply().method(Method::PATCH));
    child.carry_out(planned).await.unwrap();
    let stored = organization.simulator.document(&path).unwrap();
    assert_eq!((stored.at("parent"), stored.at("links")), (&json!(number(&new)), &links));
    assert_eq!(child.state().at("relations").items().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_link_that_is_added_between_the_read_and_the_write_is_not_taken_for_the_parent() {
    let organization = Organization::new().await;
    let parent = made(&organization, ITEM, &task(&organization, "parent")).await;
    let mut config = task(&organization, "child");
    config.put("parent_id", number(&parent));
    let mut child = made(&organization, ITEM, &config).await;
    let planned = child.plan(&task(&organization, "child")).await.unwrap();

    let (path, links) =
        (item_path(&organization, &child), json!([{"rel": "Hyperlink", "url": "https://example.test"}]));
    organization.simulator.edit_document(&path, |item| {
        item.put("links", links.clone());
        item.put("rev", 2);
    });
    let before_the_link = |item: &mut Json| {
        item.put("relations", json!([item.at("relations[1]")]));
        item.put("rev", 1);
    };
    organization
        .simulator
        .inject(Fault::edit_reply(before_the_link).times(1).method(Method::GET).path_contains("workitems/"));
    child.carry_out(planned).await.unwrap();
    let stored = organization.simulator.document(&path).unwrap();
    assert_eq!((stored.at("parent"), stored.at("links")), (&Json::Null, &links));
    assert!(organization.simulator.requests().iter().any(|request| request.status == Some(412)));
}

#[tokio::test(start_paused = true)]
async fn only_the_named_fields_of_a_work_item_are_managed() {
    let organization = Organization::new().await;
    for (name, kind) in [("Cost", "double"), ("Owner", "identity")] {
        let field = json!({"name": name, "reference_name": format!("Custom.{name}"), "type": kind});
        made(&organization, "azuredevops_workitemtracking_field", &field).await;
    }
    let with = |name: &str, value: Json| {
        let mut config = task(&organization, "pay");
        config.put(name, value);
        config
    };
    let additional = |fields: Json| with("additional_fields_json", fields.to_string().into());
    let config = with("custom_fields", json!({"Cost": "5", "Owner": "ada@example.test"}));
    let mut item = made(&organization, ITEM, &config).await;
    assert_eq!(item.apply(&config).await.unwrap(), Action::Nothing);
    let path = item_path(&organization, &item);
    let stored = |name: &str| organization.simulator.document(&path).unwrap().at("fields").get(name).cloned();

    item.apply(&with("custom_fields", json!({"Cost": "6"}))).await.unwrap();
    assert_eq!((stored("Custom.Cost"), stored("Custom.Owner").is_some()), (Some(json!(6.0)), true));
    let warned = |key| organization.driver.take_diagnostics().iter().any(|warning| warning.detail.contains(key));
    assert!(warned("no longer names `Owner`,"));

    let config = additional(json!({"custom.cost": 7}));
    item.apply(&config).await.unwrap();
    assert!(!warned("no longer names"));
    assert_eq!(item.apply(&config).await.unwrap(), Action::Nothing);
    organization.simulator.edit_document(&path, |item| _ = item.take_at(r"fields.Custom\.Cost"));
    assert_eq!(item.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(stored("Custom.Cost"), Some(json!(7.0)));

    let config = additional(json!({"System.Tags": "red"}));
    item.apply(&config).await.unwrap();
    assert_eq!(item.apply(&config).await.unwrap(), Action::Nothing);
    assert_eq!((stored("Custom.Cost"), stored("Custom.Owner").is_some()), (None, true));
}

#[tokio::test(start_paused = true)]
async fn a_deleted_field_is_restored_as_it_was() {
    let organization = Organization::new().await;
    let mut config = json!({"name": "Cost", "reference_name": "Custom.Cost", "type": "double", "restore": true});
    let mut field = made(&organization, "azuredevops_workitemtracking_field", &config).await;
    field.destroy().await.unwrap();
    organization.simulator.edit_document("/fields/Custom.Cost", |field| field.put("earlier", true));

    config.put("type", "integer");
    assert!(field.apply(&config).await.unwrap_err().mentions(r#"type is "double""#));
    assert!(!field.exists() && organization.simulator.document("/fields/Custom.Cost").unwrap().flag("isDeleted"));

    config.put("type", "double");
    config.put("is_locked", true);
    field.apply(&config).await.unwrap();
    let stored = organization.simulator.document("/fields/Custom.Cost").unwrap();
    assert_eq!(["earlier", "isLocked", "isDeleted"].map(|flag| stored.flag(flag)), [true, true, false]);
}

#[tokio::test(start_paused = true)]
async fn permissions_below_a_root_are_on_the_chain_of_ids() {
    let organization = Organization::new().await;
    let group = made(&organization, "azuredevops_group", &json!({"display_name": "devs"})).await;
    let mut area = made(&organization, "azuredevops_area", &organization.within(json!({"name": "web"}))).await;
    let config = organization.within(
        json!({"path": "/web", "principal": group.state().text("descriptor"), "permissions": {"DELETE": "deny"}}),
    );
    let mut permissions = made(&organization, "azuredevops_area_permissions", &config).await;
    let id = organization.stored("nodes").pop().unwrap().text("identifier").unwrap().to_owned();
    let list = organization.stored("83e28ad4-2d72-4ceb-97b0-c7726d5502c3").pop().unwrap();
    assert!(list.text("token").unwrap().ends_with(&format!(":vstfs:///Classification/Node/{id}")));

    area.destroy().await.unwrap();
    permissions.refresh().await.unwrap();
    assert!(!permissions.exists());
}
