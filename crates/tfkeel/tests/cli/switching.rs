//! `tfkeel check`, `switch`, `revert` and `status`, on projects that the real client has initialised.

mod machine;

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use anyhow::Result;
use serde_json::{Value, json};

use self::machine::{LOCK, Machine};

const VERSION: &str = "3.117.1";

#[test]
fn a_project_is_checked_switched_changed_and_reverted_and_its_files_are_as_before() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    machine.write(LOCK, format!("\u{feff}{}", machine.read(LOCK)?.replace('\n', "\r\n")))?;
    machine.client(&["apply", "-auto-approve"])?;
    let (mut before, state) = (machine.files()?, machine.read("terraform.tfstate")?);

    let report: Value = serde_json::from_str(&machine.tfkeel(&["check", "--json", "--", "-var=stage=live"], 0)?)?;
    assert_eq!(report["types"], json!({"native": ["azurerm_resource_group"], "forwarded": []}));
    assert_eq!((&report["upstream"]["changes"], &report["tfkeel"]["changes"]), (&json!(1), &json!(1)));
    machine.tfkeel(&["switch", "--dry-run"], 0)?;
    assert_eq!(machine.files()?, before);

    assert!(machine.tfkeel(&["switch"], 0)?.contains("filesystem_mirror {"));
    let switched = machine.files()?;
    assert!(machine.tfkeel(&["switch"], 0)?.contains("already uses tfkeel"));
    machine.tfkeel(&["revert", "--dry-run"], 0)?;
    assert_eq!((machine.files()?, machine.read("terraform.tfstate")?), (switched, state));
    assert_eq!(machine.status()?["served_by"], "tfkeel");
    machine.expect_empty_plan(&[])?;
    machine.upstream_ran();
    machine.client(&["init"])?;
    machine.client(&["apply", "-auto-approve", "-var=stage=live"])?;
    assert!(!machine.upstream_ran(), "upstream still serves");

    machine.tfkeel(&["revert"], 0)?;
    assert!(machine.tfkeel(&["revert"], 0)?.contains("not switched"));
    machine.upstream_ran();
    machine.expect_empty_plan(&["-var=stage=live"])?;
    assert!(machine.upstream_ran(), "tfkeel still serves");
    let mut after = machine.files()?;
    for files in [&mut before, &mut after] {
        // `init` lists the modules in any order.
        files
            .retain(|path, _| !path.to_string_lossy().contains("terraform.tfstate") && !path.ends_with("modules.json"));
    }
    assert_eq!(after, before);
    Ok(())
}

#[test]
fn a_check_needs_no_init_and_shows_differences_without_secrets() -> Result<()> {
    let machine = Machine::new()?;
    machine.write(
        "outputs.tf",
        r#"data "azurerm_client_config" "this" {}
        output "plain" { value = substr(data.azurerm_client_config.this.subscription_id, 0, 4) }
        output "secret" {
          value     = "hush-${data.azurerm_client_config.this.subscription_id}"
          sensitive = true
        }"#,
    )?;
    let before = machine.files()?;

    machine.upstream_does("export ARM_SUBSCRIPTION_ID=abcd0000-0000-0000-0000-000000000000")?;
    let report = machine.tfkeel(&["check"], 1)?;
    assert!(report.contains("value: upstream \"abcd\", tfkeel"), "{report}");
    assert!(report.contains("output.secret") && !report.contains("hush"), "{report}");

    machine.upstream_does("export ARM_CLIENT_SECRET=wrong")?;
    assert!(machine.tfkeel(&["check"], 1)?.contains("Only upstream fails to plan"));
    assert!(machine.tfkeel(&["check", "--", "-var=absent=1"], 2)?.contains("neither upstream nor tfkeel"));
    assert!(machine.tfkeel(&["check", "--", "--out=kept"], 2)?.contains("-out cannot be passed on"));
    assert_eq!(machine.files()?, before);
    Ok(())
}

