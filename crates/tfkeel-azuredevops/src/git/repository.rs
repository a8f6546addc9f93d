//! `azuredevops_git_repository`.

use tfkeel_sdk::prelude::*;

use super::initialization::{self, has_branch};
use crate::{
    client::{Client, Method, Route, malformed, unless_missing, vanished},
    fields::{NAME, project_id},
    rest::{Collection, id_in_project, import_in_project},
};

pub(super) const REPOSITORIES: Collection =
    Collection::at(Route::new("{project_id}/_apis/git/repositories", 1)).patched().listed_with("includeHidden");

pub(super) fn resource() -> Resource<Client> {
    let named_url = |name| string(name).computed().follows(&["name"]);
    let fields = Block::new([
        project_id(),
        string("name").required().format(&NAME).doc("The repository's name."),
        initialization::field(),
        string("parent_repository_id")
            .format(&format::UUID)
            .required_when("initialization.init_type", &["Fork"])
            .tried_with("initialization.init_type", "Fork")
            .refers_to("azuredevops_git_repository", "id")
            .unmapped()
            .exempt(Law::NothingIgnored, "Only a new repository can be a fork, and a replacement would lose commits.")
            .doc("The repository to fork."),
        string("default_branch")
            .optional_computed()
            .follows(&["initialization"])
            .tried_with("initialization.init_type", "Clean")
            .example("refs/heads/main")
            .example("refs/heads/trunk")
            .doc("The default branch, such as `refs/heads/main`."),
        boolean("disabled").default(false).at("isDisabled").not_sent().doc("Whether all access to it is blocked."),
        boolean("is_fork").computed().doc("Whether it is a fork."),
        integer("size").computed().follows(&["initialization"]).doc("Its size in bytes."),
        string("url").computed().doc("Its URL in the REST API."),
        named_url("remote_url").doc("The URL for cloning over HTTPS."),
        named_url("ssh_url").doc("The URL for cloning over SSH."),
        named_url("web_url").doc("Its page."),
    ]);
    Resource::new("A Git repository.", fields, Repository)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .replacing_loses("its commits and pull requests")
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

struct Repository;

#[async_trait]
impl Lifecycle<Client> for Repository {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut body = json!({"name": call.required("name")?, "project": {"id": call.required("project_id")?}});
        let parent = initialization::parent(client, call).await?;
        if let Some(parent) = &parent {
            let reference = json!({"id": parent.at("id"), "name": parent.at("name"), "project": parent.at("project")});
            body.put("parentRepository", reference);
        }
        let (id, made) = REPOSITORIES.create(client, call.values(), body).await?;
        call.created(id);
        let item = REPOSITORIES.item(call.values())?;
        let filled = match parent.is_some_and(|parent| has_branch(&parent)) {
            true => client.poll(&item, "the fork to get its branches", has_branch).await?,
            false => initialization::fill(client, call, &item, made).await?,
        };
        configure(client, call, filled).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let found = find(client, call).await?;
        // An import may give the name.
        if let Some(id) = found.as_ref().and_then(|repository| repository.text("id")) {
            call.set("id", id);
        }
        Ok(found)
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let item = REPOSITORIES.item(call.values())?;
        let mut live = find(client, call).await?.ok_or_else(|| vanished(&item))?;
        if live.flag("isDisabled") {
            if call.flag("disabled") && call.updated(&live)? == live {
                return Ok(live);
            }
            // A disabled repository takes no other change.
            set_disabled(client, call, false).await?;
            live = client.expect(&item).await?;
        }
        if call.changed("initialization") && !has_branch(&live) && live.at("size").as_i64().unwrap_or(0) == 0 {
            live = initialization::fill(client, call, &item, live).await?;
        }
        configure(client, call, live).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let item = REPOSITORIES.item(call.values())?;
        let is_missing = unless_missing(client.delete(&item).await)?.is_none();
        if is_missing && find(client, call).await?.is_some_and(|repository| repository.flag("isDisabled")) {
            set_disabled(client, call, false).await?;
            REPOSITORIES.delete(client, call.values()).await?;
        }
        Ok(())
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_in_project(client, call).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let (config, prior) = (planning.config, planning.prior);
        let init_type = config.text("initialization.init_type");
        if prior.is_null() && init_type == Some("Uninitialized") && config.has("default_branch") {
            let detail = "default_branch is set, but an `Uninitialized` repository has no branch. Remove one of them.";
            return Err(Error::new("Invalid default_branch", detail).at("default_branch"));
        }
        let is_new_parent = planning.planned.at("parent_repository_id") != prior.at("parent_repository_id");
        let is_forking = (prior.is_null() || !planning.requires_replace.is_empty()) && init_type == Some("Fork");
        if is_new_parent && config.has("parent_repository_id") && init_type.is_some() && !is_forking {
            let detail = "parent_repository_id is used only when a repository is created with the init_type `Fork`.";
            planning.warnings.push(Diagnostic::warning("Nothing will be forked", detail).at("parent_repository_id"));
        }
        Ok(())
    }
}

/// A disabled repository reads as missing, but is listed.
pub(super) async fn find(client: &Client, call: &Call) -> Result<Option<Json>> {
    if let Some(repository) = client.find(&REPOSITORIES.item(call.values())?).await? {
        return Ok(Some(repository));
    }
    let wanted = call.id()?;
    let is_wanted = |repository: &Json| {
        ["id", "name"].iter().filter_map(|path| repository.text(path)).any(|text| (NAME.same)(text, wanted))
    };
    let listed = unless_missing(REPOSITORIES.list(client, call.values(), None).await)?.unwrap_or_default();
    let is_whole = listed.iter().all(|repository| repository.text("id").is_some());
    match listed.into_iter().find(is_wanted) {
        None if !is_whole => Err(malformed("the request for repositories", "each one's ID")),
        found => Ok(found),
    }
}

/// Brings an enabled repository in line with the plan.
async fn configure(client: &Client, call: &Call, mut live: Json) -> Result<Json> {
    let wanted = call.updated(&live)?;
    if wanted != live {
        live = REPOSITORIES.update(client, call.values(), &live, wanted).await?;
    }
    if call.flag("disabled") {
        set_disabled(client, call, true).await?;
    }
    Ok(live)
}

/// The service wants this flag alone in its request.
async fn set_disabled(client: &Client, call: &Call, disabled: bool) -> Result<()> {
    client.send(Method::PATCH, &REPOSITORIES.item(call.values())?, &json!({"isDisabled": disabled})).await?;
    Ok(())
}
