//! Inherited processes, and the forms of their work item types.

use tfkeel_sdk::{Document, Json, Value, json, transport::http::Method};
use tfkeel_sim::Fault;
use tfkeel_testkit::driver::{Action, Managed};

use crate::Organization;

/// The process `Lean`, with a type of its own.
struct Lean {
    organization: Organization,
    process: Managed,
    kind: Managed,
}

impl Lean {
    async fn new() -> Self {
        let organization = Organization::new().await;
        let mut process = organization.driver.resource("azuredevops_workitemtrackingprocess_process");
        let agile = "adcc42ab-9882-485e-a3ed-7678f01f66bc";
        process.apply(&json!({"name": "Lean", "parent_process_type_id": agile})).await.unwrap();
        let mut kind = organization.driver.resource("azuredevops_workitemtrackingprocess_workitemtype");
        kind.apply(&json!({"process_id": process.state().text("id"), "name": "Risk"})).await.unwrap();
        Self { organization, process, kind }
    }

    fn part(&self, name: &str) -> Managed {
        self.organization.driver.resource(&format!("azuredevops_workitemtrackingprocess_{name}"))
    }

    /// `config`, with the type in the attribute `name`.
    fn within(&self, name: &str, mut config: Json) -> Json {
        config.put("process_id", self.process.state().text("id"));
        config.put(name, self.kind.state().text("id"));
        config
    }

    fn group(&self, label: &str, controls: &[&str]) -> Json {
        let controls: Json = controls.iter().map(|id| json!({"id": id})).collect();
        let page = self.kind.state().text("pages.0.id");
        let group = json!({"label": label, "page_id": page, "section_id": "Section2", "control": controls});
        self.within("work_item_type_reference_name", group)
    }

    fn control(&self, group: &Managed) -> Json {
        let control = json!({"group_id": group.state().text("id"), "control_id": "System.AssignedTo"});
        self.within("work_item_type_reference_name", control)
    }

    async fn made(&self, name: &str, config: &Json) -> Managed {
        let mut part = self.part(name);
        part.apply(config).await.unwrap();
        part
    }
}

#[tokio::test(start_paused = true)]
async fn a_project_of_the_process_takes_its_types_and_states() {
    let lean = Lean::new().await;
    let state = json!({"name": "Accepted", "color": "#AABBCC", "state_category": "Resolved"});
    lean.made("state", &lean.within("work_item_type_id", state)).await;
    let driver = &lean.organization.driver;
    let mut project = driver.resource("azuredevops_project");
    project.apply(&json!({"name": "risks", "work_item_template": "Lean"})).await.unwrap();
    let item = json!({"project_id": project.state().text("id"), "type": "Risk", "title": "flood", "state": "Accepted"});
    driver.resource("azuredevops_workitem").apply(&item).await.unwrap();

    let wanted = json!({"id": lean.process.state().text("id"), "expand": "projects"});
    let found = driver.read_data("azuredevops_workitemtrackingprocess_process", &wanted).await.unwrap();
    assert_eq!(found.text("projects.0.name"), Some("risks"));
}

#[tokio::test(start_paused = true)]
async fn a_groups_controls_are_added_removed_and_reordered_in_place() {
    let lean = Lean::new().await;
    let mut group = lean.made("group", &lean.group("People", &["System.Description", "System.Title"])).await;
    let ids = ["System.AssignedTo", "System.Description"];
    assert_eq!(group.apply(&lean.group("People", &ids)).await.unwrap(), Action::Update);
    let applied = group.state().clone();
    assert_eq!(group.apply(&lean.group("People", &ids)).await.unwrap(), Action::Nothing);
    assert_eq!(group.state(), &applied);
    assert_eq!((applied.at("control.1.order").as_i64(), lean.organization.stored("controls").len()), (Some(1), 2));
}

#[tokio::test(start_paused = true)]
async fn a_group_without_blocks_keeps_the_controls_of_other_resources() {
    let lean = Lean::new().await;
    let mut group = lean.made("group", &lean.group("People", &[])).await;
    let mut control = lean.made("control", &lean.control(&group)).await;
    let mut config = lean.group("Owners", &[]);
    config.put("section_id", "Section3");
    assert_eq!(group.apply(&config).await.unwrap(), Action::Update);
    assert_eq!(control.apply(&lean.control(&group)).await.unwrap(), Action::Nothing);
}

