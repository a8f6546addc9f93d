//! The reference pages are those that the declarations give, and the client accepts their examples.

use std::{collections::BTreeMap, env, fs};

use tfkeel_testkit::{Cloud, reference, tools::workspace_root};

use crate::stage;

#[test]
fn the_pages_are_current() {
    let providers = [
        ("azuredevops", reference::pages(&tfkeel_azuredevops::provider())),
        ("azurerm", reference::pages(&tfkeel_azurerm::provider())),
        ("kubernetes", reference::pages(&tfkeel_kubernetes::provider())),
    ];
    let witnesses = fs::read_to_string(workspace_root().join("docs/witnesses.md")).unwrap();
    for (name, mut pages) in providers {
        // Every kubernetes type runs against the real service.
        if name != "kubernetes" {
            reference::add_witnesses(&mut pages, name, &witnesses).unwrap();
        }
        let folder = workspace_root().join("docs/providers").join(name);
        if env::var_os("TFKEEL_WRITE_DOCS").is_some() {
            _ = fs::remove_dir_all(&folder);
            for (file, text) in pages.iter().map(|(path, text)| (folder.join(path), text)) {
                fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
            }
        }
        let files = walkdir::WalkDir::new(&folder)
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file());
        let stored: BTreeMap<String, String> = files
            .map(|file| {
                (
                    file.strip_prefix(&folder).unwrap().display().to_string(),
                    fs::read_to_string(file).unwrap().replace('\r', ""),
                )
            })
            .collect();
        let stale: Vec<&String> =
            pages.keys().chain(stored.keys()).filter(|path| pages.get(*path) != stored.get(*path)).collect();
        assert!(stale.is_empty(), "run `cargo xtask docs`, for {name}'s {stale:?}");
    }
}

#[test]
fn the_client_accepts_every_example() {
    let cloud = Cloud::start().unwrap();
    let mut project = stage::project(&cloud, "").unwrap();
    let version = project.run(&["version"]).unwrap().stdout;
    let ephemeral = version.split('.').nth(1).unwrap().parse::<u32>().unwrap() >= 11;
    let examples = [
        reference::examples(&tfkeel_azuredevops::provider(), ephemeral),
        reference::examples(&tfkeel_azurerm::provider(), ephemeral),
        reference::examples(&tfkeel_kubernetes::provider(), ephemeral),
    ];
    project.configure(&format!("provider \"azurerm\" {{\n features {{}}\n}}\n{}", examples.concat())).unwrap();
    let run = project.run(&["validate", "-no-color"]).unwrap();
    assert!(run.succeeded, "{}", run.stderr);
}
