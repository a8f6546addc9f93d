//! Some environment variables of a workload's container.

use tfkeel_sdk::prelude::*;

use super::{
    declare, metadata,
    target::{self, Target},
};
use crate::{
    Client,
    client::{Failure, Manager},
    pod_spec::environment,
    shared::ownership,
};

const KINDS: &[&str] =
    &["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "ReplicationController", "CronJob", "Pod"];

pub fn resource() -> Resource<Client> {
    let container = |name| string(name).format(&format::NOT_BLANK).unmapped();
    let fields = Block::new([
        string("api_version").required().unmapped().replaces().example("apps/v1").doc("The workload's API version."),
        string("kind").required().unmapped().replaces().one_of_any_case(KINDS).doc("Its kind."),
        metadata([
            string("name").required().refers_to("kubernetes_deployment_v1", "metadata.name").doc("Its name."),
            string("namespace")
                .needed()
                .example("${kubernetes_deployment_v1.metadata.namespace}")
                .doc("Its namespace; `default` if unset."),
        ]),
        container("container").example("first").doc("The container."),
        container("init_container").example("setup").doc("The init container."),
        blocks("env", environment::variable())
            .required()
            .key(&["name"])
            .doc("The variables. A change restarts the pods."),
    ])
    .exactly_one_of(&["container", "init_container"]);
    declare("Some environment variables of an existing workload.", fields, Variables)
}

fn kind(state: &Value) -> &'static str {
    let spelt = state.text("kind").unwrap_or_default();
    KINDS.iter().find(|kind| kind.eq_ignore_ascii_case(spelt)).copied().unwrap_or_default()
}

/// The container that a state names, and the place of its list in the object.
fn container(state: &Value) -> (&str, String) {
    let pod = match kind(state) {
        "Pod" => "spec",
        "CronJob" => "spec.jobTemplate.spec.template.spec",
        _ => "spec.template.spec",
    };
    match state.text("init_container") {
        Some(name) => (name, format!("{pod}.initContainers")),
        None => (state.text("container").unwrap_or_default(), format!("{pod}.containers")),
    }
}

fn container_in<'a>(object: &'a Json, state: &Value) -> Option<&'a Json> {
    let (name, list) = container(state);
    object.items(&list).iter().find(|container| container.text("name") == Some(name))
}

fn is_held(variable: &Json, state: &Value) -> bool {
    state.get("env").items().iter().any(|held| held.text("name") == variable.text("name"))
}

fn variables_in<'a>(object: &'a Json, state: &Value) -> &'a [Json] {
    container_in(object, state).map(|container| container.items("env")).unwrap_or_default()
}

fn namesake<'a>(variable: &Json, others: &'a [Json]) -> Option<&'a Json> {
    others.iter().find(|other| other.text("name") == variable.text("name"))
}

/// The variables that `state` names or that its manager has, as the object has them.
fn own_variables(object: &Json, state: &Value) -> Json {
    let applied = ownership::applied_by(object, state.text("field_manager").unwrap_or_default());
    let is_own =
        |variable: &&Json| is_held(variable, state) || namesake(variable, variables_in(&applied, state)).is_some();
    json!({"env": variables_in(object, state).iter().filter(is_own).collect::<Vec<_>>()})
}

/// `variable`, with an empty value where it must displace a `live` one, which another manager would otherwise keep.
fn displacing(mut variable: Json, live: &[Json]) -> Json {
    if variable.at("value").is_null() && namesake(&variable, live).is_some_and(|old| old.text("value").is_some()) {
        variable.put("value", "");
    }
    variable
}

/// Puts `wanted` in place of the variables that `state` names, in what a manager applies.
fn exchange(body: &mut Json, state: &Value, wanted: &[Json]) {
    let (name, list) = container(state);
    let others = variables_in(body, state).iter();
    let variables: Vec<Json> = others.filter(|variable| !is_held(variable, state)).chain(wanted).cloned().collect();
    let mut own = container_in(body, state).cloned().unwrap_or_else(|| json!({"name": name}));
    own.take_at("env");
    if !variables.is_empty() {
        own.put("env", variables);
    }
    // A container that is applied by name alone would outlive its removal by its owner.
    let own = Some(own).filter(|own| *own != json!({"name": name}));
    let rest = body.items(&list).iter().filter(|container| container.text("name") != Some(name)).cloned();
    let containers: Vec<Json> = rest.chain(own).collect();
    if containers.is_empty() { super::keys::prune(body, &list) } else { body.put(&list, containers) }
}

async fn workload(client: &Client, call: &Call) -> Result<Target> {
    Target::of_kind(client, call, kind(call.values())).await
}

fn manager<'a>(call: &Call, state: &'a Value) -> Manager<'a> {
    Manager { name: state.text("field_manager").unwrap_or_default(), force: call.flag("force") }
}

/// Applies the planned variables in place of the prior ones, under the manager that `state` names.
async fn write(client: &Client, call: &Call, target: &Target, state: &Value) -> Result<Json, Failure> {
    let wanted = call.body()?;
    let edit = |live: &Json, body: &mut Json| {
        if container_in(live, call.values()).is_none() {
            let (name, list) = container(call.values());
            let detail = format!("It has no {name:?} in {list}. Correct `container` or `init_container`.");
            return Err(Error::new(format!("Cannot change {}", target.path), detail));
        }
        if !call.prior().is_null() {
            exchange(body, call.prior(), &[]);
        }
        let present = variables_in(live, call.values());
        let wanted: Vec<Json> = wanted.items("env").iter().map(|new| displacing(new.clone(), present)).collect();
        exchange(body, call.values(), &wanted);
        Ok(())
    };
    let object = target.apply(client, manager(call, state), edit).await?.ok_or_else(|| target.missing())?;
    Ok(own_variables(&object, call.values()))
}

/// Makes the manager that `state` names give up the variables of `call`.
async fn release(client: &Client, call: &Call, target: &Target, state: &Value) -> Result<()> {
    let edit = |_: &Json, body: &mut Json| {
        exchange(body, call.values(), &[]);
        Ok(())
    };
    Ok(target.apply(client, manager(call, state), edit).await.map(drop)?)
}

struct Variables;

#[async_trait]
impl Lifecycle<Client> for Variables {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let target = workload(client, call).await?;
        let written = write(client, call, &target, call.values()).await;
        target::recorded(call, target::id(call), written)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let object = client.get(&workload(client, call).await?.path).await?;
        Ok(object.map(|object| own_variables(&object, call.values())))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (call, target) = (&*call, workload(client, call).await?);
        let written = write(client, call, &target, call.prior()).await?;
        if call.changed("field_manager") {
            // The new manager shares the variables before the former gives them up, so that no pod lacks them.
            write(client, call, &target, call.values()).await?;
            release(client, call, &target, call.prior()).await?;
        }
        Ok(written)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        release(client, call, &workload(client, call).await?, call.values()).await
    }
}
