//! `cargo xtask dist`: the files of a release, as a registry wants them, and a mirror that `init` accepts.

mod archive;

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use tfkeel_testkit::tools::workspace_root;

use self::archive::{Archive, Entry};
use crate::cargo;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// Upstream's namespace, the name, and the release that the native types follow.
const PROVIDERS: [(&str, &str, &str); 3] =
    [("hashicorp", "kubernetes", "3.1.0"), ("microsoft", "azuredevops", "1.16.0"), ("hashicorp", "azurerm", "4.74.0")];

#[derive(Args)]
pub struct Options {
    /// Where `release` and `mirror` go, in place of earlier ones [default: target/dist]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Pack the four binaries in FOLDER, and build nothing. Once for each platform
    #[arg(long, value_name = "OS_ARCH=FOLDER", value_parser = pair)]
    binaries: Vec<(String, String)>,
    /// The Cargo profile to build with
    #[arg(long, default_value = "release", conflicts_with = "binaries")]
    profile: String,
    /// The version that the mirror offers a provider as [default: the upstream release that it follows]
    #[arg(long = "as", value_name = "PROVIDER=VERSION", value_parser = pair)]
    versions: Vec<(String, String)>,
    /// Sign the checksums with this GPG key, as a registry requires
    #[arg(long, value_name = "KEY")]
    sign: Option<String>,
}

fn pair(text: &str) -> Result<(String, String)> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).context("it has no `=`")
}

pub fn run(options: &Options) -> Result<()> {
    for (name, _) in &options.versions {
        ensure!(PROVIDERS.iter().any(|(_, known, _)| known == name), "--as: there is no provider called {name}");
    }
    let mut platforms: BTreeMap<_, _> =
        options.binaries.iter().map(|(it, folder)| (it.clone(), folder.into())).collect();
    if platforms.is_empty() {
        platforms.insert(this_platform(), build(&options.profile)?);
    }
    let out = options.out.clone().unwrap_or_else(|| workspace_root().join("target/dist"));
    // Only a finished folder gets its name.
    fs::create_dir_all(&out).with_context(|| format!("could not make {}", out.display()))?;
    let staging = tempfile::tempdir_in(&out)?;
    assemble(staging.path(), &platforms, options)?;
    for name in ["release", "mirror"] {
        if out.join(name).exists() {
            fs::rename(out.join(name), staging.path().join(format!("old-{name}")))?;
        }
        fs::rename(staging.path().join(name), out.join(name))?;
        println!("{}", out.join(name).display());
    }
    Ok(())
}

/// In Go's words, which are the registry's.
fn this_platform() -> String {
    let architecture = ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{}_{architecture}", OS.replace("macos", "darwin"))
}

fn build(profile: &str) -> Result<PathBuf> {
    let binary = cargo::build_with("tfkeel", &["--bins", "--locked", "--profile", profile])?;
    Ok(binary.with_file_name(""))
}

fn assemble(out: &Path, platforms: &BTreeMap<String, PathBuf>, options: &Options) -> Result<()> {
    let (release, license) = (out.join("release"), workspace_root().join("LICENSE"));
    fs::create_dir(&release)?;
    let suffix = |platform: &str| if platform.starts_with("windows_") { ".exe" } else { "" };

    for (namespace, name, followed) in PROVIDERS {
        let program = format!("terraform-provider-{name}");
        let mut archives = BTreeMap::new();
        for (platform, folder) in platforms {
            let exe = suffix(platform);
            let entries = [
                Entry::program(format!("{program}_v{VERSION}{exe}"), &folder.join(format!("{program}{exe}")))?,
                Entry::text("LICENSE", fs::read(&license)?),
                // By this file `tfkeel switch` and `status` know that the package is not upstream's.
                Entry::text("tfkeel-version", format!("{VERSION}\n")),
            ];
            let path = release.join(format!("{program}_{VERSION}_{platform}.zip"));
            archives.insert(platform.as_str(), Archive::write(path, entries.into())?);
        }
        let manifest = release.join(format!("{program}_{VERSION}_manifest.json"));
        write_json(&manifest, &json!({"version": 1, "metadata": {"protocol_versions": ["6.0"]}}))?;
        let files = archives.values().map(|archive| archive.path.clone()).chain([manifest]);
        write_checksums(&release.join(format!("{program}_{VERSION}_SHA256SUMS")), files, options)?;

        let version = options.versions.iter().rfind(|(it, _)| it == name).map_or(followed, |(_, version)| version);
        for host in HOSTS {
            write_mirror(&out.join("mirror").join(host).join(namespace).join(name), &program, version, &archives)?;
        }
    }

    let mut bundles = Vec::new();
    for (platform, folder) in platforms {
        let programs =
            PROVIDERS.iter().map(|(_, name, _)| format!("terraform-provider-{name}")).chain(["tfkeel".into()]);
        let files = programs.map(|program| program + suffix(platform));
        let mut entries =
            files.map(|file| Entry::program(file.clone(), &folder.join(file))).collect::<Result<Vec<_>>>()?;
        entries.push(Entry::text("LICENSE", fs::read(&license)?));
        bundles.push(Archive::write(release.join(format!("tfkeel_{VERSION}_{platform}.zip")), entries)?.path);
    }
    write_checksums(&release.join(format!("tfkeel_{VERSION}_SHA256SUMS")), bundles, options)
}

