//! `azuredevops_feed_retention_policy`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Area, Client, Method, Route, unless_missing},
    rest::{claim, import_parts, path_of},
};

const POLICY: Route =
    Route::new("{project_id?}/_apis/packaging/feeds/{feed_id}/retentionpolicies", 1).in_area(Area::FEEDS);
const IN_PROJECT: &[&str] = &["project_id", "feed_id"];
const IMPORT_FORM: &str = "[PROJECT/]FEED-ID";

pub(super) fn resource() -> Resource<Client> {
    let fields = super::parent().and([
        integer("count_limit").required().between(1, 5000).doc("How many versions of each package are kept."),
        integer("days_to_keep_recently_downloaded_packages")
            .required()
            .between(1, 4000)
            .doc("For how many days a download keeps a version beyond that count."),
    ]);
    Resource::new("When a feed deletes old versions of its packages.", fields, Policy)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(|state| path_of(state, IN_PROJECT))
        .import_form(IMPORT_FORM)
        .tried_with("project_id", super::A_PROJECT)
        .exempt(Law::NothingStolen, "A policy is a setting of its feed, which may have come with one.")
}

struct Policy;

#[async_trait]
impl Lifecycle<Client> for Policy {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let written = client.send(Method::PUT, &POLICY.of(call.values())?, &call.body()?).await;
        claim(call, call.required("feed_id")?.to_owned(), written)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        client.find(&POLICY.of(call.values())?).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        Ok(client.send(Method::PUT, &POLICY.of(call.values())?, &call.body()?).await?)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&POLICY.of(call.values())?).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[&["feed_id"], IN_PROJECT], IMPORT_FORM).await?;
        call.set("id", call.required("feed_id")?.to_owned());
        Ok(())
    }
}
