//! A persistent volume claim.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::ApiPath,
    formats,
    shared::claim,
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims").without_identity();

pub fn resource() -> Resource<Client> {
    let spec = claim::spec()
        .map_fields(|field| if field.name == "resources" { field } else { field.replaces() })
        .adjust("resources.limits", Field::replaces)
        .adjust("resources.requests", |requests| {
            // Only a bound claim can grow, so generated tests shrink it.
            let requests = requests.without_examples().example(json!({"storage": "2Gi"}));
            requests.example(json!({"storage": "1Gi"})).replaces_if(shrinks)
        });
    let fields = KIND.with([
        block("spec", spec).required().doc("What it asks for. Only the storage request can change, and only upwards."),
        boolean("wait_until_bound").default(true).local().doc("Whether a create waits until the claim has a volume."),
    ]);
    KIND.resource("A request for storage, which the cluster binds to a volume.", fields, Claim)
        .timeouts(Timeouts::minutes(5, 20, 20, 20))
        .replacing_loses("the data in its volume, unless the volume is retained")
}

pub fn data_source() -> DataSource<Client> {
    let spec = claim::spec().map_fields(|field| match field.is_required() {
        true => field.computed(),
        false => field.optional_computed(),
    });
    let spec = block("spec", spec).optional_computed().doc("What it asks for, and the volume that it has.");
    KIND.data_source("An existing claim. If there is none, `spec` is empty.", [spec])
        .tried_with("metadata.name", "${kubernetes_persistent_volume_claim_v1.metadata.name}")
}

fn shrinks(old: &Value, new: &Value) -> bool {
    old.text("storage").zip(new.text("storage")).is_some_and(|(old, new)| formats::is_less(new, old))
}

struct Claim;

#[async_trait]
impl Conduct for Claim {
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, claim: Json) -> Result<Json> {
        if !call.prior().is_null() || !call.flag("wait_until_bound") {
            return Ok(claim);
        }
        super::volume::wait_for_phase(client, path, &["Bound"]).await
    }
}
