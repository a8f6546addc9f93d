//! Branches and tags of the repository that `repository_id` names.

use tfkeel_sdk::prelude::*;

use crate::client::{Client, Method, Refusal, Route, malformed, unless_missing};

const REFS: Route = Route::new("_apis/git/repositories/{repository_id}/refs", 1);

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

/// The commit of the ref with this full name; `None` if it or its repository is gone.
pub(super) async fn tip(client: &Client, values: &Value, name: &str) -> Result<Option<String>> {
    let address = REFS.of(values)?.query("filter", short("refs/", name)).query("peelTags", "true");
    let listed = unless_missing(client.list(&address).await)?.unwrap_or_default();
    if listed.iter().any(|found| found.text("name").is_none()) {
        return Err(malformed(address.path(), "each ref's name"));
    }
    // The filter is a prefix.
    let Some(found) = listed.iter().find(|found| found.text("name") == Some(name)) else { return Ok(None) };
    let commit = found.text("peeledObjectId").or(found.text("objectId"));
    commit.map(|commit| Some(commit.to_owned())).ok_or_else(|| malformed(address.path(), "the ref's commit"))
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
