//! `azuredevops_security_namespace_token`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::{
    namespace,
    token::{self, Secured},
};
use crate::{
    Client,
    graph::subject::{needed, not_found, says},
};

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        string("namespace_id").format(&format::UUID).unmapped().example(namespace::TAGGING).doc("The namespace's ID."),
        string("namespace_name").not_empty().unmapped().example("Tagging").doc("The namespace's name."),
        string_map("identifiers").unmapped().doc("What is secured, by `project_id`, `path` and the like."),
        boolean("return_identifier_info")
            .default(false)
            .unmapped()
            .doc("Whether to list the identifiers that the namespace takes, instead of making a token."),
        string("token").computed().doc("The token."),
        string_list("required_identifiers").computed().doc("The identifiers that must be given."),
        string_list("optional_identifiers").computed().doc("The identifiers that may be given."),
    ]);
    let fields = fields.exactly_one_of(&["namespace_id", "namespace_name"]);
    DataSource::new("A token for `azuredevops_security_permissions`.", fields, Token).timeout(Duration::from_mins(5))
}

type Names = &'static [&'static str];

/// The required and the optional identifiers of a namespace.
fn identifiers_of(id: &str) -> Result<(Names, Names)> {
    const IN_PROJECT: Names = &["project_id"];
    Ok(match id {
        namespace::GIT => (IN_PROJECT, &["repository_id", "ref_name"]),
        namespace::BUILD => (IN_PROJECT, &["path", "definition_id"]),
        namespace::AREAS | namespace::ITERATIONS | namespace::QUERIES => (IN_PROJECT, &["path"]),
        namespace::PROJECT | namespace::ANALYTICS | namespace::ANALYTICS_VIEWS => (IN_PROJECT, &[]),
        namespace::TAGGING | namespace::SERVICE_HOOKS => (&[], IN_PROJECT),
        namespace::PROCESS => (&[], &["workitem_template_id", "process_id"]),
        _ if id == namespace::SERVICE_ENDPOINTS || only_token(id).is_some() => (&[], &[]),
        _ => return Err(unsupported(id)),
    })
}

/// The token of a namespace that secures only the organization.
fn only_token(id: &str) -> Option<&'static str> {
    match id {
        namespace::AUDIT_LOG => Some("AllPermissions"),
        namespace::BUILD_ADMINISTRATION => Some("BuildPrivileges"),
        namespace::COLLECTION => Some("NAMESPACE:"),
        namespace::SERVER => Some("FrameworkGlobalSecurity"),
        namespace::VERSION_CONTROL_PRIVILEGES => Some("Global"),
        _ => None,
    }
}

fn unsupported(id: &str) -> Error {
    let detail = format!("No token can be made for the namespace {id}. Write it out, or use a role assignment.");
    Error::new("Unsupported namespace", detail)
}

fn lacking(name: &str) -> Error {
    Error::new("Missing identifier", format!("identifiers has no `{name}`. Add it.")).at("identifiers")
}

async fn token_of(client: &Client, id: &str, given: &Value) -> Result<String> {
    let project = given.text("project_id").unwrap_or_default();
    let secured = match id {
        namespace::AREAS => Secured::Area,
        namespace::ITERATIONS => Secured::Iteration,
        namespace::PROJECT => Secured::Project,
        namespace::QUERIES => Secured::Query,
        namespace::SERVICE_HOOKS => Secured::ServiceHook,
        namespace::TAGGING => Secured::Tagging,
        namespace::ANALYTICS => return Ok(format!("$/{project}")),
        namespace::ANALYTICS_VIEWS => return Ok(format!("$/Shared/{project}")),
        namespace::GIT => {
            return match (given.text("repository_id"), given.text("ref_name")) {
                (None, None) => Ok(format!("repoV2/{project}")),
                (None, Some(_)) => Err(lacking("repository_id")),
                (Some(repository), None) => Ok(format!("repoV2/{project}/{repository}")),
                (Some(repository), Some(name)) => {
                    Ok(format!("repoV2/{project}/{repository}/{}/", token::reference(name)))
                }
            };
        }
        namespace::BUILD => {
            return match (given.text("definition_id"), given.at("path").as_str().map(token::folder_path)) {
                (Some(pipeline), _) => token::pipeline(client, given, pipeline).await?,
                // Upstream ends the root's token in a slash, and another spelling would replace what uses it.
                (None, Some(path)) if path.is_empty() => Ok(format!("{project}/")),
                (None, path) => Ok(format!("{project}{}", path.unwrap_or_default())),
            };
        }
        namespace::PROCESS => {
            return match (given.text("process_id"), given.text("workitem_template_id")) {
                (None, None) => Ok("$PROCESS:".to_owned()),
                (None, Some(template)) => Ok(format!("$PROCESS:{template}:")),
                (Some(_), None) => Err(lacking("workitem_template_id")),
                (Some(process), Some(template)) => Ok(format!("$PROCESS:{process}:{template}:")),
            };
        }
        _ => return only_token(id).map(str::to_owned).ok_or_else(|| unsupported(id)),
    };
    secured.token(client, given).await?
}

struct Token;

#[async_trait]
impl Lookup<Client> for Token {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = match call.text("namespace_name") {
            None => call.required("namespace_id")?.to_lowercase(),
            Some(name) => {
                let found = namespace::all(client).await?.into_iter().find(|it| says(it, "name", name));
                let found = found.ok_or_else(|| not_found("security namespace", name).at("namespace_name"))?;
                needed(&found, "namespaceId")?.to_lowercase()
            }
        };
        let (required, optional) = identifiers_of(&id)?;
        if call.flag("return_identifier_info") {
            call.set("id", format!("ns-info-{id}"));
            call.set("required_identifiers", required.iter().copied().collect::<Value>());
            call.set("optional_identifiers", optional.iter().copied().collect::<Value>());
            return Ok(Json::Null);
        }
        let given = call.values().at("identifiers");
        if let Some(name) = required.iter().find(|name| given.text(name).is_none()) {
            return Err(lacking(name));
        }
        let token = token_of(client, &id, given).await?;
        call.set("id", format!("ns-token-{id}-{token}"));
        call.set("token", token);
        Ok(Json::Null)
    }
}
