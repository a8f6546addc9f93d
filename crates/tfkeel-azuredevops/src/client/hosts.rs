//! The organization's hosts, which alone are given credentials.

use tfkeel_azure::Url;
use tfkeel_sdk::prelude::*;

/// A part of the service that has a host of its own in the cloud. A server on premises has one host for all.
#[derive(Clone, Copy)]
pub struct Area(&'static str);

impl Area {
    /// Groups, users and memberships.
    pub const GRAPH: Self = Self("bb1e7ec9-e901-4b68-999a-de7012b920f8");
    /// Identities.
    pub const IDENTITIES: Self = Self("8a3d49b8-91f0-46ef-b33d-dda338c25db3");
    /// Licences of users and groups.
    pub const ENTITLEMENTS: Self = Self("68ddce18-2501-45f1-a17b-7931a9922690");
    /// Artifact feeds.
    pub const FEEDS: Self = Self("7ab4e64e-c4d8-4f50-ae73-5ef2e21642a5");
    /// Extensions.
    pub const EXTENSIONS: Self = Self("6c2b0933-3600-42ae-bf8b-93d4f7e83594");

    /// Where the service's list of `areas` puts this one.
    pub(super) fn base(self, organization: &Url, areas: &[Json]) -> Result<Url> {
        let listed = areas.iter().find(|area| area.text("id").is_some_and(|id| id.eq_ignore_ascii_case(self.0)));
        let Some(location) = listed.and_then(|area| area.text("locationUrl")) else { return Ok(organization.clone()) };
        Url::parse(location).ok().filter(|url| belongs(organization, url)).ok_or_else(|| {
            let detail = format!(
                "The service points to {location:?}, which is not a host of {organization}, so nothing was sent there. \
                Set org_service_url to the organization's public address."
            );
            Error::new("The service names another host", detail)
        })
    }
}

pub(super) fn organization(configured: Option<&str>) -> Result<Url> {
    let mut url = configured
        .and_then(|text| Url::parse(text.trim()).ok())
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.query().is_none() && url.fragment().is_none())
        .ok_or_else(|| {
            let found = if configured.is_some() { "is not the URL of an organization" } else { "is not set" };
            let detail = format!(
                "org_service_url {found}. Set it, or the variable AZDO_ORG_SERVICE_URL, to a URL such as \
                https://dev.azure.com/NAME."
            );
            Error::new("No Azure DevOps organization", detail)
        })?;
    // A clone URL has the organization as its user name. Neither call fails on an HTTP URL.
    _ = (url.set_username(""), url.set_password(None));
    Ok(url)
}

/// Whether `url` is on the configured host, or on one of the cloud's hosts for the same organization.
pub(super) fn belongs(organization: &Url, url: &Url) -> bool {
    url.origin() == organization.origin() || cloud_name(organization).is_some_and(|name| cloud_name(url) == Some(name))
}

/// The `NAME` of `https://[AREA.]dev.azure.com/NAME` or `https://NAME.[AREA.]visualstudio.com`.
fn cloud_name(url: &Url) -> Option<String> {
    let host = url.domain().filter(|_| url.scheme() == "https" && url.port().is_none())?;
    let name = match host.strip_suffix(".visualstudio.com") {
        Some(labels) => labels.split('.').next(),
        None if host == "dev.azure.com" || host.ends_with(".dev.azure.com") => url.path_segments()?.next(),
        None => None,
    };
    name.map(str::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_organizations_hosts_belong_to_it() {
        let cloud = organization(Some("https://acme@dev.azure.com/Acme/\n")).unwrap();
        assert_eq!(cloud.as_str(), "https://dev.azure.com/Acme/");
        for (url, expected) in [
            ("https://vssps.dev.azure.com/acme/", true),
            ("https://acme.vsrm.visualstudio.com/", true),
            ("https://other.vsrm.visualstudio.com/", false),
            ("http://vssps.dev.azure.com/acme/", false),
            ("https://vssps.dev.azure.com:8443/acme/", false),
            ("https://dev.azure.com.example.test/acme/", false),
            ("https://notdev.azure.com/acme/", false),
        ] {
            assert_eq!(belongs(&cloud, &url.parse().unwrap()), expected, "{url}");
        }
        let on_premises = organization(Some("https://tfs.example.test/acme")).unwrap();
        assert!(!belongs(&on_premises, &cloud));
    }
}
