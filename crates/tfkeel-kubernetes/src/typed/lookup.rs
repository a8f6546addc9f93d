//! The stock data source.

use tfkeel_sdk::prelude::*;

use super::{Kind, kind};
use crate::Client;

/// Reads the object that `metadata` names, with all its labels and annotations. A missing one gives nulls.
pub struct ByName(pub Kind);

#[async_trait]
impl Lookup<Client> for ByName {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let path = self.0.collection(call.text("metadata.namespace")).named(call.required("metadata.name")?);
        call.set("id", kind::id(&path));
        let object = client.get(&path).await?;
        if object.is_none() {
            blank_metadata(call);
        }
        Ok(object.unwrap_or_default())
    }
}

/// As [`ByName`], but a missing object is an error.
pub struct Existing(pub Kind);

#[async_trait]
impl Lookup<Client> for Existing {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        match ByName(self.0).read(client, call).await? {
            Json::Null => {
                let detail = format!("The cluster has none named {:?}. Check `metadata`.", call.id()?);
                Err(Error::new(format!("No such {}", self.0.name), detail))
            }
            object => Ok(object),
        }
    }
}

/// Expressions such as `lookup(metadata[0].labels, ...)` must not meet a null.
fn blank_metadata(call: &mut Call) {
    let blank = json!({"annotations": {}, "labels": {}, "generation": 0, "resource_version": "", "uid": ""});
    for (name, zero) in Value::from_json(&blank).entries() {
        if call.values().at("metadata").at(name).is_null() {
            call.set(&format!("metadata.{name}"), zero.clone());
        }
    }
}
