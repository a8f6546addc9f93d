//! The data source `azurerm_kubernetes_service_versions`.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use crate::{
    Client,
    arm::{fields, id, ids},
};

/// The last api-version with `orchestrators`. Its successor has no default patch release.
const VERSION: &str = "2019-08-01";
/// What upstream gives when no version matches.
const NONE: &str = "0.0.0";

pub fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        fields::location()
            .unmapped()
            .exempt(Law::TextStaysText, "Spaces in a location mean nothing, and are left out of the route."),
        string("version_prefix").unmapped().example("1.33").doc("Only versions that start with this."),
        boolean("include_preview").default(true).unmapped().doc("Whether versions in preview count."),
        string_list("versions").computed().doc("The versions, in Azure's order."),
        string("latest_version").computed().doc("The highest of them; `0.0.0` if there is none."),
        string("default_version").computed().doc("The one that Azure recommends; `0.0.0` if it is not among them."),
    ]);
    DataSource::new("The versions of Kubernetes that AKS offers in a region.", fields, Versions)
}

struct Versions;

#[async_trait]
impl Lookup<Client> for Versions {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let service = ids::SUBSCRIPTION.build(&[client.subscription_id()])? + "/providers/Microsoft.ContainerService";
        let region = id::child(&service, "locations", &fields::squeezed(call.required("location")?))?;
        let mut request = client.request(Method::GET, &format!("{region}/orchestrators"), VERSION)?;
        request.url.query_pairs_mut().append_pair("resource-type", "managedClusters");
        let listing = client.find(request).await?.ok_or_else(|| {
            Error::new("No such region", format!("Azure has no {region}. Check the location.")).at("location")
        })?;
        call.set("location", id::name(&region));
        call.set("id", region);

        let (prefix, with_previews) = (call.text("version_prefix").unwrap_or_default(), call.flag("include_preview"));
        let offered = listing.items("properties.orchestrators").iter().filter(|offer| {
            offer.text("orchestratorType").is_some_and(|kind| kind.eq_ignore_ascii_case("Kubernetes"))
                && (with_previews || !offer.flag("isPreview"))
        });
        let versions: Vec<(&str, bool)> = offered
            .filter_map(|offer| Some((offer.text("orchestratorVersion")?, offer.flag("default"))))
            .filter(|(version, _)| version.starts_with(prefix))
            .collect();
        let all = || versions.iter().map(|(version, _)| *version);
        let defaults = versions.iter().filter_map(|(version, is_default)| is_default.then_some(*version));
        Ok(
            json!({"versions": Vec::from_iter(all()), "latestVersion": highest(all()), "defaultVersion": highest(defaults)}),
        )
    }
}

fn highest<'a>(versions: impl Iterator<Item = &'a str>) -> &'a str {
    let numbers = |version: &str| version.split('.').map(|part| part.parse::<u32>().ok()).collect::<Option<Vec<_>>>();
    versions.filter_map(|version| Some((numbers(version)?, version))).max().map_or(NONE, |(_, version)| version)
}
