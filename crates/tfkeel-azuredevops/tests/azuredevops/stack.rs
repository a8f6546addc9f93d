//! One of most kinds of object, in one project.
//!
//! A line of `stack.jsonl` has a type, its configuration and, for each of the 52 types of upstream 0.1.8, the state that
//! that release wrote against the simulator. `${TYPE.attribute}` stands for a value of another line's object.

use std::collections::BTreeMap;

use tfkeel_sdk::{Document, Json, json};
use tfkeel_testkit::driver::{Action, Managed};

use crate::Organization;

struct Stack {
    organization: Organization,
    made: BTreeMap<String, Managed>,
}

fn lines() -> impl Iterator<Item = (String, Json)> {
    let lines = include_str!("stack.jsonl").lines().map(|line| line.parse::<Json>().unwrap());
    lines.map(|line| (line.text("type").unwrap().to_owned(), line))
}

impl Stack {
    async fn new() -> Self {
        let mut stack = Self { organization: Organization::new().await, made: BTreeMap::new() };
        for (name, line) in lines() {
            let mut managed = stack.organization.driver.resource(&format!("azuredevops_{name}"));
            assert_eq!(
                managed.apply(&stack.filled(line.at("config"))).await.map_err(|it| it.to_string()),
                Ok(Action::Create),
                "{name}"
            );
            stack.made.insert(name, managed);
        }
        // In the run that made it, a missing project is taken for lag.
        stack.organization.driver.configure(&json!({})).unwrap();
        stack
    }

    fn filled(&self, json: &Json) -> Json {
        let mut text = json.to_string();
        for (name, managed) in &self.made {
            for (attribute, value) in managed.state().entries().filter(|(_, value)| value.as_str().is_some()) {
                text = text.replace(&format!("${{{name}.{attribute}}}"), &value.as_str().unwrap().replace('\\', r"\\"));
            }
        }
        text.parse().unwrap()
    }

    /// Opens `state`, and applies the configuration of the line for `name`, which must keep the object and settle.
    async fn take_over(&self, name: &str, state: &Json) {
        let config = self.filled(lines().find(|line| line.0 == name).unwrap().1.at("config"));
        let mut managed = self.organization.driver.resource(&format!("azuredevops_{name}"));
        managed.open_state(0, &self.filled(state)).unwrap();
        let first = managed.apply(&config).await;
        assert!(matches!(first, Ok(Action::Nothing | Action::Update)), "{name}: {first:?}");
        assert_eq!(managed.apply(&config).await.unwrap(), Action::Nothing, "{name}");
    }

    /// The secrets of connections, and the variables of groups and pipelines.
    fn secrets(&self) -> Vec<Json> {
        let documents = self.organization.simulator.documents();
        documents.iter().map(|found| json!([found.body.at("authorization"), found.body.at("variables")])).collect()
    }
}

#[tokio::test(start_paused = true)]
async fn every_state_of_0_1_8_opens_with_nothing_replaced_and_no_secret_lost() {
    let stack = Stack::new().await;
    let (secrets, mut opened) = (stack.secrets(), 0);
    for (name, line) in lines().filter(|(_, line)| line.at("state").is_object()) {
        stack.take_over(&name, line.at("state")).await;
        opened += 1;
    }
    assert_eq!((opened, stack.secrets()), (52, secrets));
}

#[tokio::test(start_paused = true)]
async fn a_connection_of_0_1_8_that_knows_its_project_by_name_is_kept() {
    let mut state = lines().find(|line| line.0 == "serviceendpoint_generic").unwrap().1.take_at("state");
    state.put("project_id", "old");
    Stack::new().await.take_over("serviceendpoint_generic", &state).await;
}

/// Upstream 1.12.0 and 1.12.1 had a `secret_variable` block too, of another shape.
#[tokio::test(start_paused = true)]
async fn a_variable_group_of_1_12_0_keeps_its_secrets() {
    let stack = Stack::new().await;
    let state = json!({
        "id": "${variable_group.id}", "project_id": "${project.id}", "name": "v",
        "variable": [{"name": "a", "value": "b"}], "secret_variable": [{"name": "s", "value": "secret-1", "enabled": false}],
    });
    let secrets = stack.secrets();
    stack.take_over("variable_group", &state).await;
    assert_eq!(stack.secrets(), secrets);
}

#[tokio::test(start_paused = true)]
async fn an_update_of_something_else_keeps_every_secret() {
    let mut stack = Stack::new().await;
    let secrets = stack.secrets();
    for (name, line) in lines() {
        let changed = match name.as_str() {
            "build_definition" | "variable_group" => "name",
            _ if line.text("config.service_endpoint_name").is_some() => "description",
            _ => continue,
        };
        let mut config = stack.filled(line.at("config"));
        config.put(changed, "changed");
        assert_eq!(stack.made.get_mut(&name).unwrap().apply(&config).await.unwrap(), Action::Update, "{name}");
    }
    assert_eq!(stack.secrets(), secrets);
}

#[tokio::test(start_paused = true)]
async fn what_went_with_its_project_is_planned_again_and_can_be_destroyed() {
    let Stack { mut made, .. } = Stack::new().await;
    made.remove("project").unwrap().destroy().await.unwrap();
    let mut left = Vec::new();
    for (name, mut managed) in made {
        let outcome = managed.clone().destroy().await.and(managed.refresh().await);
        if outcome.is_err() || managed.exists() {
            left.push(format!("{name}: {outcome:?}"));
        }
    }
    assert_eq!(left, Vec::<String>::new());
}
