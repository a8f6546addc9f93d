//! `azuredevops_pipeline_authorization`.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    client::{Address, Client, LAG, Method, Refusal, Route, malformed, spelling, unless_missing},
    fields::{NAME, project_id_or_name},
    rest::{claim, invalid_import_id},
};

const IN_OWN_PROJECT: Route = Route::new("{project_id}/_apis/pipelines/pipelinePermissions/{type}", 1);
const IN_OTHER_PROJECT: Route = Route::new("{pipeline_project_id}/_apis/pipelines/pipelinePermissions/{type}", 1);
const KINDS: &[&str] = &["endpoint", "queue", "variablegroup", "environment", "repository", "securefile"];

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id_or_name(),
        string("type").required().one_of(KINDS).doc("The kind of what is to be used."),
        string("resource_id")
            .required()
            .format(&NAME)
            .refers_to("azuredevops_serviceendpoint_azurecr", "id")
            .doc("The ID of what is to be used."),
        string("pipeline_project_id")
            .format(&NAME)
            .example("${azuredevops_project[1].id}")
            .doc("The project of the pipelines, if it is another one."),
        integer("pipeline_id")
            .between(1, i64::MAX)
            .refers_to("azuredevops_build_definition", "id")
            .doc("The pipeline; unset for all in the project."),
    ]);
    let fields = fields.map_fields(|field| field.replaces().unmapped());
    Resource::new("Lets pipelines use a protected resource.", fields, Authorization)
        .timeouts(Timeouts::minutes(2, 1, 2, 2))
        .exempt(Law::NothingStolen, "A grant is a flag on another object, which the service also sets by itself.")
        .exempt(Law::SparseReplies, "The service shows that a grant was revoked by leaving it out of the reply.")
}

struct Permission {
    address: Address,
    pipeline: Option<i64>,
    queue: String,
}

impl Permission {
    fn of(call: &Call) -> Result<Self> {
        let route = if call.text("pipeline_project_id").is_some() { IN_OTHER_PROJECT } else { IN_OWN_PROJECT };
        let (kind, id) = (call.required("type")?, call.required("resource_id")?);
        let id = if kind == "repository" { format!("{}.{id}", call.required("project_id")?) } else { id.to_owned() };
        Ok(Self {
            address: route.of(call.values())?.join(&id)?,
            pipeline: call.values().at("pipeline_id").as_i64().filter(|id| *id != 0),
            queue: format!("the grants on {kind} {id}"),
        })
    }

    async fn is_given(&self, client: &Client) -> Result<bool> {
        let Some(grants) = client.find(&self.address).await? else { return Ok(false) };
        if ["resource", "pipelines", "allPipelines"].iter().all(|path| grants.at(path).is_null()) {
            return Err(malformed(self.address.path(), "the resource's permissions"));
        }
        let Some(pipeline) = self.pipeline.map(|id| id.to_string()) else {
            return Ok(grants.flag("allPipelines.authorized"));
        };
        let is_ours = |grant: &&Json| spelling(grant.at("id")).as_ref() == Some(&pipeline);
        Ok(grants.items("pipelines").iter().filter(is_ours).any(|grant| *grant.at("authorized") != false))
    }

    async fn request(&self, client: &Client, authorized: bool) -> Result<Json, Refusal> {
        let body = match self.pipeline {
            Some(id) => json!({"pipelines": [{"id": id, "authorized": authorized}]}),
            None => json!({"allPipelines": {"authorized": authorized}}),
        };
        let _turn = client.locks.hold([&self.queue]).await?;
        client.send(Method::PATCH, &self.address, &body).await
    }
}

fn id(call: &Call) -> Result<String> {
    let mut id =
        format!("{}/{}/{}", call.required("project_id")?, call.required("type")?, call.required("resource_id")?);
    for name in ["pipeline_project_id", "pipeline_id"].into_iter().filter(|name| !call.values().at(name).is_zero()) {
        id.extend(spelling(&call.values().at(name).to_json()).map(|value| format!(";{name}={value}")));
    }
    Ok(id)
}

struct Authorization;

#[async_trait]
impl Lifecycle<Client> for Authorization {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (permission, id, mut backoff) = (Permission::of(call)?, id(call)?, Backoff::default());
        claim(call, id, permission.request(client, true).await)?;
        while !permission.is_given(client).await? {
            if backoff.elapsed() > LAG {
                let detail = "Check that the resource and the pipeline exist, and that you administer the resource.";
                return Err(Error::new("Azure DevOps did not grant the access", detail).at("resource_id"));
            }
            backoff.pause("the grant to show").await?;
            // The service accepts, and drops, a grant on what it does not see yet.
            permission.request(client, true).await?;
        }
        Ok(json!({}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        Ok(Permission::of(call)?.is_given(client).await?.then(|| json!({})))
    }

    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Ok(json!({}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(Permission::of(call)?.request(client, false).await).map(drop)
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        let invalid =
            || invalid_import_id(&given, "PROJECT-ID/TYPE/RESOURCE-ID[;pipeline_project_id=ID][;pipeline_id=N]");
        let mut parts = given.split(';');
        let path: Vec<_> = parts.next().unwrap_or_default().split('/').collect();
        let [project, kind, resource] = path.as_slice() else { return Err(invalid()) };
        call.set("project_id", *project);
        call.set("type", *KINDS.iter().find(|known| known.eq_ignore_ascii_case(kind)).ok_or_else(invalid)?);
        call.set("resource_id", *resource);
        for option in parts {
            match option.split_once('=') {
                Some((name @ "pipeline_project_id", project)) => call.set(name, project),
                Some((name @ "pipeline_id", number)) => call.set(name, number.parse::<i64>().map_err(|_| invalid())?),
                _ => return Err(invalid()),
            }
        }
        call.set("id", id(call)?);
        Ok(())
    }
}
