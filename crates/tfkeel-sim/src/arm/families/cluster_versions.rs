//! Kubernetes versions. Any `1.MINOR` is on offer, so that the simulator does not age.

use std::fmt;

use serde_json::json;

use crate::arm::kind::Action;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

/// The version of a cluster that asks for none.
pub(super) const DEFAULT: &str = "1.33";

/// The patch release that a bare `1.MINOR` stands for.
const LATEST_PATCH: u16 = 5;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Version {
    pub minor: u16,
    patch: u16,
}

impl Version {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let numbers: Result<Vec<u16>, _> = text.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[1, minor]) => Ok(Self { minor, patch: LATEST_PATCH }),
            Ok(&[1, minor, patch]) => Ok(Self { minor, patch }),
            _ => Err(Refusal::new(400, "K8sVersionNotSupported", format!("'{text}' is not a supported version."))),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}.{}", self.minor, self.patch)
    }
}

pub(super) fn upgrade_profile(action: &mut Action) -> Answer {
    let current = Version::parse(action.resource.text("properties.currentKubernetesVersion"))?;
    let next = Version { minor: current.minor.saturating_add(1), patch: LATEST_PATCH };
    let profile = json!({
        "kubernetesVersion": current.to_string(), "osType": "Linux", "upgrades": [{"kubernetesVersion": next.to_string()}],
    });
    Ok(Reply::ok(json!({
        "id": format!("{}/upgradeprofiles/default", action.resource.text("id")),
        "name": "default",
        "type": "Microsoft.ContainerService/managedClusters/upgradeprofiles",
        "properties": {"controlPlaneProfile": profile, "agentPoolProfiles": []},
    })))
}

/// A pool may be up to three minor versions behind its control plane.
pub(super) fn available_for_pools(action: &mut Action) -> Answer {
    let current = Version::parse(action.resource.text("properties.currentKubernetesVersion"))?;
    let minors = current.minor.saturating_sub(3)..=current.minor;
    let all = minors.flat_map(|minor| (0..=current.patch.max(LATEST_PATCH)).map(move |patch| Version { minor, patch }));
    let describe = |version: Version| json!({"kubernetesVersion": version.to_string(), "default": version == current});
    Ok(Reply::ok(json!({
        "id": format!("{}/availableagentpoolversions", action.resource.text("id")),
        "name": "default",
        "properties": {"agentPoolVersions": Vec::from_iter(all.filter(|version| *version <= current).map(describe))},
    })))
}
