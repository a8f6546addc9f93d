//! The real client, with a provider that misbehaves on order.

use std::collections::BTreeSet;

use fastrand::Rng;
use tfkeel_sdk::{Json, Type, contract::disagreement, json};
use tfkeel_testkit::{
    Project, Provider,
    driver::{UNKNOWN, with_unknowns},
};

pub fn project(hcl: &str) -> Project {
    let project =
        Project::new([Provider::new("tfkeel/faulty", env!("CARGO_BIN_EXE_terraform-provider-faulty"))]).unwrap();
    project.configure(hcl).unwrap();
    project
}

pub fn instances(project: &Project) -> Vec<Json> {
    let state = project.state().unwrap();
    state["resources"].as_array().unwrap().iter().flat_map(|it| it["instances"].as_array().unwrap().clone()).collect()
}

#[test]
fn a_panic_fails_one_resource_while_fifty_finish() {
    let project = project(
        r#"provider "faulty" { together = 51 }
           resource "faulty_thing" "sound" { count = 50 }
           resource "faulty_thing" "broken" { on_create = "panic" }"#,
    );
    let run = project.run_unchecked(&["apply", "-auto-approve", "-no-color", "-parallelism=51"]).unwrap();
    assert_eq!(run.stderr.matches("Error:").count(), 1, "{}", run.text());
    assert!(run.mentions("with faulty_thing.broken") && run.mentions("Please report it"), "{}", run.text());
    let (tainted, sound): (Vec<_>, Vec<_>) = instances(&project).into_iter().partition(|it| it["status"] == "tainted");
    assert_eq!((tainted.len(), sound.len()), (1, 50));
}

#[test]
fn ctrl_c_keeps_what_was_made() {
    let project = project(
        r#"provider "faulty" { together = 2 }
           resource "faulty_thing" "slow" { on_create = "hang" }
           resource "faulty_thing" "quick" {}"#,
    );
    let run =
        project.interrupt(&["apply", "-auto-approve", "-no-color"], "faulty_thing.quick: Creation complete").unwrap();
    assert!(run.mentions("Stopped while waiting for ever"), "{}", run.text());
    assert_eq!(instances(&project).iter().filter(|it| it["attributes"]["id"].is_string()).count(), 2);
}

#[test]
fn a_timeout_keeps_what_was_made() {
    let mut project =
        project("resource \"faulty_thing\" \"slow\" {\n on_create = \"hang\"\n timeouts { create = \"50ms\" }\n}");
    project.expect_apply_error("raise `timeouts.create`").unwrap();
    assert_eq!(instances(&project)[0]["status"], "tainted");
}

fn element(rng: &mut Rng) -> Json {
    let ports: Vec<u8> = (0..rng.usize(..3)).map(|_| rng.u8(..2)).collect();
    json!({"name": rng.choice([json!("a"), json!(""), json!(null)]), "ports": ports, "tags": rng.choice([json!({}), json!({"k": "v"}), json!(null)])})
}

fn elements(rng: &mut Rng) -> Vec<Json> {
    let distinct: BTreeSet<String> = (0..rng.usize(..3)).map(|_| element(rng).to_string()).collect();
    distinct.iter().map(|element| element.parse().unwrap()).collect()
}

/// `json` with some parts unknown, and now and then one that is different.
fn earlier(json: &Json, rng: &mut Rng) -> Json {
    match json {
        _ if rng.usize(..8) == 0 => json!(UNKNOWN),
        Json::Array(items) if rng.usize(..12) == 0 => items.iter().skip(1).cloned().collect(),
        Json::Array(items) if rng.usize(..12) == 0 => items.iter().cloned().chain([json!(UNKNOWN)]).collect(),
        Json::Array(items) => items.iter().map(|item| earlier(item, rng)).collect(),
        Json::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), earlier(item, rng))).collect(),
        Json::String(_) if rng.usize(..8) == 0 => Json::Null,
        other => other.clone(),
    }
}

/// The laws judge a final plan by our model of the client's rule. This has the client judge the same pairs.
#[test]
fn the_client_and_our_model_of_it_give_the_same_verdicts() {
    let element =
        Type::object([("name", Type::String), ("ports", Type::list(Type::Number)), ("tags", Type::map(Type::String))]);
    let ty = Type::object([("set", Type::set(element.clone())), ("list", Type::list(element))]);
    let mut rng = Rng::with_seed(7);
    let pairs: Vec<(Json, Json)> = (0..200)
        .map(|_| {
            let second = json!({"set": elements(&mut rng), "list": elements(&mut rng)});
            (earlier(&second, &mut rng), second)
        })
        .collect();
    let project = project(
        r#"resource "faulty_thing" "late" {}
           resource "faulty_thing" "pair" {
             for_each = { for index, pair in jsondecode(file("pairs.json")) : index => pair }
             trigger  = faulty_thing.late.id
             first    = jsonencode(each.value[0])
             second   = jsonencode(each.value[1])
           }"#,
    );
    project.write("pairs.json", json!(pairs).to_string()).unwrap();
    let run = project.run_unchecked(&["apply", "-auto-approve", "-no-color"]).unwrap();
    let applied: BTreeSet<usize> =
        instances(&project).iter().filter_map(|it| it["index_key"].as_str()?.parse().ok()).collect();
    assert!((40..160).contains(&applied.len()), "both verdicts must occur: {}", run.stderr);
    for (index, (first, second)) in pairs.iter().enumerate() {
        let ours = disagreement(&ty, &with_unknowns(first).convert(&ty).unwrap(), &with_unknowns(second));
        assert_eq!(ours.is_none(), applied.contains(&index), "{first} then {second}: {ours:?}");
    }
}

#[test]
fn ignoring_an_argument_also_ignores_its_earlier_name() {
    let hcl = |title| {
        format!(
            "resource \"faulty_thing\" \"one\" {{\n title = {title:?}\n lifecycle {{ ignore_changes = [label] }}\n}}"
        )
    };
    let mut project = project(&hcl("first"));
    project.apply().unwrap();
    project.configure(&hcl("second")).unwrap();
    project.expect_empty_plan().unwrap();
    assert_eq!(instances(&project)[0]["attributes"]["label"], "first");
}
