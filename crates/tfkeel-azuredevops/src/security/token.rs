//! Tokens: the names that security namespaces have for what they secure.

use tfkeel_sdk::prelude::*;

use super::namespace;
use crate::{
    client::{Address, Client, Route, malformed, unless_missing},
    graph::subject::{needed, not_found, says},
};

const NODES: Route = Route::new("{project_id}/_apis/wit/classificationnodes", 2);
const QUERIES: Route = Route::new("{project_id}/_apis/wit/queries", 2);
const DEFINITIONS: Route = Route::new("{project_id}/_apis/build/definitions", 7);
const FOLDERS: Route = Route::new("{project_id}/_apis/build/folders", 2);
const PROCESS: Route = Route::new("_apis/work/processes/{process_id}", 2);

/// A token, or the error that says that what it would name does not exist.
pub(super) type Found = Result<String>;

/// A kind of thing that has access lists.
#[derive(Clone, Copy)]
pub(super) enum Secured {
    /// Whatever `namespace_id` and `token` say.
    Any,
    Area,
    Git,
    Iteration,
    Library,
    Pipeline,
    PipelineFolder,
    Process,
    Project,
    Query,
    ServiceEndpoint,
    ServiceHook,
    Tagging,
}

impl Secured {
    pub(super) fn namespace(self, values: &Value) -> &str {
        match self {
            Self::Any => values.text("namespace_id").unwrap_or_default(),
            Self::Area => namespace::AREAS,
            Self::Git => namespace::GIT,
            Self::Iteration => namespace::ITERATIONS,
            Self::Library => namespace::LIBRARY,
            Self::Pipeline | Self::PipelineFolder => namespace::BUILD,
            Self::Process => namespace::PROCESS,
            Self::Project => namespace::PROJECT,
            Self::Query => namespace::QUERIES,
            Self::ServiceEndpoint => namespace::SERVICE_ENDPOINTS,
            Self::ServiceHook => namespace::SERVICE_HOOKS,
            Self::Tagging => namespace::TAGGING,
        }
    }

    /// The token of the thing that a resource's `values` name.
    pub(super) async fn token(self, client: &Client, values: &Value) -> Result<Found> {
        let text = |name| values.text(name).unwrap_or_default();
        let then = |separator, name| values.text(name).map(|part| format!("{separator}{part}")).unwrap_or_default();
        let project = text("project_id");
        Ok(Ok(match self {
            Self::Area => return node(client, values, "areas").await,
            Self::Iteration => return node(client, values, "iterations").await,
            Self::Pipeline => return pipeline(client, values, text("build_definition_id")).await,
            Self::PipelineFolder => return folder(client, values).await,
            Self::Process => return process(client, values).await,
            Self::Query => return query(client, values).await,
            Self::Any => text("token").to_owned(),
            Self::Git => {
                let branch = values.text("branch_name").map(branch).unwrap_or_default();
                format!("repoV2/{project}{}{branch}", then("/", "repository_id"))
            }
            Self::Library => format!("Library/{project}{}", then("/VariableGroup/", "variable_group_id")),
            Self::Project => format!("$PROJECT:vstfs:///Classification/TeamProject/{project}"),
            Self::ServiceEndpoint => format!("endpoints/{project}{}", then("/", "serviceendpoint_id")),
            Self::ServiceHook => format!("PublisherSecurity{}", then("/", "project_id")),
            Self::Tagging => then("/", "project_id"),
        }))
    }
}

fn branch(name: &str) -> String {
    let name = name.strip_prefix("refs/heads/").or(name.strip_prefix("/refs/heads/")).unwrap_or(name);
    format!("/{}", reference(&format!("refs/heads/{name}")))
}

/// A ref as tokens have it. They ignore case and refs do not, so what follows `refs/KIND` is UTF-16 in hexadecimal.
pub(super) fn reference(name: &str) -> String {
    let encoded = |part: &str| part.encode_utf16().map(|unit| format!("{:04x}", unit.swap_bytes())).collect();
    let parts =
        name.split('/').enumerate().map(|(index, part)| if index < 2 { part.to_owned() } else { encoded(part) });
    parts.collect::<Vec<_>>().join("/")
}

/// The path of a folder of pipelines as tokens have it: empty for the root, and otherwise after a slash.
pub(super) fn folder_path(path: &str) -> String {
    path.split(['\\', '/']).filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect()
}

fn steps(values: &Value) -> Vec<&str> {
    values.text("path").unwrap_or_default().trim().split('/').filter(|step| !step.is_empty()).collect()
}

