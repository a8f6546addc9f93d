//! Some taints of a node.
//!
//! To the server a node's taints are one value with one manager. So each write takes the whole list, with others' taints
//! in it, and it is checked here that none of those is overwritten.

use std::collections::BTreeSet;

use tfkeel_sdk::prelude::*;

use super::{
    declare, metadata,
    target::{self, Target},
};
use crate::{
    Client,
    client::{Failure, Manager},
    shared::reference,
};

const TAINTS: &str = "spec.taints";

pub fn resource() -> Resource<Client> {
    let taint = Block::new([
        reference("key").required().doc("Its key."),
        reference("value").required().doc("Its value, which may be empty."),
        string("effect")
            .required()
            .one_of(&["PreferNoSchedule", "NoSchedule", "NoExecute"])
            .doc("What becomes of pods that do not tolerate it."),
    ]);
    let fields = Block::new([
        string("id").optional_computed().local().follows(&["taint"]).doc("The ID."),
        metadata([string("name").required().example("spare-${n}").doc("The node.")]),
        blocks("taint", taint)
            .at(TAINTS)
            .required()
            .unordered()
            .key(&["key", "effect"])
            // A further taint would be someone else's, and no drift.
            .example(json!({"key": "first", "value": "one", "effect": "PreferNoSchedule"}))
            .example(json!({"key": "first", "value": "two", "effect": "PreferNoSchedule"}))
            .doc("The taints."),
    ]);
    declare("Some taints of an existing node.", fields, Taints)
}

fn node(call: &Call) -> Result<Target> {
    Target::of_core("Node", "nodes", call)
}

fn id(call: &Call) -> String {
    let taints = call.values().get("taint").items().iter().map(|taint| {
        let [key, value, effect] = ["key", "value", "effect"].map(|part| taint.text(part).unwrap_or_default());
        format!(",{key}={value}:{effect}")
    });
    call.text("metadata.name").unwrap_or_default().to_owned() + &taints.collect::<String>()
}

/// A node has one taint for each key and effect.
fn slot(taint: &Json) -> [Option<&str>; 2] {
    ["key", "effect"].map(|part| taint.text(part))
}

/// The taints that were applied. The ID tells, for in a state of upstream's `taint` holds everyone's.
fn slots(state: &Value) -> BTreeSet<[Option<&str>; 2]> {
    let taints = state.text("id").unwrap_or_default().split(',').skip(1);
    taints.map(|taint| [taint.split('=').next(), taint.rsplit(':').next()]).collect()
}

fn own_taints(call: &Call, node: &Json) -> Json {
    let held = slots(call.values());
    let own: Vec<_> = node.items(TAINTS).iter().filter(|taint| held.contains(&slot(taint))).collect();
    json!({"spec": {"taints": own}})
}

/// Puts `wanted` in place of the taints that `state` holds.
async fn write(client: &Client, call: &Call, state: &Value, wanted: &[Json]) -> Result<Option<Json>, Failure> {
    let (node, held) = (node(call)?, slots(state));
    let edit = |live: &Json, body: &mut Json| {
        let mut taints = Vec::new();
        let mut added: Vec<&Json> = wanted.iter().collect();
        for taint in live.items(TAINTS) {
            let is_ours = held.contains(&slot(taint));
            match added.iter().position(|new| slot(new) == slot(taint)).map(|position| added.remove(position)) {
                Some(new) if new.text("value") == taint.text("value") => taints.push(taint),
                Some(new) if is_ours || call.flag("force") => taints.push(new),
                Some(new) => return Err(node.conflict(&format!("The taint {} has another value.", new.at("key")))),
                None if is_ours => {}
                None => taints.push(taint),
            }
        }
        body.put(TAINTS, taints.into_iter().chain(added).cloned().collect::<Json>());
        Ok(())
    };
    node.apply(client, Manager { name: call.required("field_manager")?, force: true }, edit).await
}

async fn write_planned(client: &Client, call: &Call) -> Result<Json, Failure> {
    let (node, body) = (node(call)?, call.body()?);
    let written = write(client, call, call.prior(), body.items(TAINTS)).await?;
    Ok(own_taints(call, &written.ok_or_else(|| node.missing())?))
}

struct Taints;

#[async_trait]
impl Lifecycle<Client> for Taints {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let written = write_planned(client, call).await;
        target::recorded(call, id(call), written)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        Ok(client.get(&node(call)?.path).await?.map(|node| own_taints(call, &node)))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", id(call));
        Ok(write_planned(client, call).await?)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        Ok(write(client, call, call.values(), &[]).await.map(drop)?)
    }
}