#[test]
fn a_fresh_checkout_is_switched_under_the_printed_lines_and_a_plugin_cache_never_gets_tfkeel() -> Result<()> {
    let machine = Machine::new()?;
    let before = machine.files()?;
    let advice = machine.tfkeel(&["switch"], 0)?;
    let printed = |start: &str| advice.split("\n  \n").map(str::trim).find(|part| part.starts_with(start)).unwrap();
    machine.configure("", printed("filesystem_mirror"), printed("exclude"))?;
    machine.remove(".terraform")?;
    machine.client(&["init", "-lockfile=readonly"])?;
    assert_eq!(machine.status()?["served_by"], "tfkeel");
    assert!(machine.tfkeel(&["revert"], 0)?.contains("Take the lines that you added"));
    assert_eq!(machine.files()?, before);

    fs::create_dir(machine.path("../cache"))?;
    machine.configure("plugin_cache_dir = \"$HOME/cache\"", printed("filesystem_mirror"), printed("exclude"))?;
    machine.tfkeel(&["switch"], 0)?;
    let cached = machine.path(&format!("../cache/{}", machine.slot(VERSION)));
    let holds_upstream = || cached.join(format!("terraform-provider-azurerm_v{VERSION}_x5")).exists();
    assert!(holds_upstream());

    // With an emptied cache, `init` links it to our package.
    fs::remove_dir_all(&cached)?;
    machine.remove(".terraform")?;
    machine.client(&["init"])?;
    machine.tfkeel(&["switch"], 0)?;
    assert!(holds_upstream());
    assert_eq!(machine.status()?["served_by"], "tfkeel");
    Ok(())
}

#[test]
fn a_switch_with_any_part_missing_is_completed_or_undone() -> Result<()> {
    let machine = Machine::new()?;
    machine.publish("terraform.d/plugins", VERSION)?;
    machine.client(&["init"])?;
    let (before, lock) = (machine.files()?, machine.read(LOCK)?);
    machine.tfkeel(&["switch"], 0)?;

    let slot = machine.slot(VERSION);
    for folder in [format!(".terraform/providers/{slot}"), format!("terraform.d/plugins/{slot}")] {
        machine.remove(&folder)?;
        assert!(machine.tfkeel(&["switch"], 0)?.contains("now uses tfkeel"));
        assert!(machine.path(&folder).join("tfkeel-version").exists());
    }
    machine.write(LOCK, &lock)?;
    assert!(machine.status()?["notes"][0].as_str().unwrap().contains("lacks this binary's hash"));
    machine.tfkeel(&["switch"], 0)?;

    let busy = File::open(machine.path(".tfkeel/busy"))?;
    busy.lock()?;
    assert!(machine.tfkeel(&["revert"], 2)?.contains("another tfkeel"));
    busy.unlock()?;
    machine.tfkeel(&["revert"], 0)?;
    assert_eq!(machine.files()?, before);
    Ok(())
}

#[test]
fn what_others_do_to_the_lock_file_survives_a_switch_and_a_revert() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    let old = machine.read(LOCK)?;
    machine.publish("../mirror", "3.118.0")?;
    machine.client(&["init", "-upgrade"])?;
    let upgraded = machine.read(LOCK)?;
    machine.write(LOCK, old)?;
    machine.tfkeel(&["switch"], 0)?;

    machine.write(LOCK, &upgraded)?;
    machine.tfkeel(&["switch"], 0)?;
    let status = machine.status()?;
    assert_eq!((&status["served_by"], &status["locked_version"]), (&json!("tfkeel"), &json!("3.118.0")));
    assert!(status["forwards_to"].as_str().unwrap().ends_with("_v3.118.0_x5"));

    machine.write(LOCK, machine.read(LOCK)? + "# Reviewed.\n")?;
    machine.write(".tfkeel/switch.json", "{")?;
    assert!(machine.tfkeel(&["revert"], 2)?.contains("remove that file"));
    fs::remove_file(machine.path(".tfkeel/switch.json"))?;
    // An upstream that has no `features` block.
    machine.upstream_does(&format!("exec '{}'", env!("CARGO_BIN_EXE_terraform-provider-azuredevops")))?;
    let reverted = machine.tfkeel(&["revert"], 0)?;
    assert!(
        reverted.contains("Upstream refuses these") && reverted.contains("main.tf:8: Unsupported block"),
        "{reverted}"
    );
    assert_eq!(machine.read(LOCK)?, upgraded + "# Reviewed.\n");
    assert_eq!(machine.status()?["served_by"], "upstream");
    assert!(!machine.path("terraform.d").exists() && !machine.path(".tfkeel").exists());
    Ok(())
}

#[test]
fn an_upstream_that_the_lock_file_does_not_vouch_for_switches_nothing() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    machine.write(&format!("../mirror/{}/extra", machine.slot(VERSION)), "changed since it was locked")?;
    let lock = machine.read(LOCK)?;

    assert!(machine.tfkeel(&["switch"], 2)?.contains("nothing was switched"));
    assert!(machine.tfkeel(&["switch", "--", "-migrate-state"], 2)?.contains("cannot be passed on"));
    assert!(machine.tfkeel(&["-C", "..", "switch"], 2)?.contains("has no .tf files"));

    assert_eq!(machine.read(LOCK)?, lock);
    assert!(!machine.path("terraform.d").exists() && !machine.path(".tfkeel").exists());
    Ok(())
}

