//! The resource and the data source `azuredevops_feed`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Area, Client, Route, malformed, unless_missing},
    fields::NAME,
    graph::subject::needed,
    rest::{create_unique, found, import_parts, is_named, make_once, not_found, path_of},
};

const FEEDS: Route = Route::new("{project_id?}/_apis/packaging/feeds", 1).in_area(Area::FEEDS);
const RECYCLE_BIN: Route = Route::new("{project_id?}/_apis/packaging/feedrecyclebin", 1).in_area(Area::FEEDS);
const IMPORT_FORM: &str = "[PROJECT/]NAME-OR-ID";

pub(super) fn resource() -> Resource<Client> {
    let features = Block::new([
        boolean("permanent_delete").default(false).doc("Whether a destroy also removes it from the recycle bin."),
        boolean("restore").default(false).doc("Whether a create restores a feed of this name from the recycle bin."),
    ]);
    let fields = Block::new([
        string("name").required().replaces().format(&NAME).doc("The feed's name."),
        super::scope(),
        blocks("features", features).local().doc("How the recycle bin is used. Only the first block counts."),
    ]);
    Resource::new("A feed of packages.", fields, Feed)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .replacing_loses("its packages")
        .import_id(|state| path_of(state, &["project_id", "id"]))
        .import_form(IMPORT_FORM)
        .tried_with("project_id", super::A_PROJECT)
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        string("name").optional_computed().format(&NAME).doc("The feed's name."),
        string("feed_id").optional_computed().format(&format::UUID).at("id").doc("The feed's ID."),
        super::scope(),
    ]);
    DataSource::new("Finds a feed.", fields.exactly_one_of(&["name", "feed_id"]), Feed)
        .tried_with("name", "${azuredevops_feed.name}")
        .tried_with("project_id", super::A_PROJECT)
}

async fn find(client: &Client, values: &Value, name_or_id: &str) -> Result<Option<Json>> {
    Ok(client.find(&FEEDS.of(values)?.join(name_or_id)?).await?.filter(|feed| feed.text("deletedDate").is_none()))
}

async fn id_of(client: &Client, values: &Value, name: &str) -> Result<Option<String>> {
    find(client, values, name).await?.map(|feed| needed(&feed, "id").map(str::to_owned)).transpose()
}

/// Takes the feed with this name out of the recycle bin, if it is there, and returns its ID.
async fn restore(client: &Client, values: &Value, name: &str) -> Result<Option<String>> {
    let bin = RECYCLE_BIN.of(values)?;
    // The organization's bin may show its projects' feeds too.
    let is_in_scope = |feed: &Json| values.has("project_id") || feed.text("project.id").is_none();
    let deleted = client.list(&bin).await?.into_iter().find(|feed| is_named(feed, name) && is_in_scope(feed));
    let Some(deleted) = deleted else { return Ok(None) };
    let id = deleted.text("id").ok_or_else(|| malformed(bin.path(), "the feed's ID"))?;
    let (item, patch) = (bin.join(id)?, json!([{"op": "replace", "path": "/isDeleted", "value": false}]));
    let write = || async { client.json_patch(&item, &patch).await.map(|_| id.to_owned()) };
    make_once("the feed back", true, write, || id_of(client, values, id)).await.map(Some)
}

struct Feed;

#[async_trait]
impl Lifecycle<Client> for Feed {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (values, name) = (call.values(), call.required("name")?);
        let restored = if values.flag("features.0.restore") { restore(client, values, name).await? } else { None };
        let id = match restored {
            Some(id) => id,
            None => {
                let (what, request) = (format!("the feed {name:?}"), (&FEEDS.of(values)?, &call.body()?));
                let id_in = |feed: &Json| Ok(feed.text("id").map(str::to_owned));
                create_unique(client, &what, request, || id_of(client, values, name), id_in).await?
            }
        };
        call.created(id);
        Ok(json!({}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(feed) = find(client, call.values(), call.id()?).await? else { return Ok(None) };
        // Upstream keeps the name by which a feed was imported as its ID.
        if let Some(id) = feed.text("id") {
            call.set("id", id);
        }
        Ok(Some(feed))
    }

    /// Every argument replaces the feed, or steers the provider alone.
    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Ok(json!({}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&FEEDS.of(call.values())?.join(call.id()?)?).await)?;
        if call.values().flag("features.0.permanent_delete") {
            let purged = client.delete(&RECYCLE_BIN.of(call.values())?.join(call.id()?)?).await;
            unless_missing(purged).map_err(|mut error| {
                error.detail.push_str(" The feed is in the recycle bin. Delete it there to free its name.");
                error
            })?;
        }
        Ok(())
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[&["id"], &["project_id", "id"]], IMPORT_FORM).await
    }
}

#[async_trait]
impl Lookup<Client> for Feed {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let wanted = call.text("feed_id").map_or_else(|| call.required("name"), Ok)?;
        let feed = find(client, call.values(), wanted).await?.ok_or_else(|| not_found("feed", wanted))?;
        found(call, feed)
    }
}
