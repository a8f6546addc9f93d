#![cfg(test)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use tfkeel_testkit::{Project, Provider};

const GREETING: &str = r#"
    variable "name" {
      type = string
      validation {
        condition     = var.name != "nobody"
        error_message = "Somebody must be greeted."
      }
    }
    output "greeting" { value = "hello ${var.name}" }
"#;

fn greeting(name: &str) -> Result<Project> {
    let mut project = Project::new([])?;
    project.var("name", name).configure(GREETING)?;
    Ok(project)
}

#[test]
fn a_plan_is_empty_only_after_its_apply() -> Result<()> {
    let mut project = greeting("world")?;
    assert!(project.expect_empty_plan().is_err());
    assert_eq!(project.plan()?.changed(), ["output.greeting"]);

    project.apply_saved_plan()?;
    project.expect_empty_plan()?;
    assert_eq!(project.output("greeting")?, "hello world");

    project.destroy()?;
    assert_eq!(project.state()?["outputs"], serde_json::json!({}));
    Ok(())
}

#[test]
fn an_expected_error_must_happen_and_match() -> Result<()> {
    let mut project = greeting("nobody")?;
    project.expect_apply_error("must be greeted")?;
    assert!(project.expect_plan_error("some other reason").is_err());
    assert!(project.var("name", "world").expect_apply_error("hello").is_err());
    Ok(())
}

#[test]
fn a_printed_secret_is_found_before_and_after_it_is_named() -> Result<()> {
    let mut project = greeting("first-secret")?;
    project.keep_secret("second-secret")?;
    project.apply()?;
    assert!(project.keep_secret("first-secret").is_err());

    let mut project = greeting("second-secret")?;
    project.keep_secret("second-secret")?;
    assert!(project.apply().unwrap_err().to_string().starts_with("a secret was printed"));
    Ok(())
}

#[test]
fn a_crash_is_never_an_expected_error() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let binary = folder.path().join("any-name");
    fs::write(&binary, "#!/bin/sh\necho 'panic: out of luck'\n")?;
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o755))?;
    let mut project = Project::new([Provider::new("example/crashing", binary)])?;
    project.configure(r#"resource "crashing_thing" "this" {}"#)?;

    let error = project.expect_apply_error("out of luck").unwrap_err().to_string();
    assert!(error.starts_with("a provider crashed"), "{error}");
    Ok(())
}