fn missing(what: &str, values: &Value, name: &str) -> Result<Found> {
    Ok(Err(not_found(what, values.text(name).unwrap_or_default())))
}

/// The child of an area, iteration or query folder that has this name or ID.
fn child<'a>(parent: &'a Json, name: &str) -> Result<Option<&'a Json>> {
    let children = parent.items("children");
    if let Some(found) = children.iter().find(|child| says(child, "name", name) || says(child, "id", name)) {
        return Ok(Some(found));
    }
    let is_whole = children.iter().all(|child| child.text("name").is_some())
        && parent.text("name").is_some()
        && !(children.is_empty() && parent.flag("hasChildren"));
    if is_whole { Ok(None) } else { Err(malformed("the request for a folder", "the names of its children")) }
}

async fn node(client: &Client, values: &Value, tree: &str) -> Result<Found> {
    let steps = steps(values);
    let address = NODES.of(values)?.join(tree)?.query("$depth", &steps.len().to_string());
    let Some(root) = client.find(&address).await? else { return missing("project", values, "project_id") };
    let part = |node: &Json| needed(node, "identifier").map(|id| format!("vstfs:///Classification/Node/{id}"));
    let (mut node, mut parts) = (&root, vec![part(&root)?]);
    for step in steps {
        let Some(next) = child(node, step)? else { return missing("area or iteration at", values, "path") };
        parts.push(part(next)?);
        node = next;
    }
    Ok(Ok(parts.join(":")))
}

async fn query(client: &Client, values: &Value) -> Result<Found> {
    let mut token = format!("$/{}", values.text("project_id").unwrap_or_default());
    if values.text("path").is_none() {
        return Ok(Ok(token));
    }
    let address = |key: &str| -> Result<Address> { Ok(QUERIES.of(values)?.join(key)?.query("$depth", "1")) };
    let (mut key, mut steps) = ("Shared Queries".to_owned(), steps(values).into_iter());
    loop {
        let Some(item) = client.find(&address(&key)?).await? else { return missing("query at", values, "path") };
        token = format!("{token}/{}", needed(&item, "id")?);
        let Some(step) = steps.next() else { return Ok(Ok(token)) };
        let Some(next) = child(&item, step)? else { return missing("query at", values, "path") };
        key = needed(next, "id")?.to_owned();
    }
}

pub(super) async fn pipeline(client: &Client, values: &Value, id: &str) -> Result<Found> {
    let Some(definition) = client.find(&DEFINITIONS.of(values)?.join(id)?).await? else {
        return Ok(Err(not_found("pipeline with the ID", id)));
    };
    let project = values.text("project_id").unwrap_or_default();
    Ok(Ok(format!("{project}{}/{id}", folder_path(needed(&definition, "path")?))))
}

async fn folder(client: &Client, values: &Value) -> Result<Found> {
    let (project, wanted) =
        (values.text("project_id").unwrap_or_default(), folder_path(values.text("path").unwrap_or_default()));
    let Some(folders) = unless_missing(client.list(&FOLDERS.of(values)?).await)? else {
        return missing("project", values, "project_id");
    };
    let paths = folders.iter().map(|folder| needed(folder, "path").map(folder_path)).collect::<Result<Vec<_>>>()?;
    match paths.into_iter().chain([String::new()]).find(|path| path.to_lowercase() == wanted.to_lowercase()) {
        Some(path) => Ok(Ok(format!("{project}{path}"))),
        None => missing("folder of pipelines", values, "path"),
    }
}

async fn process(client: &Client, values: &Value) -> Result<Found> {
    let Some(process) = client.find(&PROCESS.of(values)?).await? else {
        return missing("process", values, "process_id");
    };
    let parent = process.text("parentProcessTypeId").filter(|id| !id.chars().all(|digit| matches!(digit, '0' | '-')));
    let parent = parent.map(|id| format!("{id}:")).unwrap_or_default();
    Ok(Ok(format!("$PROCESS:{parent}{}:", needed(&process, "typeId")?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_is_spelt_in_little_endian_utf16() {
        for name in ["a/\u{4e16}B", "refs/heads/a/\u{4e16}B", "/refs/heads/a/\u{4e16}B"] {
            assert_eq!(branch(name), "/refs/heads/6100/164e4200");
        }
        assert_eq!(reference("refs/tags"), "refs/tags");
        assert_eq!([folder_path("\\"), folder_path("\\a\\b\\")], ["", "/a/b"]);
    }
}
