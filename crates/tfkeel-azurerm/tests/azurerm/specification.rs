//! Every type against Azure's specification, and the check itself against a small one.

use std::{env, fs, path::Path};

use tfkeel_azurerm::provider;
use tfkeel_sdk::{Json, json};
use tfkeel_testkit::specification::{self, Verdict};

#[test]
#[ignore = "needs a copy of the specification: run `cargo xtask spec DIR`"]
fn every_type_agrees_with_the_specification() {
    let folder = env::var_os("TFKEEL_SPECIFICATION").expect("TFKEEL_SPECIFICATION must name the copy");
    let types = env::var("TFKEEL_LAWS_TYPES").unwrap_or_default();
    let verdicts = specification::check(provider, Path::new(&folder), &types).unwrap();
    assert!(!verdicts.is_empty(), "no type matches {types:?}");
    assert_eq!(verdicts.iter().map(|verdict| verdict.disagreements.len()).sum::<usize>(), 0, "disagreements");
}

fn object(properties: &[(&str, usize)]) -> Json {
    let entry =
        |(name, at): &(&str, usize)| ((*name).to_owned(), json!({"type": {"$ref": format!("#/{at}")}, "flags": 0}));
    json!({"$type": "ObjectType", "properties": Json::from_iter(properties.iter().map(entry))})
}

/// The verdict on identities, by a specification that has them at `version`, with these `properties`.
fn verdict(version: &str, scope_word: &str, properties: &[(&str, usize)]) -> Verdict {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("specification-{}", std::process::id()));
    for (name, version) in [
        ("Microsoft.ManagedIdentity/userAssignedIdentities", version),
        ("Microsoft.Resources/resourceGroups", "2023-07-01"),
    ] {
        let types = json!([
            {"$type": "AnyType"},
            {"$type": "StringLiteralType", "value": "None"},
            {"$type": "StringLiteralType", "value": scope_word},
            {"$type": "UnionType", "elements": [{"$ref": "#/1"}, {"$ref": "#/2"}]},
            object(properties),
            object(&[("location", 0), ("tags", 0), ("managedBy", 0), ("properties", 4)]),
            {"$type": "ResourceType", "name": format!("{name}@{version}"), "body": {"$ref": "#/5"}},
        ]);
        let folder = copy.join("any").join(name.split('/').next().unwrap()).join(version);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("types.json"), types.to_string()).unwrap();
    }
    let verdicts = specification::check(provider, &copy, "^azurerm_user_assigned_identity$");
    fs::remove_dir_all(copy).unwrap();
    verdicts.unwrap().remove(0)
}

#[test]
fn a_wrong_path_word_or_version_is_found() {
    let all = [("isolationScope", 3), ("clientId", 0), ("principalId", 0), ("tenantId", 0)];
    let right = verdict("2024-11-30", "Regional", &all);
    assert!(right.disagreements.is_empty() && right.unchecked.is_empty() && right.paths >= all.len(), "{right}");

    for (wrong, finding) in [
        (verdict("2023-01-31", "Regional", &all), "has no version 2024-11-30"),
        (verdict("2024-11-30", "Zonal", &all), "isolation_scope: the specification has no \"Regional\""),
        (verdict("2024-11-30", "Regional", &all[..3]), "has no properties.tenantId"),
        (verdict("2024-11-30", "Regional", &all[1..]), "properties.isolationScope is not in the specification"),
    ] {
        assert!(wrong.disagreements.iter().any(|found| found.contains(finding)), "{wrong}");
    }
}
