//! `azuredevops_wiki`.
//!
//! A code wiki only shows a folder of a repository, so replacing it loses nothing. A project's wiki has a repository of
//! its own, which goes with it, and so no argument replaces that.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Method, Route, unless_missing, vanished},
    graph::subject::{needed, says},
    rest::Collection,
};

const WIKIS: Collection = Collection::at(Route::new("{project_id?}/_apis/wiki/wikis", 2));
const REPOSITORIES: Route = Route::new("{project_id?}/_apis/git/repositories", 1);

const OF_CODE: &str = "codeWiki";
const OF_PROJECT: &str = "projectWiki";
const SOURCE: [&str; 3] = ["repository_id", "mapped_path", "version"];

static NAME: Format = format::NOT_BLANK.same_if(|a, b| a.trim() == b.trim());
static FOLDER: Format =
    Format::new("a path", |_| true, &["/docs", "/guide"]).same_if(|a, b| a.trim_matches('/') == b.trim_matches('/'));

pub(super) fn resource() -> Resource<Client> {
    let moves = |field: Field| field.replaces_when(|prior, _| prior.text("type") == Some(OF_CODE));
    let source = |name| {
        let examples = SOURCE.into_iter().zip(["${azuredevops_git_repository.id}", "/docs", "main"]);
        let field = string(name).optional_computed().tried_with("type", OF_CODE);
        examples.filter(|(other, _)| *other != name).fold(field, |field, (other, value)| field.tried_with(other, value))
    };
    let fields = Block::new([
        string("name").required().format(&NAME).doc("The wiki's name."),
        moves(string("type").required())
            .one_of(&[OF_PROJECT, OF_CODE])
            .doc("`projectWiki` for the project's own, or `codeWiki` to publish a folder of a repository."),
        moves(string("project_id").optional_computed().needed())
            .format(&format::UUID)
            .refers_to("azuredevops_project", "id")
            .exempt(Law::Settles, "A project's own wiki cannot move, and replacing it would delete its pages.")
            .doc("The project's ID, which a create needs."),
        moves(source("repository_id"))
            .format(&format::UUID)
            .read_by(|wiki, held| of_source(wiki.text("repositoryId"), held, "repository_id"))
            .refers_to("azuredevops_git_repository", "id")
            .doc("The ID of a code wiki's repository."),
        moves(source("mapped_path"))
            .format(&FOLDER)
            .read_by(|wiki, held| of_source(wiki.text("mappedPath"), held, "mapped_path"))
            .doc("The folder that a code wiki shows."),
        source("version")
            .at("version.version")
            .read_by(|wiki, held| {
                let kept = branches(wiki).find(|branch| held.text("version") == Some(branch));
                of_source(kept.or(branches(wiki).next()), held, "version")
            })
            .doc("The branch that a code wiki shows."),
        string("url").computed().doc("Its URL in the REST API."),
        string("remote_url").computed().doc("Its URL for a browser."),
    ]);
    Resource::new("A wiki. Destroying a project's own deletes its pages.", fields.rule(warn_of_unused_source), Wiki)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
}

fn branches(wiki: &Json) -> impl Iterator<Item = &str> {
    wiki.items("versions").iter().filter_map(|version| version.text("version"))
}

/// The service chooses the source of a project's wiki, whatever was configured, and never changes it.
fn of_source(found: Option<&str>, held: &Value, name: &str) -> Option<Json> {
    held.text(name).filter(|_| held.text("type") == Some(OF_PROJECT)).or(found).map(Json::from)
}

fn warn_of_unused_source(wiki: &Value, report: &mut Report<'_>) {
    for name in SOURCE.into_iter().filter(|name| wiki.text("type") == Some(OF_PROJECT) && wiki.text(name).is_some()) {
        report.warning(name, "has no effect on a project's own wiki. Remove it, or make `type` `codeWiki`.");
    }
}

struct Wiki;

#[async_trait]
impl Lifecycle<Client> for Wiki {
    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let (config, prior) = (planning.config, planning.prior);
        if prior.is_null() && config.at("project_id").is_empty() {
            return Err(Error::new("Missing project_id", "A new wiki needs project_id. Set it.").at("project_id"));
        }
        let differs =
            |name: &&str| config.text(name).zip(prior.text(name)).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b));
        match ["type", "project_id"].into_iter().find(differs).filter(|_| prior.text("type") == Some(OF_PROJECT)) {
            None => Ok(()),
            Some(name) => {
                let detail = format!(
                    "{name} of a project's own wiki cannot change, and replacing the wiki would delete its pages. If \
                    you want that, give the resource another name or taint it."
                );
                Err(Error::new("The wiki cannot move", detail).at(name))
            }
        }
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut body = call.body()?;
        let wikis = if call.text("type") == Some(OF_PROJECT) {
            ["repositoryId", "mappedPath", "version"].iter().for_each(|unused| _ = body.take_at(unused));
            WIKIS.told_by(&["type"])
        } else {
            WIKIS.told_by(&["type", "repositoryId", "name"])
        };
        let (id, wiki) = wikis.create(client, call.values(), body).await?;
        call.created(id);
        Ok(wiki)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        client.find(&WIKIS.item(call.values())?).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let item = WIKIS.item(call.values())?;
        let live = client.find(&item).await?.ok_or_else(|| vanished(&item))?;
        let mut changes = Json::Null;
        if call.changed("name") {
            changes.put("name", call.required("name")?);
        }
        if let Some(new) = call.text("version").filter(|_| call.changed("version") && says(&live, "type", OF_CODE)) {
            // Others may have published further branches.
            let others =
                branches(&live).filter(|branch| *branch != new && Some(*branch) != call.prior().text("version"));
            changes.put("versions", Json::from_iter([new].into_iter().chain(others).map(|it| json!({"version": it}))));
        }
        if changes.is_null() { Ok(live) } else { Ok(client.send(Method::PATCH, &item, &changes).await?) }
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let item = WIKIS.item(call.values())?;
        let Some(live) = client.find(&item).await? else { return Ok(()) };
        let target = match says(&live, "type", OF_PROJECT) {
            true => REPOSITORIES.of(call.values())?.join(needed(&live, "repositoryId")?)?,
            false => item,
        };
        unless_missing(client.delete(&target).await).map(drop)
    }
}
