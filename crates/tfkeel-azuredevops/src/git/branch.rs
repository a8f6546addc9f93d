//! `azuredevops_git_repository_branch`.

use tfkeel_sdk::prelude::*;

use super::refs::{self, BRANCHES, NO_COMMIT, TAGS, Tip};
use crate::{
    client::{Client, unless_missing},
    rest::{already_exists, claim, invalid_import_id, not_found},
};

static SHORT_NAME: Format = Format::new(
    "a branch's name, without `refs/heads/`",
    |name| !name.is_empty() && !name.starts_with(BRANCHES),
    &["topic-${n}", "release/${n}"],
);

pub(super) fn resource() -> Resource<Client> {
    // Git does not record where a branch began, so an imported one is not replaced for learning it.
    let source = |name| string(name).unmapped().replaces_if(|old, _| !old.is_zero());
    let fields = Block::new([
        refs::repository_id(),
        string("name").required().replaces().format(&SHORT_NAME).unmapped().doc("The branch's name."),
        source("ref_branch")
            .example("master")
            .needed()
            .conflicts_with(&["ref_tag", "ref_commit_id"])
            .doc("The branch from which it starts."),
        source("ref_tag")
            .conflicts_with(&["ref_commit_id"])
            .exempt(Law::NothingIgnored, "No type makes a tag, so none is there to name.")
            .doc("The tag from which it starts."),
        source("ref_commit_id")
            .tried_with("ref_branch", Json::Null)
            .example("${azuredevops_git_repository_branch.last_commit_id}")
            .doc("The commit from which it starts."),
        string("last_commit_id").computed().doc("The commit at its tip."),
    ]);
    Resource::new("A branch of a Git repository.", fields, Branch).timeouts(Timeouts::minutes(10, 5, 10, 10))
}

fn full_name(call: &Call) -> Result<String> {
    Ok(refs::full(BRANCHES, call.required("name")?))
}

async fn start(client: &Client, call: &Call) -> Result<String> {
    let source = match ["ref_commit_id", "ref_branch", "ref_tag"].map(|name| call.text(name)) {
        [Some(commit), ..] => return Ok(commit.to_owned()),
        [_, Some(branch), _] => refs::full(BRANCHES, branch),
        [.., Some(tag)] => refs::full(TAGS, tag),
        _ => return Err(Error::new("The branch has no start", "Set ref_branch, ref_tag or ref_commit_id.")),
    };
    refs::tip(client, call.values(), &source).await?.ok_or_else(|| not_found("ref", &source))
}

struct Branch;

#[async_trait]
impl Lifecycle<Client> for Branch {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (name, id) = (full_name(call)?, format!("{}:{}", call.required("repository_id")?, call.required("name")?));
        let commit = start(client, call).await?;
        let _turn = client.locks.hold(refs::queue(call, &name)?).await?;
        if refs::tip(client, call.values(), &name).await?.is_some() {
            return Err(already_exists("branch", &id));
        }
        let asked = refs::point(client, call.values(), &name, [NO_COMMIT, &commit]).await;
        // An attempt whose reply was lost may have made it.
        if let Some(declined) = claim(call, id, asked)?
            && refs::tip(client, call.values(), &name).await?.as_ref() != Some(&commit)
        {
            call.discarded();
            return Err(declined);
        }
        Ok(json!({"lastCommitId": commit}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        match refs::look(client, call.values(), &full_name(call)?).await? {
            Tip::At(commit) => Ok(Some(json!({"lastCommitId": commit}))),
            Tip::Gone => Ok(None),
            Tip::Hidden => refs::unseen(call),
        }
    }

    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Ok(json!({}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let name = full_name(call)?;
        let _turn = client.locks.hold(refs::queue(call, &name)?).await?;
        let Some(commit) = refs::tip(client, call.values(), &name).await? else { return Ok(()) };
        match unless_missing(refs::point(client, call.values(), &name, [&commit, NO_COMMIT]).await)?.flatten() {
            Some(declined) if refs::tip(client, call.values(), &name).await?.is_some() => Err(declined),
            _ => Ok(()),
        }
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        let parts = given.split_once(':').filter(|(_, name)| (SHORT_NAME.accepts)(name));
        let (repository, name) = parts.ok_or_else(|| invalid_import_id(&given, "REPOSITORY-ID:NAME"))?;
        call.set("repository_id", repository);
        call.set("name", name);
        Ok(())
    }
}
