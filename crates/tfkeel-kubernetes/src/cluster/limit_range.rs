//! A limit range. For containers the server derives missing defaults from the other amounts.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    shared::amounts,
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "LimitRange", "limitranges").without_identity();

pub fn resource() -> Resource<Client> {
    let cpu = |name, [one, two]: [&str; 2]| amounts(name).example(json!({"cpu": one})).example(json!({"cpu": two}));
    let limit = Block::new([
        // The examples are of a type that no other test makes.
        string("type")
            .needed()
            .example("example.test/one")
            .example("example.test/two")
            .doc("What is limited: `Container`, `Pod` or `PersistentVolumeClaim`."),
        cpu("min", ["0.1", "200m"]).doc("The least that one may request."),
        cpu("max", ["8", "9"]).doc("The highest limit that one may have."),
        cpu("default", ["4", "5"])
            .read_by(|limit, held| Some(without_derived(limit, "default", &["max"], held.get("default"), held)))
            .doc("The limits of a container that has none; `max` if unset."),
        cpu("default_request", ["1", "2"])
            .optional_computed()
            .read_by(|limit, held| {
                let own = held.get("default_request");
                let sources: &[&str] = if own.is_empty() || own.is_unknown() { &[] } else { &["default", "min"] };
                Some(without_derived(limit, "defaultRequest", sources, own, held))
            })
            .doc("The requests of a container that has none; `default`, or else `min`, if unset."),
        cpu("max_limit_request_ratio", ["2", "3"]).doc("How many times its request a limit may be."),
    ]);
    let spec = Block::new([blocks("limit", limit).at("limits").doc("The bounds for one type of object.")]);
    let fields = KIND.with([block("spec", spec).doc("The bounds.")]);
    KIND.resource("Bounds and defaults for each pod, container or claim in a namespace.", fields, LimitRange)
}

/// The amounts at `map`, but for those that `own` lacks and that the server copied from the first of `sources`.
fn without_derived(limit: &Json, map: &str, sources: &[&str], own: &Value, held: &Value) -> Json {
    let mut amounts = limit.at(map).clone();
    if let (Json::Object(amounts), Some("Container")) = (&mut amounts, held.text("type")) {
        let source = |resource: &str| sources.iter().find_map(|source| limit.at(source).get(resource));
        amounts.retain(|resource, amount| !own.get(resource).is_null() || source(resource) != Some(amount));
    }
    amounts
}

struct LimitRange;

impl Conduct for LimitRange {
    /// What the server derived from the former amounts must not outlive them.
    fn amend(&self, call: &Call, range: &mut Json) {
        if let (true, Ok(mut fresh)) = (call.changed("spec"), call.body()) {
            range.put("spec.limits", fresh.take_at("spec.limits"));
        }
    }
}
