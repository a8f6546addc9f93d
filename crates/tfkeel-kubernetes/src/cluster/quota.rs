//! A resource quota.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    shared::amounts,
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "ResourceQuota", "resourcequotas").without_identity();
const SCOPES: &[&str] = &[
    "PriorityClass",
    "Terminating",
    "NotTerminating",
    "BestEffort",
    "NotBestEffort",
    "CrossNamespacePodAffinity",
    "VolumeAttributesClass",
];

pub fn resource() -> Resource<Client> {
    let requirement = Block::new([
        string("scope_name").required().one_of(SCOPES).doc("The scope."),
        string("operator")
            .required()
            .one_of(&["Exists", "DoesNotExist", "In", "NotIn"])
            .doc("How it relates to `values`."),
        string_set("values").tried_with("operator", "In").doc("What it is compared with."),
    ]);
    let requirements =
        blocks("match_expression", requirement).at("matchExpressions").doc("Conditions that must all hold.");
    let spec = Block::new([
        // The examples limit nothing that another test makes.
        amounts("hard")
            .example(json!({"count/widgets.example.test": "2"}))
            .example(json!({"count/gadgets.example.test": "3000"}))
            .doc("The most of each resource, such as `pods` or `limits.cpu`."),
        string_set("scopes").one_of(SCOPES).replaces().doc("Counts only objects that are in all these scopes."),
        block("scope_selector", Block::new([requirements])).doc("Counts only objects that match."),
    ]);
    let fields = KIND.with([block("spec", spec).doc("The limits, and what they apply to.")]);
    KIND.resource("Limits on what a namespace may hold in all.", fields, Quota)
        .timeouts(Timeouts::minutes(1, 20, 1, 20))
}

struct Quota;

#[async_trait]
impl Conduct for Quota {
    /// The cluster enforces the limits in the status.
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, quota: Json) -> Result<Json> {
        if !call.changed("spec.hard") && !call.is_retry() {
            return Ok(quota);
        }
        let judge = |quota: Option<&Json>| match quota {
            Some(quota) if self.is_settled(quota) => Ok(Progress::Done(quota.clone())),
            Some(_) => Ok(Progress::Waiting("its status has other limits".to_owned())),
            None => Err(Error::new(format!("{path} is gone"), "It was deleted before it took effect. Apply again.")),
        };
        client.wait_until(path, &format!("{path} to take effect"), judge).await
    }

    fn is_settled(&self, quota: &Json) -> bool {
        quota.at("status.hard") == quota.at("spec.hard")
    }
}