#[tokio::test(start_paused = true)]
async fn a_move_survives_a_lost_reply_and_one_by_hand_is_undone() {
    let lean = Lean::new().await;
    let here = lean.made("group", &lean.group("Here", &[])).await;
    let there = lean.made("group", &lean.group("There", &[])).await;
    let mut control = lean.made("control", &lean.control(&here)).await;
    lean.organization.simulator.inject(Fault::lose_reply().method(Method::PUT));
    assert_eq!(control.clone().apply(&lean.control(&there)).await.unwrap(), Action::Update);
    assert_eq!(control.apply(&lean.control(&here)).await.unwrap(), Action::Update);
    assert_eq!(lean.organization.stored("controls").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_control_that_was_deleted_does_not_take_a_namesake_with_another_label() {
    let lean = Lean::new().await;
    let mut configs = Vec::new();
    for label in ["Owner", "Reviewer"] {
        let mut config = lean.control(&lean.made("group", &lean.group(label, &[])).await);
        config.put("label", label);
        configs.push(config);
    }
    let (mut control, mut namesake) =
        (lean.made("control", &configs[0]).await, lean.made("control", &configs[1]).await);
    control.clone().destroy().await.unwrap();
    assert_eq!(control.apply(&configs[0]).await.unwrap(), Action::Create);
    assert_eq!(namesake.apply(&configs[1]).await.unwrap(), Action::Nothing);
    assert_eq!(lean.organization.stored("controls").len(), 2);
}

#[tokio::test(start_paused = true)]
async fn an_update_keeps_an_order_that_is_not_configured() {
    let lean = Lean::new().await;
    let labelled = |label| lean.within("work_item_type_id", json!({"label": label}));
    let mut page = lean.made("page", &labelled("More")).await;
    let planned = page.plan(&labelled("Less")).await.unwrap();
    let (process, id) = (lean.process.state().text("id").unwrap(), page.state().text("id").unwrap());
    let path = format!("/processes/{process}/types/Lean.Risk/pages/{id}");
    assert!(lean.organization.simulator.edit_document(&path, |page| page.put("order", 9)));
    page.carry_out(planned).await.unwrap();
    let stored = lean.organization.simulator.document(&path).unwrap();
    assert_eq!((stored.text("label"), stored.at("order")), (Some("Less"), &json!(9)));
}

#[tokio::test(start_paused = true)]
async fn a_control_waits_for_its_extension() {
    let lean = Lean::new().await;
    let config = lean.control(&lean.made("group", &lean.group("People", &[])).await);
    let unknown = Fault::error(400, "ContributionNotFoundException", "VS403120: No such contribution.");
    lean.organization.simulator.inject(unknown.method(Method::POST).times(3));
    lean.made("control", &config).await;
    assert_eq!(lean.organization.simulator.pending_faults(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_type_for_what_is_inherited_refuses_what_is_not() {
    let lean = Lean::new().await;
    let page = lean.made("page", &lean.within("work_item_type_id", json!({"label": "More"}))).await;
    let config = lean.within("work_item_type_id", json!({"page_id": page.state().text("id"), "label": "Less"}));
    assert!(lean.part("inherited_page").apply(&config).await.unwrap_err().mentions("is not inherited"));
    let id = format!("{}/Lean.Risk/New", lean.process.state().text("id").unwrap());
    assert!(lean.part("inherited_state").import(&id, Value::Null).await.unwrap_err().mentions("is not inherited"));
}

#[tokio::test(start_paused = true)]
async fn the_parts_of_a_type_that_was_deleted_are_planned_again() {
    let lean = Lean::new().await;
    let state = lean.kind.state();
    let control = json!({"group_id": state.text("pages.0.sections.0.groups.0.id"), "control_id": "System.Description"});
    let mut parts = Vec::new();
    for (name, config) in [
        ("inherited_control", control),
        ("inherited_page", json!({"page_id": state.text("pages.0.id"), "label": "Main"})),
        ("system_control", json!({"control_id": "System.Reason"})),
        ("field", json!({"field_id": "System.Title", "default_value": "untitled"})),
    ] {
        parts.push(lean.made(name, &lean.within("work_item_type_id", config)).await);
    }
    lean.kind.clone().destroy().await.unwrap();
    for mut part in parts {
        part.refresh().await.unwrap();
        assert!(!part.exists());
    }
}
