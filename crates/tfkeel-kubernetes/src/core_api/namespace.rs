//! A namespace.

use tfkeel_sdk::prelude::*;

use super::service_account;
use crate::{
    Client,
    client::{ApiPath, Progress},
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::cluster_wide("v1", "Namespace", "namespaces");

pub fn resource() -> Resource<Client> {
    let fields = KIND.with([boolean("wait_for_default_service_account")
        .default(false)
        .local()
        .doc("Whether a create waits until the namespace has its `default` service account.")]);
    KIND.resource("A namespace. Deleting it deletes everything in it.", fields, Namespace)
        .timeouts(Timeouts::minutes(20, 20, 20, 5))
}

pub fn data_source() -> DataSource<Client> {
    let finalizers = string_list("finalizers").computed().doc("What must be done before it can go.");
    let spec = block("spec", Block::new([finalizers])).computed().doc("Its settings.");
    KIND.data_source("An existing namespace. If there is none, `spec` is null.", [spec])
        .tried_with("metadata.name", "default")
}

struct Namespace;

#[async_trait]
impl Conduct for Namespace {
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, namespace: Json) -> Result<Json> {
        if !call.prior().is_null() || !call.flag("wait_for_default_service_account") {
            return Ok(namespace);
        }
        let account = service_account::KIND.collection(path.name()).named("default");
        let exists = |account: Option<&Json>| {
            Ok(account.map_or_else(|| Progress::Waiting("it does not exist yet".to_owned()), |_| Progress::Done(())))
        };
        client.wait_until(&account, &account.to_string(), exists).await.map(|()| namespace)
    }
}
