//! `azuredevops_git_repository_file`. Every write is a commit.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::refs::{self, BRANCHES, TAGS, Tip};
use crate::{
    client::{Client, LAG, Method, Refusal, Route, even_if_over, malformed},
    rest::{claim, invalid_import_id, not_found},
};

const ITEMS: Route = Route::new("_apis/git/repositories/{repository_id}/items", 1);
const COMMITS: Route = Route::new("_apis/git/repositories/{repository_id}/commits", 1);
const PUSHES: Route = Route::new("_apis/git/repositories/{repository_id}/pushes", 2);
const DEFAULT_BRANCH: &str = "refs/heads/master";

static BRANCH: Format =
    Format::new("a branch", |_| true, &[]).same_if(|a, b| refs::short(BRANCHES, a) == refs::short(BRANCHES, b));
/// A message from a heredoc ends in a line break, which Git may drop.
static MESSAGE: Format = Format::new("text", |_| true, &[]).same_if(|a, b| a.trim_end() == b.trim_end());

pub(super) fn resource() -> Resource<Client> {
    let of_commit = |name, path| string(name).optional_computed().changes_on_update().not_sent().at(path);
    let fields = Block::new([
        refs::repository_id(),
        string("file").required().replaces().unmapped().example("one.txt").example("docs/two.md").doc("Its path."),
        string("branch")
            .default(DEFAULT_BRANCH)
            .replaces()
            .format(&BRANCH)
            .unmapped()
            .example("refs/heads/${azuredevops_git_repository_branch.name}")
            .doc("The branch, which must exist."),
        string("content").required().not_sent().doc("Its text."),
        of_commit("commit_message", "commit.comment").format(&MESSAGE).doc("The message of the commit that writes it."),
        of_commit("author_name", "commit.author.name").doc("The name of the commit's author."),
        of_commit("author_email", "commit.author.email").doc("The address of the commit's author."),
        of_commit("committer_name", "commit.committer.name").doc("The committer's name."),
        of_commit("committer_email", "commit.committer.email").doc("The committer's address."),
        boolean("overwrite_on_create").default(false).local().doc("Whether a file that is there is taken over."),
    ]);
    Resource::new("A file in a Git repository.", fields, File)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_form("REPOSITORY-ID/PATH[:BRANCH]")
        .import_id(|state| Some(format!("{}:{}", state.text("id")?, state.text("branch")?)))
}

pub(super) fn data_source() -> DataSource<Client> {
    let text = |name| string(name).format(&format::NOT_BLANK).unmapped();
    let fields = Block::new([
        refs::repository_id(),
        text("file").required().example("README.md").doc("The file's path."),
        text("branch").example("master").doc("The branch to read from."),
        text("tag").doc("The tag to read from."),
        string("content").computed().doc("Its text."),
        string("last_commit_message").computed().at("commit.comment").doc("The message of its last commit."),
    ]);
    DataSource::new("Reads a file of a Git repository.", fields.exactly_one_of(&["branch", "tag"]), File)
        .timeout(Timeouts::minutes(5, 5, 5, 5).read)
}

/// The kind and the short name of the ref that the file is on.
fn version(call: &Call) -> (&'static str, &str) {
    match call.text("tag") {
        Some(tag) => ("tag", refs::short(TAGS, tag)),
        None => ("branch", refs::short(BRANCHES, call.text("branch").unwrap_or(DEFAULT_BRANCH))),
    }
}

fn branch(call: &Call) -> String {
    refs::full(BRANCHES, version(call).1)
}

async fn item(client: &Client, call: &Call) -> Result<Option<Json>> {
    let (kind, name) = version(call);
    let address = ITEMS.of(call.values())?.query("path", call.required("file")?).query("includeContent", "true");
    let address = address.query("versionDescriptor.versionType", kind).query("versionDescriptor.version", name);
    client.find(&address.query("$format", "json")).await
}

async fn with_commit(client: &Client, call: &Call, mut item: Json) -> Result<Json> {
    let id = item.text("commitId").ok_or_else(|| malformed("the request for the file", "its commit"))?;
    let commit = client.expect(&COMMITS.of(call.values())?.join(id)?).await?;
    item.put("commit", commit);
    Ok(item)
}

