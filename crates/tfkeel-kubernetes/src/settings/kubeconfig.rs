//! Choosing a cluster and a user from the kubeconfig files that the settings name, and from no others.

use std::path::{Path, PathBuf};

use kube_client::config::{AuthInfo, Cluster, Kubeconfig, KubeconfigError};
use tfkeel_sdk::{Error, Result, Settings};

/// The chosen entries; `None` if the settings name no file.
pub(super) fn choose(settings: &Settings) -> Result<Option<(Cluster, AuthInfo)>> {
    let paths = paths(settings);
    if paths.is_empty() {
        return Ok(None);
    }
    // As in kubectl, some files of a list may be missing.
    let some_exist = paths.iter().any(|path| path.exists());
    let files = paths.iter().filter(|path| !some_exist || path.exists()).map(|path| read(path));
    let files = files.collect::<Result<Vec<_>>>()?;

    let current = files.iter().find_map(|file| file.current_context.as_deref().filter(|name| !name.is_empty()));
    let contexts = files.iter().flat_map(|file| &file.contexts).map(|named| (&named.name, &named.context));
    let context = find("context", "config_context", settings.values.text("config_context").or(current), contexts)?;

    let clusters = files.iter().flat_map(|file| &file.clusters).map(|named| (&named.name, &named.cluster));
    let name = settings.values.text("config_context_cluster").or(Some(&context.cluster));
    let cluster = find("cluster", "config_context_cluster", name, clusters)?;

    let users = files.iter().flat_map(|file| &file.auth_infos).map(|named| (&named.name, &named.auth_info));
    let user = match settings.values.text("config_context_auth_info") {
        // A context may name a user whose credentials the settings give instead.
        None => find("user", "", context.user.as_deref(), users).unwrap_or_default(),
        name => find("user", "config_context_auth_info", name, users)?,
    };
    Ok(Some((cluster, user)))
}

fn paths(Settings { values, surroundings, .. }: &Settings) -> Vec<PathBuf> {
    let configured = values.text("config_path").into_iter().chain(values.texts("config_paths"));
    let mut paths: Vec<_> = configured.filter(|path| !path.is_empty()).map(PathBuf::from).collect();
    if paths.is_empty() {
        paths.extend(surroundings.variable("KUBE_CONFIG_PATH").map(PathBuf::from));
    }
    if paths.is_empty() {
        let listed = surroundings.variable("KUBE_CONFIG_PATHS").into_iter().flat_map(std::env::split_paths);
        paths.extend(listed.filter(|path| !path.as_os_str().is_empty()));
    }
    let home = surroundings.variable("HOME").or(surroundings.variable("USERPROFILE"));
    let expand = |path: PathBuf| match (home, path.strip_prefix("~")) {
        (Some(home), Ok(rest)) => Path::new(home).join(rest),
        _ => path,
    };
    paths.into_iter().map(expand).collect()
}

fn read(path: &Path) -> Result<Kubeconfig> {
    Kubeconfig::read_from(path).map_err(|error| {
        let problem = match error {
            KubeconfigError::ReadConfig(cause, _) => format!("cannot be read: {cause}. Check `config_path`"),
            // The parser's own message quotes the file, and so its credentials.
            KubeconfigError::Parse(cause) => {
                let place = cause.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
                format!("is not a valid kubeconfig{}. Correct it, or save it again", place.unwrap_or_default())
            }
            other => format!("is not a valid kubeconfig: {other}"),
        };
        Error::new("Cannot read the kubeconfig", format!("{} {problem}.", path.display()))
    })
}

/// The first entry called `name`; an empty one if there is no name.
fn find<'a, T: Clone + Default + 'a>(
    what: &str,
    setting: &str,
    name: Option<&str>,
    entries: impl Iterator<Item = (&'a String, &'a Option<T>)> + Clone,
) -> Result<T> {
    let Some(name) = name.filter(|name| !name.is_empty()) else { return Ok(T::default()) };
    let found = entries.clone().find(|(own, _)| *own == name).map(|(_, entry)| entry.clone().unwrap_or_default());
    found.ok_or_else(|| {
        let names: Vec<_> = entries.map(|(own, _)| own).collect();
        let detail = format!("The kubeconfig has no {what} {name:?}. Set `{setting}` to one of {names:?}.");
        Error::new(format!("No such {what}"), detail)
    })
}
