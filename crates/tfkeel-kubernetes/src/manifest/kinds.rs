//! Finding a kind among those that the cluster serves, and saying what may have been meant when it is not there.

use tfkeel_sdk::prelude::*;

use crate::client::{Client, ServedKind, group_of};

/// The groups of the API server itself. Other groups under `k8s.io`, such as the Gateway API's, are definitions.
const BUILT_IN_GROUPS: [&str; 18] = [
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "events.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "internal.apiserver.k8s.io",
    "networking.k8s.io",
    "node.k8s.io",
    "rbac.authorization.k8s.io",
    "resource.k8s.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
    "storagemigration.k8s.io",
];

/// Whether no definition can add to or change this group. A definition's group must have a dot.
pub(super) fn is_built_in(api_version: &str) -> bool {
    let group = group_of(api_version);
    !group.contains('.') || BUILT_IN_GROUPS.contains(&group)
}

pub(super) async fn find(client: &Client, api_version: &str, kind: &str) -> Result<Option<ServedKind>> {
    Ok(client.kinds(api_version).await?.iter().find(|served| served.name == kind).cloned())
}

pub(super) async fn require(client: &Client, api_version: &str, kind: &str) -> Result<ServedKind> {
    match find(client, api_version, kind).await? {
        Some(served) => Ok(served),
        None => Err(Error::new("No such kind", absence(client, api_version, kind).await?)),
    }
}

/// Another version of the group that has the kind: objects outlive the version in which they were written.
pub(super) async fn find_elsewhere(
    client: &Client,
    api_version: &str,
    kind: &str,
) -> Result<Option<(String, ServedKind)>> {
    let versions = client.api_versions().await?;
    for other in versions.into_iter().filter(|other| group_of(other) == group_of(api_version)) {
        if let Some(served) = find(client, &other, kind).await? {
            return Ok(Some((other, served)));
        }
    }
    Ok(None)
}

/// Says that the kind is not served, and what is.
pub(super) async fn absence(client: &Client, api_version: &str, kind: &str) -> Result<String> {
    let siblings = client.kinds(api_version).await?;
    let hint = match find_elsewhere(client, api_version, kind).await? {
        Some((other, _)) => format!(" It serves that kind in {other}."),
        None if siblings.is_empty() => suggestion(api_version, client.api_versions().await?.iter().map(String::as_str)),
        None => suggestion(kind, siblings.iter().map(|served| served.name.as_str())),
    };
    Ok(format!("The cluster serves no kind {kind:?} in {api_version:?}.{hint}"))
}

/// A sentence that offers the nearest of `known`, if any is near.
pub(super) fn suggestion<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    let written = written.to_lowercase();
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(&written, &name.to_lowercase()), name));
    let nearest = scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, name)| format!(" Did you mean {name:?}?")).unwrap_or_default()
}
