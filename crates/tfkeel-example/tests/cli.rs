//! Each part of the protocol, through the real client.
#![cfg(test)]

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tfkeel_testkit::{Project, Provider};

const BINARY: &str = env!("CARGO_BIN_EXE_terraform-provider-notes");

fn project(hcl: &str) -> Project {
    let mut project = Project::new([Provider::new("tfkeel/notes", BINARY)]).unwrap();
    let folder = project.folder().join("notes");
    project.env([("NOTES_FOLDER", folder.to_str().unwrap())]).configure(hcl).unwrap();
    project
}

fn stored(project: &Project, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project.folder().join(format!("notes/{name}.json"))).unwrap()).unwrap()
}

/// The minor version, which Terraform and OpenTofu agree on for what these tests use, but for identities.
fn client_version(project: &mut Project) -> (u32, bool) {
    let text = project.run(&["version"]).unwrap().stdout;
    (text.split('.').nth(1).unwrap().parse().unwrap(), text.starts_with("Terraform"))
}

const NOTE: &str = "resource \"notes_note\" \"a\" {\n name = \"a\"\n text = \"two words\"\n}\n";

#[test]
fn a_note_is_made_read_imported_and_destroyed() {
    let mut project = project(&format!("{NOTE}data \"notes_note\" \"a\" {{ name = notes_note.a.id }}"));
    project.apply().unwrap();
    assert_eq!(
        stored(&project, "a"),
        json!({"name": "a", "colour": "yellow", "content": {"text": "two words"}, "revision": 1})
    );
    assert_eq!(project.attributes("data.notes_note.a").unwrap()["text"], "two words");
    project.run(&["state", "rm", "notes_note.a"]).unwrap();
    project.expect_apply_error("Import \"a\" to manage it").unwrap();
    project.import("notes_note.a", "a").unwrap();
    project.expect_empty_plan().unwrap();
    project.destroy().unwrap();
    assert!(!project.folder().join("notes/a.json").exists());
}

#[test]
fn an_old_state_is_upgraded() {
    let mut project = project(NOTE);
    project.apply().unwrap();
    let mut state = project.state().unwrap();
    let instance = &mut state["resources"][0]["instances"][0];
    instance["schema_version"] = json!(0);
    instance["attributes"] = json!({"id": "a", "name": "a", "body": "two words", "color": "yellow", "hash": "x"});
    project.write("terraform.tfstate", state.to_string()).unwrap();
    assert!(project.run(&["plan", "-refresh=false", "-detailed-exitcode"]).unwrap().succeeded);
}

#[test]
fn secrets_functions_and_moves_work_where_the_client_has_them() {
    let mut project =
        project(&NOTE.replace("notes_note", "notes_memo").replace("text =", "pin_wo = \"first-pin\"\n text ="));
    if client_version(&mut project).0 < 11 {
        project.expect_plan_error("needs Terraform or OpenTofu 1.11").unwrap();
        return;
    }
    project.apply().unwrap();
    let copy = r#"moved {
                    from = notes_memo.a
                    to   = notes_note.a
                  }
                  ephemeral "notes_pin" "a" { name = notes_note.a.id }
                  resource "notes_note" "b" {
                    name   = "b"
                    text   = provider::notes::word_count(notes_note.a.text)
                    pin_wo = ephemeral.notes_pin.a.pin
                  }"#;
    project.configure(&format!("{NOTE}{copy}")).unwrap();
    project.apply().unwrap();
    assert_eq!(stored(&project, "a")["revision"], 1);
    assert_eq!(
        (&stored(&project, "b")["pin"], &stored(&project, "b")["content"]["text"]),
        (&json!("first-pin"), &json!("2"))
    );
    assert!(!project.state().unwrap().to_string().contains("first-pin"));
}

#[test]
fn a_note_is_imported_by_identity_where_the_client_has_them() {
    let mut project = project(NOTE);
    project.apply().unwrap();
    if matches!(client_version(&mut project), (12.., true)) {
        project.run(&["state", "rm", "notes_note.a"]).unwrap();
        project.configure(&format!("{NOTE}import {{\n to = notes_note.a\n identity = {{ name = \"a\" }}\n}}")).unwrap();
        project.apply().unwrap();
        assert_eq!(project.state().unwrap()["resources"][0]["instances"][0]["identity"], json!({"name": "a"}));
    }
    assert_eq!(stored(&project, "a")["revision"], 1);
}

#[test]
fn logs_follow_tf_log() {
    let mut project = project(NOTE);
    let says =
        |project: &mut Project| project.run(&["plan", "-no-color"]).unwrap().stderr.contains("call PlanResourceChange");
    assert!(says(project.env([("TF_LOG_PROVIDER", "trace")])));
    assert!(!says(project.env([("TF_LOG_PROVIDER_NOTES", "off")])));
}

#[test]
fn one_process_started_with_debug_serves_several_commands() {
    let mut project = project(NOTE);
    let folder = project.folder().join("reattached");
    let mut command = Command::new(BINARY);
    command.arg("-debug").env("NOTES_FOLDER", &folder).env("PLUGIN_UNIX_SOCKET_DIR", project.folder());
    let mut provider = command.stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(provider.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    project.env([("TF_REATTACH_PROVIDERS", line.split('\'').nth(1).unwrap())]);
    let outcome = project.apply().and_then(|_| project.expect_empty_plan());
    provider.kill().and_then(|()| provider.wait()).unwrap();
    outcome.unwrap();
    assert!(folder.join("a.json").exists());
}
