//! Branches and tags of the repository that `repository_id` names.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Method, Refusal, Route, malformed, unless_missing},
    graph::subject::says,
};

const REFS: Route = Route::new("_apis/git/repositories/{repository_id}/refs", 1);
const ALL_REPOSITORIES: Route = Route::new("_apis/git/repositories", 1);
const DISABLED: &str = "The repository is disabled";

pub(super) const BRANCHES: &str = "refs/heads/";
pub(super) const TAGS: &str = "refs/tags/";
pub(super) const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

pub(super) fn repository_id() -> Field {
    string("repository_id")
        .required()
        .replaces()
        .format(&format::UUID)
        .unmapped()
        .refers_to("azuredevops_git_repository", "id")
        .doc("The repository's ID.")
}

pub(super) fn short<'a>(prefix: &str, name: &'a str) -> &'a str {
    name.strip_prefix(prefix).unwrap_or(name)
}

pub(super) fn full(prefix: &str, name: &str) -> String {
    format!("{prefix}{}", short(prefix, name))
}

/// What the service says of a ref.
pub(super) enum Tip {
    At(String),
    /// The ref or its repository is gone.
    Gone,
    /// The repository is disabled, and shows nothing of what it holds.
    Hidden,
}

/// Looks for the ref with this full name.
pub(super) async fn look(client: &Client, values: &Value, name: &str) -> Result<Tip> {
    let address = REFS.of(values)?.query("filter", short("refs/", name)).query("peelTags", "true");
    let Some(listed) = unless_missing(client.list(&address).await)? else {
        return Ok(if is_disabled(client, values).await? { Tip::Hidden } else { Tip::Gone });
    };
    if listed.iter().any(|found| found.text("name").is_none()) {
        return Err(malformed(address.path(), "each ref's name"));
    }
    // The filter is a prefix.
    let Some(found) = listed.iter().find(|found| found.text("name") == Some(name)) else { return Ok(Tip::Gone) };
    let commit = found.text("peeledObjectId").or(found.text("objectId"));
    commit.map(|commit| Tip::At(commit.to_owned())).ok_or_else(|| malformed(address.path(), "the ref's commit"))
}

/// A disabled repository answers as a deleted one does, but is listed.
async fn is_disabled(client: &Client, values: &Value) -> Result<bool> {
    let id = values.text("repository_id").unwrap_or_default();
    let listed = unless_missing(client.list(&ALL_REPOSITORIES.fixed()?.query("includeHidden", "true")).await)?;
    Ok(listed.iter().flatten().any(|repository| says(repository, "id", id) && repository.flag("isDisabled")))
}

fn disabled() -> Error {
    let detail = "Its files and branches can be neither read nor changed. Enable it first. \
                  To give one up as it is, remove it from the state.";
    Error::new(DISABLED, detail).at("repository_id")
}

/// The commit of a ref that a write depends on; `None` if it or its repository is gone.
pub(super) async fn tip(client: &Client, values: &Value, name: &str) -> Result<Option<String>> {
    match look(client, values, name).await? {
        Tip::At(commit) => Ok(Some(commit)),
        Tip::Gone => Ok(None),
        Tip::Hidden => Err(disabled()),
    }
}

/// The result of a read in a disabled repository: a document that says nothing, so that the state stays.
pub(super) fn unseen(call: &mut Call) -> Result<Option<Json>> {
    if call.is_import() {
        return Err(disabled());
    }
    let id = call.required("repository_id")?;
    let detail = format!("The files and branches of {id} keep their state. To see changes, enable the repository.");
    call.warn(DISABLED, detail);
    Ok(Some(json!({})))
}

/// Asks to move a ref that is at `old`, and returns the service's reason if it declines.
pub(super) async fn point(
    client: &Client,
    values: &Value,
    name: &str,
    [old, new]: [&str; 2],
) -> Result<Option<Error>, Refusal> {
    let update = json!([{"name": name, "oldObjectId": old, "newObjectId": new}]);
    let reply = client.send(Method::POST, &REFS.of(values)?, &update).await?;
    let result = reply.at("value[0]");
    let reason = result.text("customMessage").or(result.text("updateStatus")).unwrap_or("no reason");
    let detail = format!("{name} was not changed. The service said: {reason}");
    Ok((!result.flag("success")).then(|| Error::new("Azure DevOps refused the change", detail)))
}

/// The queue for writes to one branch.
pub(super) fn queue(call: &Call, name: &str) -> Result<[String; 1]> {
    Ok([format!("{name} of {}", call.required("repository_id")?)])
}