/// The commit that makes a `change`: `add`, `edit` or `delete`.
fn commit(call: &Call, change: &str) -> Result<Json> {
    let path = call.required("file")?;
    let mut commit = json!({"changes": [{"changeType": change, "item": {"path": path}}]});
    if change == "delete" {
        commit.put("comment", format!("Delete {path}"));
    } else {
        let usual = format!("{} {path}", if call.prior().is_null() { "Add" } else { "Update" });
        commit.put("comment", call.text("commit_message").unwrap_or(&usual));
        let content = call.text("content").unwrap_or_default();
        commit.put("changes[0].newContent", json!({"content": content, "contentType": "rawText"}));
    }
    for role in if change == "delete" { &["author"][..] } else { &["author", "committer"] } {
        let [name, email] = ["name", "email"].map(|part| call.text(&format!("{role}_{part}")));
        if name.or(email).is_some() {
            commit.put(role, json!({"name": name.unwrap_or_default(), "email": email.unwrap_or_default()}));
        }
    }
    Ok(commit)
}

/// Commits the file as planned, or with `keep` false deletes it. It starts again whenever the branch has moved on.
async fn write(client: &Client, call: &Call, keep: bool) -> Result<(), Refusal> {
    let (branch, mut backoff) = (branch(call), Backoff::default());
    let _turn = client.locks.hold(refs::queue(call, &branch)?).await?;
    loop {
        let Some(tip) = refs::tip(client, call.values(), &branch).await? else {
            return if keep { Err(not_found("branch", &branch).at("branch").into()) } else { Ok(()) };
        };
        let before = item(client, call).await?;
        let change = match (&before, keep) {
            (None, false) => return Ok(()),
            (None, true) => "add",
            (Some(_), false) => "delete",
            (Some(_), true) if call.prior().is_null() && !call.flag("overwrite_on_create") => {
                let detail = format!("{branch} has this file. Import it, or set overwrite_on_create.");
                return Err(Error::new("The file exists", detail).at("file").into());
            }
            (Some(_), true) => "edit",
        };
        let push = json!({"refUpdates": [{"name": branch, "oldObjectId": tip}], "commits": [commit(call, change)?]});
        let Err(refusal) = client.send(Method::POST, &PUSHES.of(call.values())?, &push).await else { return Ok(()) };
        if refusal.may_have_taken_effect {
            let after = even_if_over(item(client, call)).await.map_err(Refusal::unreadable)?;
            if keep && after != before && after.is_some_and(|file| file.text("content") == call.text("content")) {
                return Ok(());
            }
        }
        if !refusal.is_conflict() || !refusal.is_kind("StaleException") && backoff.elapsed() > LAG {
            return Err(refusal);
        }
        backoff.pause("others' pushes to the branch to end").await?;
    }
}

/// The file once a write shows.
async fn written(client: &Client, call: &Call) -> Result<Json> {
    let mut backoff = Backoff::default();
    loop {
        match item(client, call).await? {
            Some(file) if file.text("content") == call.text("content") || backoff.elapsed() > LAG => {
                return with_commit(client, call, file).await;
            }
            None if backoff.elapsed() > LAG => return Err(not_found("file", call.required("file")?)),
            _ => backoff.pause("the commit to show").await?,
        }
    }
}

struct File;

#[async_trait]
impl Lifecycle<Client> for File {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = format!("{}/{}", call.required("repository_id")?, call.required("file")?);
        let pushed = write(client, call, true).await;
        claim(call, id, pushed)?;
        written(client, call).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        // Asking for a file on a branch that is gone is an error of its own kind.
        match refs::look(client, call.values(), &branch(call)).await? {
            Tip::At(_) => {}
            Tip::Gone => return Ok(None),
            Tip::Hidden => return refs::unseen(call),
        }
        let Some(file) = item(client, call).await? else { return Ok(None) };
        with_commit(client, call, file).await.map(Some)
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        write(client, call, true).await?;
        written(client, call).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        Ok(write(client, call, false).await?)
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        let (id, branch) = given.split_once(':').unwrap_or((&given, DEFAULT_BRANCH));
        let (repository, file) =
            id.split_once('/').ok_or_else(|| invalid_import_id(&given, "REPOSITORY-ID/PATH[:BRANCH]"))?;
        for (name, value) in [("id", id), ("repository_id", repository), ("file", file), ("branch", branch)] {
            call.set(name, value);
        }
        Ok(())
    }
}

#[async_trait]
impl Lookup<Client> for File {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (path, (kind, name)) = (call.required("file")?, version(call));
        let file = item(client, call).await?.ok_or_else(|| not_found("file", &format!("{path} on {name}")))?;
        call.set("id", format!("{}/{path}:{kind}:{name}", call.required("repository_id")?));
        with_commit(client, call, file).await
    }
}
