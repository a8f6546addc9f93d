//! Which pipelines may use a resource. Authorized resources and pipeline permissions are two
//! views of the same documents, one per resource that has a grant.

use serde_json::{Value, json};

use super::context::{Context, escape, invalid, listing, required};
use super::route::{Location, Release, Route};
use super::{agents, definitions, endpoints, environments, repositories, secure_files, variable_groups};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "398c85bc-81aa-4822-947c-a194a05f0fef",
        area: "build",
        resource: "authorizedresources",
        template: "{project}/_apis/{area}/{resource}",
        release: Release::Preview(1),
        routes: &[
            Route::Project("GET build/authorizedresources", list_resources),
            Route::Project("PATCH build/authorizedresources", authorize_resources),
        ],
    },
    Location {
        id: "ea623316-1967-45eb-89ab-e9e6110cf2d6",
        area: "build",
        resource: "resources",
        template: "{project}/_apis/{area}/definitions/{definitionId}/{resource}",
        release: Release::Preview(1),
        routes: &[
            Route::Project("GET build/definitions/{}/resources", list_resources),
            Route::Project("PATCH build/definitions/{}/resources", authorize_resources),
        ],
    },
    Location {
        id: "b5b9a4a4-e6cd-4096-853c-ab7d8b0c4eb2",
        area: "pipelinePermissions",
        resource: "pipelinePermissions",
        template: "{project}/_apis/pipelines/{resource}/{resourceType}/{resourceId}",
        release: Release::Preview(1),
        routes: &[
            Route::Project("GET pipelines/pipelinePermissions/{}/{}", read_permissions),
            Route::Project("PATCH pipelines/pipelinePermissions/{}/{}", update_permissions),
        ],
    },
];

pub(super) fn path(project_id: &str, kind: &str, id: &str) -> String {
    format!("/projects/{project_id}/permissions/{}/{}", escape(kind), escape(id))
}

/// Withdraws the grants of a pipeline that is being deleted.
pub(super) fn forget_pipeline(context: &mut Context, pipeline_id: &str) {
    for mut grants in all(context) {
        grant(&mut grants, Some(&json!({"id": pipeline_id})), false);
        save(context, &grants);
    }
}

fn all(context: &Context) -> Vec<Value> {
    context.state.store.below(&context.in_project("permissions")).map(|found| found.body.clone()).collect()
}

/// The grants on a resource. Only to grant something must the resource exist.
pub(super) fn load(context: &Context, kind: &str, id: &str, granting: bool) -> Result<Value, Refusal> {
    let kind = kind.to_lowercase();
    let exists = match kind.as_str() {
        "endpoint" => endpoints::FAMILY.find_in_project(context, id).is_some(),
        "variablegroup" => variable_groups::FAMILY.find_in_project(context, id).is_some(),
        "queue" => agents::queues(context).any(|queue| queue.scalar("id") == id),
        "repository" => repositories::find(context, id.rsplit('.').next().unwrap_or(id)).is_ok(),
        "environment" => environments::FAMILY.find(context, id).is_ok(),
        "securefile" => secure_files::FAMILY.find(context, id).is_ok(),
        "agentpool" => agents::find_pool(context, id).is_ok(),
        _ => return Err(invalid(format!("'{kind}' is not a type of pipeline resource."))),
    };
    let acceptable = exists || !granting || !context.settings.check_references;
    ensure(acceptable, 404, "ResourceNotFoundException", format!("The project has no {kind} {id}."))?;
    let stored = context.state.store.get(&path(context.project_id(), &kind, id)).cloned();
    Ok(stored.unwrap_or_else(|| json!({"resource": {"type": kind, "id": id}, "pipelines": []})))
}

fn save(context: &mut Context, grants: &Value) {
    let path = path(context.project_id(), grants.text("resource.type"), grants.text("resource.id"));
    if grants.has("allPipelines") || grants.has("pipelines.0") {
        context.state.store.put(&path, grants.clone());
    } else {
        context.state.store.remove(&path);
    }
}

/// Grants or withdraws the use by one pipeline, or with `None` by all.
fn grant(grants: &mut Value, pipeline: Option<&Value>, authorized: bool) {
    let Some(pipeline) = pipeline else {
        return grants.merge(json!({"allPipelines": authorized.then(|| json!({"authorized": true}))}));
    };
    let mut pipelines = grants.items("pipelines").to_vec();
    pipelines.retain(|other| other.scalar("id") != pipeline.scalar("id"));
    pipelines.extend(authorized.then(|| json!({"id": pipeline.copy("id"), "authorized": true})));
    grants.set("pipelines", pipelines);
}

/// The definition that the route names, if it names one.
fn named_pipeline(context: &Context) -> Result<Option<Value>, Refusal> {
    context.arguments.first().map(|id| definitions::find(context, id)).transpose()
}

fn as_resource(grants: &Value) -> Value {
    json!({"type": grants.copy("resource.type"), "id": grants.copy("resource.id"), "authorized": true})
}

fn list_resources(context: &mut Context) -> Answer {
    let pipeline = named_pipeline(context)?;
    let wanted = |grants: &&Value| match &pipeline {
        Some(pipeline) => grants.items("pipelines").iter().any(|granted| granted.at("id") == pipeline.at("id")),
        None => {
            grants.flag("allPipelines.authorized")
                && context.is_listed("type", grants.text("resource.type"))
                && context.is_listed("id", grants.text("resource.id"))
        }
    };
    Ok(listing(all(context).iter().filter(wanted).map(as_resource)))
}

/// The reply lists only those resources of the request that are authorized afterwards.
fn authorize_resources(context: &mut Context) -> Answer {
    let (pipeline, body) = (named_pipeline(context)?, context.call.json()?);
    ensure(body.is_array(), 400, "ArgumentException", "The body must be a list of resources.")?;
    let mut authorized = Vec::new();
    for resource in body.items("") {
        let (id, granting) = (resource.scalar("id"), resource.flag("authorized"));
        ensure(!id.is_empty(), 400, "ArgumentNullException", "A value is needed for id.")?;
        let mut grants = load(context, required(resource, "type")?, &id, granting)?;
        grant(&mut grants, pipeline.as_ref(), granting);
        save(context, &grants);
        authorized.extend(granting.then(|| as_resource(&grants)));
    }
    Ok(listing(authorized))
}

fn read_permissions(context: &mut Context) -> Answer {
    Ok(Reply::ok(load(context, context.argument(0), context.argument(1), false)?))
}

fn update_permissions(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let granting =
        body.flag("allPipelines.authorized") || body.items("pipelines").iter().any(|change| change.flag("authorized"));
    let mut grants = load(context, context.argument(0), context.argument(1), granting)?;
    if body.has("allPipelines") {
        grant(&mut grants, None, body.flag("allPipelines.authorized"));
    }
    for change in body.items("pipelines") {
        if change.flag("authorized") && context.settings.check_references {
            definitions::find(context, &change.scalar("id"))?;
        }
        grant(&mut grants, Some(change), change.flag("authorized"));
    }
    save(context, &grants);
    Ok(Reply::ok(grants))
}