#[test]
fn a_check_counts_a_list_in_another_order_and_quotes_no_log() -> Result<()> {
    let mut machine = Machine::new()?;
    machine.write(
        "outputs.tf",
        r#"data "azurerm_client_config" "this" {}
        output "servers" {
          value = startswith(data.azurerm_client_config.this.subscription_id, "abcd") ? ["a", "b"] : ["b", "a"]
        }"#,
    )?;
    machine.upstream_does("export ARM_SUBSCRIPTION_ID=abcd0000-0000-0000-0000-000000000000")?;
    let report = machine.tfkeel(&["check"], 1)?;
    assert!(report.contains("tfkeel (the same in another order)"), "{report}");
    assert!(machine.tfkeel(&["check", "--", "-refresh-only"], 2)?.contains("cannot be passed on"));

    machine.variables.push(("TF_LOG", "DEBUG"));
    machine.upstream_does("echo '[DEBUG] Request body: hush' >&2; export ARM_CLIENT_SECRET=wrong")?;
    let report = machine.tfkeel(&["check"], 1)?;
    assert!(report.contains("Only upstream fails to plan") && !report.contains("hush"), "{report}");
    Ok(())
}

#[test]
fn a_check_names_a_type_whose_identity_upstream_lacks() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    machine.client(&["apply", "-auto-approve"])?;
    // Our binary plays upstream, so the identity is taken out of its plan.
    let (real, wrapper) = (machine.client.display(), machine.path("../client"));
    let strip = format!(r#"show*upstream) '{real}' "$@" | sed 's/"identity":/"other":/g'"#);
    machine.write("../client", format!("#!/bin/sh\ncase \"$*\" in {strip};; *) exec '{real}' \"$@\";; esac\n"))?;
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;

    let report = machine.tfkeel(&["--client", &wrapper.to_string_lossy(), "check", "--json"], 0)?;

    // OpenTofu and older Terraforms store none.
    let is_stored = machine.read("terraform.tfstate")?.contains("\"identity\":");
    let expected = Vec::from_iter(is_stored.then_some("azurerm_resource_group"));
    assert_eq!(serde_json::from_str::<Value>(&report)?["one_way_types"], json!(expected));
    Ok(())
}

#[test]
fn a_mirror_that_other_projects_share_is_left_alone() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    fs::create_dir(machine.path("terraform.d"))?;
    symlink(machine.path("../mirror"), machine.path("terraform.d/plugins"))?;
    let before = machine.files()?;
    assert!(machine.tfkeel(&["switch"], 2)?.contains("leads out of this project"));
    assert_eq!(machine.files()?, before);
    Ok(())
}

#[test]
fn the_id_functions_are_upstreams_while_there_is_one() -> Result<()> {
    let machine = Machine::new()?;
    machine.client(&["init"])?;
    machine.tfkeel(&["switch"], 0)?;
    machine.client(&["plan"])?;
    let plan = |call: &str| {
        let output =
            format!(r#"output "id" {{ value = provider::azurerm::{call}("/subscriptions/s/RESOURCEGROUPS/g") }}"#);
        machine.write("outputs.tf", output)?;
        machine.upstream_ran();
        machine.client(&["plan", "-no-color"])
    };
    for (function, result) in [("normalise_resource_id", "/resourceGroups/g"), ("parse_resource_id", "resource_scope")]
    {
        assert!(plan(function)?.contains(result) && machine.upstream_ran(), "{function}");
    }

    machine.remove(".tfkeel/upstream")?;
    assert!(machine.tfkeel(&["status"], 0)?.contains("is missing, so no type works"));
    machine.remove(".tfkeel")?;
    assert!(plan("normalise_resource_id")?.contains("/resourceGroups/g") && !machine.upstream_ran());
    Ok(())
}

#[test]
fn status_says_when_every_type_is_forwarded() -> Result<()> {
    let machine = Machine::new()?;
    machine.write("main.tf", machine.read("main.tf")?.replace("~> 3.100", "= 5.1.0"))?;
    machine.publish("../mirror", "5.1.0")?;
    machine.tfkeel(&["switch"], 0)?;
    assert!(machine.tfkeel(&["status"], 0)?.contains("every type is forwarded"));
    assert!(machine.tfkeel(&["check"], 0)?.contains("Forwarded to upstream:\n  azurerm_resource_group"));
    Ok(())
}