/// One folder serves both as a network mirror and as a filesystem mirror of archives.
fn write_mirror(folder: &Path, program: &str, version: &str, archives: &BTreeMap<&str, Archive>) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut listed = BTreeMap::new();
    for (platform, archive) in archives {
        let file = format!("{program}_{version}_{platform}.zip");
        fs::copy(&archive.path, folder.join(&file)).with_context(|| format!("could not write {file}"))?;
        listed.insert(platform, json!({"url": file, "hashes": [archive.content_hash]}));
    }
    write_json(&folder.join("index.json"), &json!({"versions": {version: {}}}))?;
    write_json(&folder.join(format!("{version}.json")), &json!({"archives": listed}))
}

fn write_json(path: &Path, json: &Value) -> Result<()> {
    fs::write(path, format!("{json:#}\n")).with_context(|| format!("could not write {}", path.display()))
}

fn write_checksums(path: &Path, files: impl IntoIterator<Item = PathBuf>, options: &Options) -> Result<()> {
    let line =
        |file: PathBuf| Ok(archive::checksum_line(file.file_name().unwrap_or_default().display(), &fs::read(&file)?));
    fs::write(path, files.into_iter().map(line).collect::<Result<String>>()?)?;
    if let Some(key) = &options.sign {
        // The signature is binary, not armoured, and named FILE.sig.
        let gpg = Command::new("gpg")
            .args(["--batch", "--no-armor", "--local-user", key, "--detach-sign"])
            .arg(path)
            .status();
        ensure!(gpg.context("could not run gpg")?.success(), "gpg could not sign with the key {key}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn two_platforms_give_a_release_and_a_mirror_and_the_same_bytes_each_time() {
        let folder = tempfile::tempdir().unwrap();
        let (out, binaries) = (folder.path().join("out"), folder.path().display().to_string());
        for program in
            PROVIDERS.map(|(_, name, _)| format!("terraform-provider-{name}")).into_iter().chain(["tfkeel".into()])
        {
            fs::write(folder.path().join(&program), "linux").unwrap();
            fs::write(folder.path().join(program + ".exe"), "windows").unwrap();
        }
        let options = Options {
            out: Some(out.clone()),
            binaries: vec![("linux_amd64".into(), binaries.clone()), ("windows_amd64".into(), binaries)],
            profile: String::new(),
            versions: vec![("azurerm".into(), "3.117.1".into())],
            sign: None,
        };
        let release = |end: &str| out.join(format!("release/terraform-provider-azurerm_{VERSION}_{end}"));
        run(&options).unwrap();
        let sums = fs::read_to_string(release("SHA256SUMS")).unwrap();
        run(&options).unwrap();

        assert_eq!((sums.lines().count(), &sums), (3, &fs::read_to_string(release("SHA256SUMS")).unwrap()));
        let mut zip = zip::ZipArchive::new(File::open(release("windows_amd64.zip")).unwrap()).unwrap();
        let mode = zip.by_name(&format!("terraform-provider-azurerm_v{VERSION}.exe")).unwrap().unix_mode();
        assert_eq!(mode.map(|mode| mode & 0o777), Some(0o755));
        let mirror = out.join("mirror/registry.opentofu.org/hashicorp/azurerm");
        let listing: Value = serde_json::from_slice(&fs::read(mirror.join("3.117.1.json")).unwrap()).unwrap();
        let offered = mirror.join(listing["archives"]["linux_amd64"]["url"].as_str().unwrap());
        assert_eq!(fs::read(offered).unwrap(), fs::read(release("linux_amd64.zip")).unwrap());
        assert_eq!(fs::read_dir(&out).unwrap().count(), 2);
    }
}
