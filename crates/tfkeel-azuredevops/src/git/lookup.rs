//! The data sources `azuredevops_git_repository` and `azuredevops_git_repositories`.

use tfkeel_sdk::prelude::*;

use super::repository::{self, REPOSITORIES};
use crate::{
    client::{Client, Route},
    fields::{NAME, project_id},
    rest::{digest_id, found, is_named, not_found},
};

const LISTING: Route = Route::new("{project_id}/_apis/git/repositories", 1);

fn facts() -> Block {
    Block::new([
        string("default_branch").doc("The default branch."),
        boolean("disabled").at("isDisabled").doc("Whether all access to it is blocked."),
        integer("size").doc("Its size in bytes."),
        string("url").doc("Its URL in the REST API."),
        string("remote_url").doc("The URL for cloning over HTTPS."),
        string("ssh_url").doc("The URL for cloning over SSH."),
        string("web_url").doc("Its page."),
    ])
    .map_fields(Field::computed)
}

pub(super) fn one() -> DataSource<Client> {
    let fields = facts().and([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The repository's name."),
        boolean("is_fork").computed().doc("Whether it is a fork."),
    ]);
    DataSource::new("Finds a Git repository.", fields, Repository)
        .timeout(Timeouts::minutes(10, 10, 10, 10).read)
        .tried_with("name", "${azuredevops_git_repository.name}")
}

pub(super) fn many() -> DataSource<Client> {
    let repository = facts().and([
        string("id").computed().doc("The repository's ID."),
        string("name").computed().doc("Its name."),
        string("project_id").computed().at("project.id").doc("Its project's ID."),
    ]);
    let fields = Block::new([
        project_id().optional().doc("Only the repositories of this project."),
        string("name").format(&NAME).unmapped().doc("Only repositories with this name."),
        boolean("include_hidden").default(false).unmapped().doc("Whether hidden ones, such as wikis, are listed."),
        blocks("repositories", repository).computed().doc("The repositories."),
    ]);
    DataSource::new("Lists Git repositories.", fields, Repositories).timeout(Timeouts::minutes(30, 30, 30, 30).read)
}

struct Repository;

#[async_trait]
impl Lookup<Client> for Repository {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?.to_owned();
        call.set("id", name.as_str());
        let repository = repository::find(client, call).await?.ok_or_else(|| not_found("repository", &name))?;
        found(call, repository)
    }
}

struct Repositories;

#[async_trait]
impl Lookup<Client> for Repositories {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (project, name) = (call.text("project_id"), call.text("name"));
        let mut repositories = if project.and(name).is_some() {
            REPOSITORIES.list(client, call.values(), None).await?
        } else {
            let route = if project.is_some() { LISTING } else { LISTING.without_project() };
            let hidden = call.flag("include_hidden").to_string();
            client.list(&route.of(call.values())?.query("includeHidden", &hidden)).await?
        };
        repositories.retain(|repository| name.is_none_or(|name| is_named(repository, name)));
        let names = repositories.iter().filter_map(|repository| repository.text("name"));
        let parts: Vec<_> =
            project.into_iter().chain(names).chain(repositories.is_empty().then_some("empty")).collect();
        call.set("id", digest_id("gitRepos", &parts.join("-")));
        Ok(json!({"repositories": repositories}))
    }
}
