//! `azuredevops_wiki_page`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Address, Client, Method, Refusal, Route, malformed, spelling, unless_missing, vanished},
    fields::project_id,
    graph::subject::needed,
    rest::{already_exists, import_parts, make_once, path_of},
};

const PAGES: Route = Route::new("{project_id}/_apis/wiki/wikis/{wiki_id}/pages", 1);
const MOVES: Route = Route::new("{project_id}/_apis/wiki/wikis/{wiki_id}/pagemoves", 1);
const IMPORTED: &[&str] = &["project_id", "wiki_id", "id"];
const IMPORT_FORM: &str = "PROJECT/WIKI-ID/ID";

static PATH: Format =
    Format::new("a page's path, such as /Guide", |path| !path.is_empty(), &["/One-${n}", "/Two-${n}"])
        .same_if(|a, b| a.trim_matches('/') == b.trim_matches('/'));

pub(super) fn resource() -> Resource<Client> {
    const IS_THE_SERVICES: &str = "The service chooses it, so it can only be a condition of an update.";
    let fields = Block::new([
        // The wiki decides the project, and a replacement would also delete the pages below this one.
        project_id().updates_in_place(),
        string("wiki_id")
            .required()
            .replaces()
            .format(&format::UUID)
            .unmapped()
            .example("${azuredevops_wiki.id}")
            .doc("The wiki's ID."),
        string("path").required().format(&PATH).not_sent().doc("Where it is. A change moves it, with those below it."),
        string("content").required().doc("The text, in Markdown."),
        string("etag")
            .optional_computed()
            .changes_on_update()
            .at("eTag")
            .not_sent()
            .exempt(Law::Settles, IS_THE_SERVICES)
            .exempt(Law::NothingIgnored, IS_THE_SERVICES)
            .doc("The page's version. If it is set, only that version is overwritten."),
    ]);
    Resource::new("A page of a project's wiki. A destroy also deletes the pages below it.", fields, Page)
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
        .import_id(|state| path_of(state, IMPORTED))
        .import_form(IMPORT_FORM)
}

fn at_path(call: &Call, path: &str) -> Result<Address> {
    Ok(PAGES.of(call.values())?.query("path", path))
}

async fn fetch(client: &Client, address: Address) -> Result<Option<Json>> {
    unless_missing(client.versioned(Method::GET, &address.query("includeContent", "true"), None).await)
}

/// The resource's page, wherever it has been moved; or else the one at `path`, since a push can give it a new ID.
async fn locate(client: &Client, call: &Call, path: Option<&str>) -> Result<Option<Json>> {
    let there = match path {
        Some(path) => fetch(client, at_path(call, path)?).await?,
        None => None,
    };
    if there.as_ref().is_some_and(|page| spelling(page.at("id")).is_none_or(|id| call.text("id") == Some(&id))) {
        return Ok(there);
    }
    Ok(fetch(client, PAGES.of(call.values())?.join(call.id()?)?).await?.or(there))
}

async fn put(client: &Client, call: &Call, address: &Address) -> Result<Json, Refusal> {
    client.versioned(Method::PUT, address, Some(&call.body()?)).await
}

struct Page;

#[async_trait]
impl Lifecycle<Client> for Page {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let address = at_path(call, call.required("path")?)?;
        // Each write is a commit to one branch, and the service refuses two at once.
        let _turn = client.locks.hold([address.path()]).await?;
        if let Some(page) = fetch(client, address.clone()).await? {
            let wiki = path_of(call.values(), &["project_id", "wiki_id"]).unwrap_or_default();
            return Err(already_exists("page", &format!("{wiki}/{}", spelling(page.at("id")).unwrap_or_default())));
        }
        let write = || async {
            let page = Some(put(client, call, &address).await?).filter(|page| spelling(page.at("id")).is_some());
            page.ok_or_else(|| Refusal::unreadable(malformed(address.path(), "the page's ID")))
        };
        let page = make_once("the page", true, write, || fetch(client, address.clone())).await?;
        call.created(spelling(page.at("id")).unwrap_or_default());
        Ok(page)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let page = locate(client, call, call.text("path")).await?;
        if let Some(id) = page.as_ref().and_then(|page| spelling(page.at("id"))) {
            call.set("id", id);
        }
        Ok(page)
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let to = call.required("path")?;
        let new = at_path(call, to)?;
        let _turn = client.locks.hold([new.path()]).await?;
        // A page above it may have been moved since the plan.
        let mut live = locate(client, call, call.prior().text("path")).await?.ok_or_else(|| vanished(&new))?;
        let from = needed(&live, "path")?;
        if call.changed("path") && !(PATH.same)(from, to) {
            client.post_once(&MOVES.of(call.values())?, &json!({"path": from, "newPath": to})).await?;
            live = fetch(client, new.clone()).await?.ok_or_else(|| vanished(&new))?;
        }
        if !call.changed("content") {
            return Ok(live);
        }
        let version = call.text("etag").or(live.text("eTag")).ok_or_else(|| malformed(new.path(), "an ETag"))?;
        Ok(put(client, call, &at_path(call, needed(&live, "path")?)?.if_at_version(version)).await?)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let pages = PAGES.of(call.values())?;
        let _turn = client.locks.hold([pages.path()]).await?;
        // By now its path may be another page's.
        unless_missing(client.delete(&pages.clone().join(call.id()?)?).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[IMPORTED], IMPORT_FORM).await
    }
}
