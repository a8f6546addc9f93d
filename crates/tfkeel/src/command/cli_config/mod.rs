//! The user's CLI configuration. It is never edited: a run that needs other settings gets a changed copy.

mod syntax;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::{Captures, Regex};

use self::syntax::{Item, Node};
use super::client::Flavour;
use super::files;
use crate::PROVIDERS;

const INSTALLATION: &str = "provider_installation";
const OVERRIDES: &str = "dev_overrides";

/// All the files that the client reads, merged.
#[derive(Clone, Default)]
pub struct CliConfig {
    /// Everything but `provider_installation`: credentials, above all.
    settings: Vec<Item>,
    /// The file that has a `provider_installation` block, and what is in that block.
    installation: Option<(PathBuf, Vec<Item>)>,
}

impl CliConfig {
    pub fn load(flavour: Flavour, folder: &Path) -> Result<Self> {
        let mut config = Self::default();
        for file in locations(flavour).into_iter().map(|file| folder.join(file)).filter(|file| file.is_file()) {
            let text = files::read(&file)?.unwrap_or_default();
            config.add(&file, &text).with_context(|| format!("could not read {}", file.display()))?;
        }
        Ok(config)
    }

    fn add(&mut self, file: &Path, text: &str) -> Result<()> {
        for item in syntax::parse(files::without_byte_order_mark(text))? {
            if item.name == INSTALLATION {
                self.installation = Some((file.to_owned(), item.value.items().to_vec()));
            } else if matches!(item.value, Node::Block(_)) || self.settings.iter().all(|it| it.name != item.name) {
                self.settings.push(item);
            }
        }
        Ok(())
    }

    /// The file with a `provider_installation` block, under which the client ignores the mirror in a project.
    pub fn explicit_in(&self) -> Option<&Path> {
        self.installation.as_ref().map(|(file, _)| file.as_path())
    }

    pub fn plugin_cache(&self) -> Option<PathBuf> {
        variable("TF_PLUGIN_CACHE_DIR").or_else(|| {
            let setting = self.settings.iter().find(|item| item.name == "plugin_cache_dir")?.value.text()?;
            let value = |found: &Captures<'_>| env::var(found.extract::<1>().1.concat()).unwrap_or_default();
            let expanded = Regex::new(r"\$\{?(\w+)\}?").ok()?.replace_all(setting, value);
            (!expanded.is_empty()).then(|| expanded.into_owned().into())
        })
    }

    /// The folder that `dev_overrides` names for the provider `source`.
    pub fn dev_override(&self, source: &str) -> Option<PathBuf> {
        self.overrides().find(|item| names(&item.name, source))?.value.text().map(PathBuf::from)
    }

    /// Whether one of the installation methods is the project's `mirror`.
    pub fn uses_mirror(&self, folder: &Path, mirror: &Path) -> bool {
        self.methods().any(|method| is_mirror(method, folder, mirror))
    }

    /// A copy in which the providers at these addresses run from these folders. It is of no use for `init`.
    pub fn overriding(&self, folders: &[(String, PathBuf)]) -> String {
        let entry =
            |(address, folder): &(String, PathBuf)| Item::new(address, Node::Text(folder.display().to_string()));
        self.with_installation(folders.iter().map(entry).collect(), Vec::new())
    }

    /// A copy under which `init` finds upstream, even after the lines that `switch` prints were added.
    pub fn for_upstream(&self, folder: &Path, mirror: &Path) -> Option<String> {
        self.installation.as_ref()?;
        let ours = self.methods().filter(|method| is_mirror(method, folder, mirror));
        let included = ours.filter_map(|method| method.value.get("include")).flat_map(Node::elements);
        let is_absent = |address: &str| is_served(address) && !address.contains('*') && !mirror.join(address).exists();
        let absent: Vec<_> = included.filter(|pattern| pattern.text().is_some_and(is_absent)).collect();
        let lift = |item: &Item| match &item.value {
            Node::List(patterns) if item.name == "exclude" => {
                Item::new("exclude", Node::List(patterns.iter().filter(|it| !absent.contains(it)).cloned().collect()))
            }
            _ => item.clone(),
        };
        let usable = self.methods().filter(|method| mirror.exists() || !is_mirror(method, folder, mirror));
        let lifted =
            |method: &Item| Item::new(&method.name, Node::Block(method.value.items().iter().map(lift).collect()));
        Some(self.with_installation(Vec::new(), usable.map(lifted).collect()))
    }

