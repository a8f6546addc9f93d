//! Security namespaces. Each has the same ID in every organization, and names the bits of its access lists.

use std::collections::BTreeMap;

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route, malformed},
    graph::subject::{needed, not_found},
};

pub(super) const ANALYTICS: &str = "58450c49-b02d-465a-ab12-59ae512d6531";
pub(super) const ANALYTICS_VIEWS: &str = "d34d3680-dfe5-4cc6-a949-7d9c68f73cba";
pub(super) const AREAS: &str = "83e28ad4-2d72-4ceb-97b0-c7726d5502c3";
pub(super) const AUDIT_LOG: &str = "a6cc6381-a1ca-4b36-b3c1-4e65211e82b6";
pub(super) const BUILD: &str = "33344d9c-fc72-4d6f-aba5-fa317101a7e9";
pub(super) const BUILD_ADMINISTRATION: &str = "302acaca-b667-436d-a946-87133492041c";
pub(super) const COLLECTION: &str = "3e65f728-f8bc-4ecd-8764-7e378b19bfa7";
pub(super) const GIT: &str = "2e9eb7ed-3c0a-47d4-87c1-0ffdd275fd87";
pub(crate) const IDENTITY: &str = "5a27515b-ccd7-42c9-84f1-54c998f03866";
pub(super) const ITERATIONS: &str = "bf7bfa03-b2b7-47db-8113-fa2e002cc5b1";
pub(super) const LIBRARY: &str = "b7e84409-6553-448a-bbb2-af228e07cbeb";
pub(super) const PROCESS: &str = "2dab47f9-bd70-49ed-9bd5-8eb051e59c02";
pub(super) const PROJECT: &str = "52d39943-cb85-4d7f-8fa8-c6baac873819";
pub(super) const QUERIES: &str = "71356614-aad7-4757-8f2c-0fb3bff6f680";
pub(super) const SERVER: &str = "1f4179b3-6bac-4d01-b421-71ea09171400";
pub(super) const SERVICE_ENDPOINTS: &str = "49b48001-ca20-4adc-8111-5b60c903a50c";
pub(super) const SERVICE_HOOKS: &str = "cb594ebe-87dd-4fc9-ac2c-6a10a4c92046";
pub(super) const TAGGING: &str = "bb50f182-8e5e-40b8-bc21-e8752a1e7ae2";
pub(super) const VERSION_CONTROL_PRIVILEGES: &str = "66312704-deb5-43f9-b51c-ab4ff5e351c3";

const NAMESPACES: Route = Route::new("_apis/securitynamespaces", 1);

pub(super) async fn all(client: &Client) -> Result<Vec<Json>> {
    Ok(client.list(&NAMESPACES.fixed()?).await?)
}

/// The bit of each of a namespace's permissions, by name.
pub(super) async fn bits(client: &Client, id: &str) -> Result<BTreeMap<String, i64>> {
    let address = NAMESPACES.fixed()?.join(id)?;
    let listed = client.list(&address).await?;
    let namespace = listed.iter().find(|it| !it.is_null()).ok_or_else(|| not_found("security namespace", id))?;
    let entry = |action: &Json| {
        let bit = action.at("bit").as_i64().ok_or_else(|| malformed(address.path(), "the bit of each permission"))?;
        Ok((needed(action, "name")?.to_owned(), bit))
    };
    namespace.items("actions").iter().map(entry).collect()
}
