//! Where pipelines and releases deploy: environments with their Kubernetes resources, and deployment groups.

use serde_json::{Value, json};

use super::context::{Context, escape, required};
use super::owned::{OwnedFamily, changed, refuse_duplicate};
use super::route::{Location, Release, Route};
use super::{agents, endpoints};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "8572b1fc-2482-47fa-8f74-7e3ed53ee54b",
        area: "distributedtask",
        resource: "environments",
        template: "{project}/_apis/{area}/{resource}/{environmentId}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET distributedtask/environments", |context| FAMILY.list(context, "name")),
            Route::Project("POST distributedtask/environments", create),
            Route::Project("GET distributedtask/environments/{}", read),
            Route::Project("PATCH distributedtask/environments/{}", |context| update(context, &FAMILY)),
            Route::Project("DELETE distributedtask/environments/{}", |context| FAMILY.delete(context)),
        ],
    },
    Location {
        id: "73fba52f-15ab-42b3-a538-ce67a9223a04",
        area: "distributedtask",
        resource: "kubernetes",
        template: "{project}/_apis/{area}/environments/{environmentId}/providers/{resource}/{resourceId}",
        release: Release::Released(1),
        routes: &[
            Route::Project("POST distributedtask/environments/{}/providers/kubernetes", add_resource),
            Route::Project("GET distributedtask/environments/{}/providers/kubernetes/{}", read_resource),
            Route::Project("DELETE distributedtask/environments/{}/providers/kubernetes/{}", delete_resource),
        ],
    },
    Location {
        id: "083c4d89-ab35-45af-aa11-7cf66895c53e",
        area: "distributedtask",
        resource: "deploymentgroups",
        template: "{project}/_apis/{area}/{resource}/{deploymentGroupId}",
        release: Release::Released(1),
        routes: &[
            Route::Project("GET distributedtask/deploymentgroups", |context| GROUPS.list(context, "name")),
            Route::Project("POST distributedtask/deploymentgroups", create_group),
            Route::Project("GET distributedtask/deploymentgroups/{}", |context| {
                GROUPS.existing(context).map(Reply::ok)
            }),
            Route::Project("PATCH distributedtask/deploymentgroups/{}", |context| update(context, &GROUPS)),
            Route::Project("DELETE distributedtask/deploymentgroups/{}", |context| GROUPS.delete(context)),
        ],
    },
];

pub(super) const FAMILY: OwnedFamily =
    OwnedFamily { collection: "environments", kind: "environment", error: "Environment" };
const GROUPS: OwnedFamily =
    OwnedFamily { collection: "deploymentgroups", kind: "deploymentgroup", error: "DeploymentMachineGroup" };

fn begin(context: &mut Context, family: &OwnedFamily) -> Result<Value, Refusal> {
    let mut object = family.numbered(context);
    object.set("project.id", context.project_id());
    changed(context, object, &["name", "description"])
}

fn create(context: &mut Context) -> Answer {
    let environment = begin(context, &FAMILY)?;
    FAMILY.save_named(context, environment)
}

fn update(context: &mut Context, family: &OwnedFamily) -> Answer {
    let object = changed(context, family.existing(context)?, &["name", "description"])?;
    family.save_named(context, object)
}

fn read(context: &mut Context) -> Answer {
    let mut environment = FAMILY.existing(context)?;
    if context.call.parameter_is("expands", "resourceReferences") {
        let reference = |resource: &Value| {
            let mut reference = json!({});
            reference.inherit(resource, &["id", "name", "type", "tags"]);
            reference
        };
        environment.set("resources", context.state.store.list(&resources(context)).map(reference).collect::<Value>());
    }
    Ok(Reply::ok(environment))
}

fn resources(context: &Context) -> String {
    format!("{}/kubernetes", FAMILY.path(context, context.argument(0)))
}

fn add_resource(context: &mut Context) -> Answer {
    let environment = FAMILY.existing(context)?;
    let resource = json!({
        "id": context.state.next_number("environmentResources"),
        "type": "kubernetes",
        "tags": [],
        "environmentReference": {"id": environment.copy("id")},
    });
    let resource = changed(context, resource, &["name", "namespace", "clusterName", "tags", "serviceEndpointId"])?;
    required(&resource, "namespace")?;
    endpoints::check_reference(context, required(&resource, "serviceEndpointId")?)?;
    let collection = resources(context);
    refuse_duplicate(
        &Vec::from_iter(context.state.store.list(&collection).cloned()),
        &resource,
        "EnvironmentResource",
    )?;
    context.state.store.put(&format!("{collection}/{}", resource.scalar("id")), resource.clone());
    Ok(Reply::ok(resource))
}

fn read_resource(context: &mut Context) -> Answer {
    FAMILY.existing(context)?;
    let missing = || Refusal::new(404, "EnvironmentResourceNotFoundException", "The environment has no such resource.");
    context.find(&resources(context), context.argument(1)).map(Reply::ok).ok_or_else(missing)
}

fn delete_resource(context: &mut Context) -> Answer {
    read_resource(context)?;
    let path = format!("{}/{}", resources(context), escape(context.argument(1)));
    context.state.store.remove(&path);
    Ok(Reply::empty(204))
}

fn create_group(context: &mut Context) -> Answer {
    let mut group = begin(context, &GROUPS)?;
    let pool = match context.call.json_object()?.scalar("poolId").as_str() {
        "" | "0" => agents::private_pool(context, group.text("name"), "deployment"),
        id => agents::find_pool(context, id)?,
    };
    group.merge(json!({"pool": pool, "machineCount": 0}));
    GROUPS.save_named(context, group)
}