    fn with_installation(&self, mut overrides: Vec<Item>, mut methods: Vec<Item>) -> String {
        overrides.extend(self.overrides().filter(|item| !is_served(&item.name)).cloned());
        if !overrides.is_empty() {
            methods.insert(0, Item::new(OVERRIDES, Node::Block(overrides)));
        }
        self.settings.iter().chain([&Item::new(INSTALLATION, Node::Block(methods))]).map(Item::to_string).collect()
    }

    fn methods(&self) -> impl Iterator<Item = &Item> {
        self.installation.iter().flat_map(|(_, items)| items).filter(|item| item.name != OVERRIDES)
    }

    fn overrides(&self) -> impl Iterator<Item = &Item> {
        let blocks = self.installation.iter().flat_map(|(_, items)| items).filter(|item| item.name == OVERRIDES);
        blocks.flat_map(|block| block.value.items())
    }
}

/// Whether `address`, with or without a host, is that of the provider `source`.
pub fn names(address: &str, source: &str) -> bool {
    address.to_lowercase().strip_suffix(source).is_some_and(|host| host.is_empty() || host.ends_with('/'))
}

fn is_served(address: &str) -> bool {
    PROVIDERS.iter().any(|served| names(address, served.source))
}

fn is_mirror(method: &Item, folder: &Path, mirror: &Path) -> bool {
    let path = method.value.get("path").and_then(Node::text);
    method.name == "filesystem_mirror" && path.is_some_and(|path| files::is_same(&folder.join(path), mirror))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The files that the client reads, in its order.
fn locations(flavour: Flavour) -> Vec<PathBuf> {
    if let Some(file) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return vec![file];
    }
    let (home, [terraform, tofu, folder]) = match cfg!(windows) {
        true => (variable("APPDATA"), ["terraform.rc", "tofu.rc", "terraform.d"]),
        false => (env::home_dir(), [".terraformrc", ".tofurc", ".terraform.d"]),
    };
    let Some(home) = home else { return Vec::new() };
    let (mut mains, mut folders) = (vec![home.join(terraform)], vec![home.join(folder)]);
    if flavour == Flavour::OpenTofu {
        mains.insert(0, home.join(tofu));
        if let Some(xdg) = variable("XDG_CONFIG_HOME").filter(|_| !cfg!(windows)) {
            mains.push(xdg.join("opentofu/tofurc"));
            folders.push(xdg.join("opentofu"));
        }
    }
    let entries = folders.iter().find_map(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let is_config = |file: &PathBuf| [".tfrc", ".tfrc.json"].iter().any(|end| file.to_string_lossy().ends_with(end));
    let mut others: Vec<_> = entries.map(|entry| entry.path()).filter(is_config).collect();
    others.sort();
    mains.into_iter().find(|file| file.exists()).into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(texts: &[&str]) -> CliConfig {
        let mut config = CliConfig::default();
        texts.iter().for_each(|text| config.add(Path::new("rc"), text).unwrap());
        config
    }

    #[test]
    fn an_overriding_copy_keeps_credentials_and_the_overrides_of_other_providers() {
        let user = config(&[
            "\u{feff}provider_installation {\r\n dev_overrides {\r\n \"acme/thing\" = \"/acme\"\r\n \
             \"HashiCorp/azurerm\" = \"/theirs\"\r\n }\r\n direct {}\r\n}\r\n",
            r#"{"credentials": {"runs.example": {"token": "t"}}}"#,
        ]);
        let copy = config(&[&user.overriding(&[("host/hashicorp/azurerm".into(), "/ours".into())])]);
        assert_eq!(copy.dev_override("hashicorp/azurerm"), Some("/ours".into()));
        assert_eq!(
            copy.overrides().map(|item| &item.name).collect::<Vec<_>>(),
            ["host/hashicorp/azurerm", "acme/thing"]
        );
        assert_eq!((copy.settings.len(), &copy.settings), (1, &user.settings));
    }

    #[test]
    fn the_copy_for_upstream_lifts_only_the_exclusions_that_came_with_our_mirror() {
        let user = config(&[r#"provider_installation {
            filesystem_mirror { path = "absent/plugins" include = ["host/hashicorp/azurerm"] }
            network_mirror { url = "https://m.example/" exclude = ["host/hashicorp/azurerm", "hashicorp/kubernetes"] }
        }"#]);
        let expected = config(&[r#"provider_installation {
            network_mirror { url = "https://m.example/" exclude = ["hashicorp/kubernetes"] }
        }"#]);
        let copy = user.for_upstream(Path::new("/project"), Path::new("/project/absent/plugins")).unwrap();
        assert_eq!(config(&[&copy]).installation, expected.installation);
    }
}
