//! Kubernetes versions. Any `1.MINOR` is on offer, so that the simulator does not age.

use std::fmt;

use serde_json::json;

use crate::arm::kind::Action;
use crate::arm::target::Target;
use crate::arm::{check_version, cloud};
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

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

pub(in crate::arm) fn is_listing(target: &Target) -> bool {
    target.rest.len() == 3
        && target.type_name(2).eq_ignore_ascii_case("Microsoft.ContainerService/locations/orchestrators")
}

/// Two patch releases each of the default, the one before it and the one after it, which is in preview.
pub(in crate::arm) fn list(call: &Call, target: &Target) -> Answer {
    check_version(call, &["2019-08-01"])?;
    let location = target.word(1);
    ensure(
        cloud::is_location(location),
        400,
        "NoRegisteredProviderFound",
        format!("There is no location '{location}'."),
    )?;
    let default = Version::parse(DEFAULT)?;
    let minors = default.minor.saturating_sub(1)..=default.minor.saturating_add(1);
    let all = minors.flat_map(|minor| [LATEST_PATCH - 1, LATEST_PATCH].map(|patch| Version { minor, patch }));
    let describe = |version: Version| {
        json!({
            "orchestratorType": "Kubernetes",
            "orchestratorVersion": version.to_string(),
            "default": (version == default).then_some(true),
            "isPreview": (version.minor > default.minor).then_some(true),
        })
    };
    Ok(Reply::ok(json!({
        "id": call.path,
        "name": "default",
        "type": "Microsoft.ContainerService/locations/orchestrators",
        "properties": {"orchestrators": Vec::from_iter(all.map(describe))},
    })))
}
