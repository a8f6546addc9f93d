//! Forwarding through the real client. The faulty provider plays both parts: `faulty_thing` goes to a second copy of it.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use tfkeel_testkit::Project;

use crate::misbehaving::{instances, project};

/// A project whose upstream notes each of its starts in the file `starts`.
fn forwarding(hcl: &str) -> Project {
    let mut project = project(hcl);
    let (folder, binary) = (project.folder(), env!("CARGO_BIN_EXE_terraform-provider-faulty"));
    project.write("upstream", format!("#!/bin/sh\necho $$ >> starts\nexec '{binary}'\n")).unwrap();
    fs::set_permissions(folder.join("upstream"), fs::Permissions::from_mode(0o755)).unwrap();
    project.env([
        ("TFKEEL_UPSTREAM_FAULTY", "upstream"),
        ("TFKEEL_FORWARD", "faulty_thing"),
        ("TFKEEL_CACHE_DIR", "cache"),
    ]);
    project
}

fn take_starts(project: &Project) -> Vec<String> {
    let starts = fs::read_to_string(project.folder().join("starts")).unwrap_or_default();
    project.write("starts", "").unwrap();
    starts.lines().map(str::to_owned).collect()
}

#[test]
fn a_crash_in_one_read_of_twenty_gives_one_error_and_nineteen_results() {
    let mut project =
        forwarding("resource \"faulty_thing\" \"one\" {\n count = 20\n on_read = count.index == 7 ? \"die\" : null\n}");
    project.apply().unwrap();
    let run = project.run_unchecked(&["plan", "-json", "-parallelism=20"]).unwrap();
    let errors: Vec<&str> = run.stdout.lines().filter(|line| line.contains(r#""@level":"error""#)).collect();
    assert_eq!(errors.len(), 1, "{}", run.text());
    assert!(errors[0].contains("faulty_thing.one[7]") && errors[0].contains("panic: died on order"), "{}", errors[0]);
    assert_eq!(run.stdout.matches(r#""type":"refresh_complete""#).count(), 19);
}

#[test]
fn a_write_is_never_repeated_and_native_types_go_on() {
    let project =
        forwarding("resource \"faulty_thing\" \"one\" { on_create = \"die\" }\nresource \"faulty_twin\" \"native\" {}");
    project.run_unchecked(&["plan", "-out", "saved"]).unwrap();
    take_starts(&project);
    let run = project.run_unchecked(&["apply", "-no-color", "saved"]).unwrap();
    assert!(run.mentions("Whether the change took effect is unknown"), "{}", run.text());
    assert_eq!((take_starts(&project).len(), instances(&project).len()), (1, 1));
}

#[test]
fn a_native_type_stores_no_identity_that_an_older_upstream_would_refuse() {
    let mut project = forwarding("resource \"faulty_twin\" \"native\" {}");
    let binary = env!("CARGO_BIN_EXE_terraform-provider-faulty");
    project.write("upstream", format!("#!/bin/sh\nFAULTY_IS_OLDER=1 exec '{binary}'\n")).unwrap();
    project.apply().unwrap();
    project.apply().unwrap();
    assert!(instances(&project)[0]["identity"].is_null());
    project.env([("TFKEEL_UPSTREAM_FAULTY", ""), ("TFKEEL_FORWARD", ""), ("FAULTY_IS_OLDER", "1")]);
    project.expect_empty_plan().unwrap();
}

#[test]
fn a_misspelt_type_to_forward_is_an_error() {
    let mut project = forwarding("resource \"faulty_twin\" \"native\" {}");
    project.env([("TFKEEL_FORWARD", "other_thing,faulty_thnig")]).expect_plan_error("names faulty_thnig").unwrap();
}

#[test]
fn upstream_starts_only_for_its_types_and_for_a_schema_that_is_not_cached() {
    let mut project = forwarding("resource \"faulty_twin\" \"native\" {}");
    project.apply().unwrap();
    assert_eq!(take_starts(&project).len(), 1);
    project.expect_empty_plan().unwrap();
    assert_eq!(take_starts(&project).len(), 0);

    let cached = fs::read_dir(project.folder().join("cache/schemas-1")).unwrap().next().unwrap().unwrap().path();
    fs::write(&cached, &fs::read(&cached).unwrap()[..100]).unwrap();
    project.expect_empty_plan().unwrap();
    assert_eq!(take_starts(&project).len(), 1);
}

#[test]
fn upstream_gets_the_settings_and_ctrl_c_and_does_not_outlive_us() {
    let project = forwarding(
        r#"provider "faulty" { together = 2 }
           resource "faulty_thing" "slow" { on_create = "hang" }
           resource "faulty_thing" "quick" {}"#,
    );
    let run =
        project.interrupt(&["apply", "-auto-approve", "-no-color"], "faulty_thing.quick: Creation complete").unwrap();
    assert!(run.mentions("Stopped while waiting for ever"), "{}", run.text());
    let starts = take_starts(&project);
    assert!(starts.iter().any(|process| instances(&project)[0]["attributes"]["id"] == **process));
    let lives =
        |process: &String| Command::new("sh").args(["-c", "kill -0 $0", process]).output().unwrap().status.success();
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        !starts.iter().any(lives)
    };
    assert!((0..3000).any(is_gone));
}

#[test]
fn a_missing_upstream_is_named() {
    let mut project = forwarding("resource \"faulty_twin\" \"native\" {}");
    project
        .env([("TFKEEL_UPSTREAM_FAULTY", "nowhere")])
        .expect_plan_error("Cannot start the upstream provider")
        .unwrap();
    project.env([("TFKEEL_UPSTREAM_FAULTY", "")]).expect_plan_error("TFKEEL_FORWARD names faulty_thing").unwrap();
}
